"""`clerkbench show`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from clerkbench.cli.options import Results
from clerkbench.cli.printing import BoardDataset, BoardTrack, echo, print_table

if TYPE_CHECKING:
    from clerkbench.leaderboards.episode_view import Attempt


def show(
    episode_id: Annotated[str, Argument(metavar="EPISODE", help="An id, as in episodes.csv.")],
    model: Annotated[str | None, Option(metavar="NAME", help="Only this entry; it may be a published one.")] = None,
    out: Results = Path("results"),
    track: BoardTrack = None,
    dataset: BoardDataset = None,
) -> None:
    """Print an episode's prompt, right answer, replies and mistakes."""
    from clerkbench.core.jsontext import to_json
    from clerkbench.core.messages import text_of
    from clerkbench.episodes.render import render
    from clerkbench.episodes.schema import schema
    from clerkbench.journal.standing import Journal
    from clerkbench.leaderboards.episode_view import SentPrompts, attempts, find_episode
    from clerkbench.leaderboards.scope import board_dataset

    source = board_dataset(out, dataset, track)
    episode = find_episode(source, episode_id.strip())
    found = list(attempts(Journal(out, source), source, episode, model))
    alike = len({(attempt.entry.prompts, attempt.entry.shots) for attempt in found}) == 1
    messages, warning = SentPrompts(source).sent(found[0].entry, episode) if alike else (render(episode), "")
    if found and not alike:
        warning = "This is the dataset's prompt. For an entry with shots or its own templates, give --model."
    echo(f"{episode.id} ({source.manifest.label})", "bold")
    echo(" ".join(episode.tags), "dim")
    if warning:
        echo(warning, "yellow")
    for message in messages:
        _section(f"Prompt ({message['role']})", text_of(message))
    if any(attempt.entry.json_schema for attempt in found):
        _section("JSON schema", to_json(schema(episode)))
    _section("Right answer", episode.answer)
    for attempt in found:
        _print_attempt(attempt)
    if not found:
        echo(f"\nThere is no reply to this episode {f'from {model}' if model else f'in {out}'}.", err=True)


def _section(heading: str, text: str) -> None:
    from clerkbench.leaderboards.text import one_line

    echo(f"\n--- {one_line(heading)} ---", "bold cyan")
    echo(text)


def _print_attempt(attempt: "Attempt") -> None:
    from clerkbench.leaderboards.text import score_text

    name, entry, reply, graded = attempt
    if entry.repeats > 1:
        name += f", try {reply.repeat + 1} of {entry.repeats}"
    if reply.reasoning:
        _section(f"Reasoning of {name}", reply.reasoning)
    _section(f"Reply of {name}", reply.text or "(empty)")
    if graded.score is None:
        echo(f"\n{graded.outcome}: not scored", "bold yellow")
    else:
        verdict = f"{graded.outcome}: score {score_text(graded.score)}, {'passed' if graded.passed else 'failed'}"
        echo(f"\n{verdict}", "bold green" if graded.passed else "bold red")
    if graded.error:
        echo(graded.error)
    if graded.grade and graded.grade.parts:
        echo(", ".join(f"{part} {score_text(share)}" for part, share in graded.grade.parts.items()), "dim")
    if mistakes := graded.mistakes():
        headings = ["Where", "Mistake", "Expected", "Got"]
        print_table(headings, mistakes, words=headings)
