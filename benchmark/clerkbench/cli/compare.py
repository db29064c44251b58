"""`clerkbench compare`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from clerkbench.cli.options import Difficulties, Limit, RankBy, Results, Split, Tasks
from clerkbench.cli.printing import BoardDataset, BoardTrack, Fields, echo, print_table
from clerkbench.core.errors import InputError

if TYPE_CHECKING:
    from clerkbench.leaderboards.compare import Comparison

FLIPS_SHOWN = 20


def compare(
    base: Annotated[str, Argument(metavar="BASE", help="An entry's name on the board; it may be a published one.")],
    new: Annotated[str, Argument(metavar="NEW", help="The entry to measure against it.")],
    margin: Annotated[
        float | None, Option(metavar="D", help="Exit 1 unless the interval rules out a drop of more than D.")
    ] = None,
    all_flips: Annotated[bool, Option("--all-flips", help=f"List all, not {FLIPS_SHOWN} each way.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print the comparison as JSON, for programs.")] = False,
    out: Results = Path("results"),
    task: Tasks = None,
    difficulty: Difficulties = None,
    split: Split = None,
    limit: Limit = None,
    track: BoardTrack = None,
    dataset: BoardDataset = None,
    rank_by: RankBy = None,
    field: Fields = None,
) -> None:
    """Compare two entries on the base entry's episodes, or on those that the filters choose.

    Prints the paired difference with its interval, overall and per task, and the episodes that flipped. Exits 3
    if an entry is incomplete.
    """
    from clerkbench.leaderboards import compare as paired
    from clerkbench.leaderboards.filters import Filters
    from clerkbench.leaderboards.tables import warnings_about

    if margin is not None and not 0 <= margin < 1:
        raise InputError(f"Scores run from 0 to 1, so --margin {margin:g} tests nothing. Two points are 0.02.")
    filters = Filters(
        task=task,
        difficulty=difficulty,
        split=split,
        limit=limit,
        track=track,
        dataset=dataset,
        rank_by=rank_by,
        field=field,
    )
    before, after = paired.score_pair(out, filters, base, new)
    echo(f"{after.name} against {before.name} on {before.scope}", "bold", err=as_json)
    for scorecard in (before, after):
        for warning in warnings_about(scorecard):
            echo(f"! {scorecard.name}: {warning}", "yellow", err=True)
    if not (before.complete and after.complete):
        echo("Not compared. Finish the run, or choose episodes that both have with the filters.", err=True)
        raise Exit(3)
    comparison = paired.compare(before, after)
    tied = paired.tied_on_the_board(out, before.scope, comparison)
    holds = None if margin is None else comparison.holds_margin(margin)
    if as_json:
        _print_json(comparison, {"tied_on_the_board": tied, "margin": margin, "holds_margin": holds})
    else:
        _print_differences(comparison)
        if tied:
            echo("The board still shows these two as tied, because it corrects for all its pairs of models.", "yellow")
        _print_flips(comparison, None if all_flips else FLIPS_SHOWN)
    if margin is not None:
        verdict = "Passed: the interval rules out" if holds else "Failed: the interval does not rule out"
        echo(f"\n{verdict} a drop of more than {margin:g}.", "bold", err=as_json)
        raise Exit(0 if holds else 1)


def _print_json(comparison: "Comparison", verdicts: dict[str, object]) -> None:
    from clerkbench.leaderboards.board import records

    overall, *tasks = records(comparison.tasks)
    figures = {
        name: overall[name] for name in ("episodes", "difference", "difference_low", "difference_high", "p_value")
    }
    fields = {
        "base": comparison.base,
        "new": comparison.new,
        "rank_by": comparison.metric,
        "base_value": overall["base"],
        "new_value": overall["new"],
        **figures,
        "significant": comparison.significant,
        **verdicts,
        "tasks": tasks,
        "flips": records(comparison.flips),
    }
    print(json.dumps(fields, indent=1))


def _print_differences(comparison: "Comparison") -> None:
    from clerkbench.leaderboards.board import records
    from clerkbench.leaderboards.text import score_text

    rows = records(comparison.tasks)
    cells = [
        [
            row["task"],
            f"{row['episodes']:,}",
            score_text(row["base"]),
            score_text(row["new"]),
            f"{row['difference']:+.3f}",
            f"{row['difference_low']:+.3f} to {row['difference_high']:+.3f}",
            f"{row['p_value']:.3f}" if row["p_value"] >= 0.001 else "<0.001",
        ]
        for row in rows
    ]
    print_table(["Task", "Episodes", "Base", "New", "Difference", "95% interval", "p"], cells, words=["Task"])
    if comparison.metric == "pass_rate":
        echo("These figures are pass rates: the share of episodes that are wholly right.", "dim")
    verdict = "The new entry is better." if rows[0]["difference"] > 0 else "The new entry is worse."
    echo(verdict if comparison.significant else "These episodes show no significant difference.", "bold")
    echo("The p-values of single tasks are corrected for their number (Holm).", "dim")


def _print_flips(comparison: "Comparison", most: int | None) -> None:
    from clerkbench.core.terminal import count
    from clerkbench.leaderboards.text import score_text

    flips = comparison.flips
    for heading, group in (("Lost", flips[flips["change"] < 0]), ("Gained", flips[flips["change"] > 0])):
        echo(f"\n{heading} a pass: {count(len(group), 'episode')}", "bold")
        shown = group[["episode_id", "base", "new"]][:most].to_numpy().tolist()
        if shown:
            cells = [[episode_id, *map(score_text, scores)] for episode_id, *scores in shown]
            print_table(["Episode", "Base", "New"], cells, words=["Episode"])
        if len(group) > len(shown):
            echo(f"and {len(group) - len(shown):,} more, which --all-flips lists", "dim")
