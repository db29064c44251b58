"""`clerkbench leaderboard`"""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from clerkbench.cli.options import Difficulties, Limit, RankBy, Results, Split, Tasks
from clerkbench.cli.printing import BoardDataset, BoardTrack, Fields, echo, print_board
from clerkbench.core.paths import expand_home


def leaderboard(
    out: Results = Path("results"),
    task: Tasks = None,
    difficulty: Difficulties = None,
    split: Split = None,
    limit: Limit = None,
    track: BoardTrack = None,
    dataset: BoardDataset = None,
    rank_by: RankBy = None,
    field: Fields = None,
    model: Annotated[list[str] | None, Option(metavar="NAME", help="Only this entry. Repeatable.")] = None,
    publish: Annotated[
        Path | None,
        Option(metavar="DIR", parser=expand_home, help="Also write a copy to share, with its replies and no endpoint."),
    ] = None,
    hub_results: Annotated[
        str | None, Option(metavar="ORG/NAME", help="Also write the Hub's .eval_results, for that Hub dataset.")
    ] = None,
    every_eval_ever: Annotated[
        str | None, Option(metavar="ORGANIZATION", help="Also write Every Eval Ever records, credited to it.")
    ] = None,
    include_private: Annotated[
        bool, Option("--include-private", help="Put the text of imported or secret episodes in report.html.")
    ] = False,
) -> None:
    """Grade the stored replies again; rewrite the CSVs and the report.

    Calls no model. The board is for the latest run's episodes, unless a filter is given. Exits 3 if an entry has
    no score.
    """
    from clerkbench.leaderboards import outside_formats
    from clerkbench.leaderboards.build import build_board
    from clerkbench.leaderboards.files import write_files
    from clerkbench.leaderboards.filters import Filters, open_scope
    from clerkbench.leaderboards.publish import publish as write_published
    from clerkbench.leaderboards.scope import require_runs

    require_runs(out)
    scope = open_scope(
        out,
        Filters(
            task=task,
            difficulty=difficulty,
            split=split,
            limit=limit,
            track=track,
            dataset=dataset,
            rank_by=rank_by,
            field=field,
        ),
    )
    board = build_board(out, scope, model or (), include_private)
    print_board(board)
    if publish:
        write_published(board, publish)
        private = (
            " The dataset is private, so it holds the scores and no reply." if scope.dataset.manifest.private else ""
        )
        echo(f"Published to {publish}.{private}", err=True)
    for export, argument in (
        (outside_formats.hub_results, hub_results),
        (outside_formats.every_eval_ever, every_eval_ever),
    ):
        if argument is not None:
            files = export(board, argument)
            write_files(out / "exports", files)
            echo("\n".join(f"Wrote {out / 'exports' / name}" for name in files), err=True)
    if board.incomplete:
        raise Exit(3)
