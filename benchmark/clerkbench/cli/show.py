"""`clerkbench show`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from clerkbench.cli.options import Results
from clerkbench.cli.printing import BoardDataset, BoardTrack, echo, print_table

if TYPE_CHECKING:
    from clerkbench.core.episode import Episode
    from clerkbench.leaderboards.episode_view import Attempt
    from clerkbench.leaderboards.transcript import TranscriptStep


def show(
    episode_id: Annotated[str, Argument(metavar="EPISODE", help="An id, as in episodes.csv.")],
    model: Annotated[str | None, Option(metavar="NAME", help="Only this entry; it may be a published one.")] = None,
    out: Results = Path("results"),
    track: BoardTrack = None,
    dataset: BoardDataset = None,
) -> None:
    """Print an episode's prompt, right answer, replies and mistakes, and write out its pages."""
    from clerkbench.core.jsontext import to_json
    from clerkbench.core.messages import text_of
    from clerkbench.episodes.render import render
    from clerkbench.episodes.schema import schema
    from clerkbench.journal.standing import Journal
    from clerkbench.leaderboards.episode_view import SentPrompts, attempts, attempts_as_twin, find_episode, write_pages

    source, episode = find_episode(out, episode_id.strip(), dataset, track)
    journal = Journal(out, source)
    found = list(attempts_as_twin(out, source, episode, model))
    if not (found and model):
        on_its_own = list(attempts(journal, source, episode, model))
        seen = {(attempt.entry.id, attempt.reply.at) for attempt in on_its_own}  # A reused reply is in both runs.
        found = on_its_own + [attempt for attempt in found if (attempt.entry.id, attempt.reply.at) not in seen]
    alike = len({(attempt.entry.prompts, attempt.entry.shots) for attempt in found}) == 1
    messages, warning = SentPrompts(source).sent(found[0].entry, episode) if alike else (render(episode), "")
    if found and not alike:
        warning = "This is the dataset's prompt. For an entry with shots or its own templates, give --model."
    echo(f"{episode.id} ({source.manifest.label})", "bold")
    _print_about(episode)
    if warning:
        echo(warning, "yellow")
    for message in messages:
        _section(f"Prompt ({message['role']})", text_of(message))
    if pages := write_pages(journal, episode):
        _section("Pages, written to", "\n".join(map(str, pages)))
    if any(attempt.entry.json_schema for attempt in found):
        _section("JSON schema", to_json(schema(episode)))
    _section("Right answer", episode.answer)
    for attempt in found:
        _print_attempt(episode, attempt)
    if not found:
        echo(f"\nThere is no reply to this episode {f'from {model}' if model else f'in {out}'}.", err=True)


def _print_about(episode: "Episode") -> None:
    from clerkbench.core.task import TRAP_TAG
    from clerkbench.tasks import get_task

    echo(" ".join(filter(None, [episode.source, *episode.tags])), "dim")
    for trap, meaning in get_task(episode.task).trap_meanings.items():
        if TRAP_TAG + trap in episode.tags:
            echo(f"{trap}: {meaning}", "dim")


def _section(heading: str, text: str) -> None:
    from clerkbench.leaderboards.text import one_line

    echo(f"\n--- {one_line(heading)} ---", "bold cyan")
    echo(text)


def _print_transcript(name: str, steps: "list[TranscriptStep]") -> None:
    from textwrap import indent

    starts = {"model": "says: ", "call": "calls ", "result": "   -> "}
    lines = [starts[speaker] + indent(text, " " * 6).lstrip() for speaker, text in steps]
    _section(f"Transcript of {name}", "\n".join(lines) or "(empty)")


def _print_attempt(episode: "Episode", attempt: "Attempt") -> None:
    from clerkbench.grading.mistakes import MistakeKind
    from clerkbench.leaderboards.text import score_text
    from clerkbench.leaderboards.transcript import transcript
    from clerkbench.tasks import get_task

    name, entry, reply, graded = attempt
    if entry.repeats > 1:
        name += f", try {reply.repeat + 1} of {entry.repeats}"
    if reply.reasoning:
        _section(f"Reasoning of {name}", reply.reasoning)
    if get_task(episode.task).kind == "agent":
        _print_transcript(name, transcript(episode, reply))
    else:
        _section(f"Reply of {name}", reply.text or "(empty)")
    if graded.score is None:
        echo(f"\n{graded.outcome}: not scored", "bold yellow")
    else:
        verdict = f"{graded.outcome}: score {score_text(graded.score)}, {'passed' if graded.passed else 'failed'}"
        echo(f"\n{verdict}", "bold green" if graded.passed else "bold red")
    for remark in filter(None, [graded.error, graded.explanation]):
        echo(remark)
    if graded.figures:
        echo(", ".join(f"{figure} {round(value, 2):,}" for figure, value in graded.figures.items()), "dim")
    if graded.grade and graded.grade.parts:
        echo(", ".join(f"{part} {score_text(share)}" for part, share in graded.grade.parts.items()), "dim")
    if graded.outcome != "unparseable" and (mistakes := graded.mistakes()):
        headings = ["Where", "Mistake", "Expected", "Got"]
        print_table(headings, mistakes, words=headings)
        for kind in dict.fromkeys(kind for _, kind, _, _ in mistakes):
            echo(f"{kind}: {MistakeKind(kind).meaning}", "dim")
