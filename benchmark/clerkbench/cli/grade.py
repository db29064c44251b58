"""`clerkbench grade`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from clerkbench.cli.options import Results
from clerkbench.cli.printing import BoardDataset, BoardTrack, echo, print_board


def grade(
    file: Annotated[
        Path, Argument(metavar="FILE", help="JSONL, CSV or xlsx with the columns id and reply, or a batch's output.")
    ],
    name: Annotated[str, Option("--name", metavar="NAME", help="What the board calls the model that replied.")],
    out: Results = Path("results"),
    track: BoardTrack = None,
    dataset: BoardDataset = None,
) -> None:
    """Grade replies that were made elsewhere.

    They go into the journal, and the board is written again. Exits 3 if they do not cover the board's episodes.
    """
    from clerkbench.core.terminal import count
    from clerkbench.importing.replies import import_replies
    from clerkbench.leaderboards.build import build_board
    from clerkbench.leaderboards.scope import Scope, board_dataset
    from clerkbench.leaderboards.text import listed

    source = board_dataset(out, dataset, track)
    imported = import_replies(file, name, out, source)
    board = build_board(out, Scope(source, imported.selection))
    print_board(board)
    if imported.replaces_earlier:
        echo(
            f"{file} changes replies stored as {name}, so it replaces them all; the earlier entry gets a date.",
            err=True,
        )
    if outside := len(imported.episode_ids - set(board.scope.positions)):
        echo(
            f"Stored, but outside this board: the replies to {count(outside, 'episode')}. "
            f"`clerkbench leaderboard --split {imported.selection.split}` takes the whole split.",
            err=True,
        )
    scorecard = next(scorecard for scorecard in board.scorecards if scorecard.entry.id == imported.entry.id)
    if not scorecard.complete:
        echo(
            f"{name} is stored and unranked. It has no score for: {listed(scorecard.unscored)}. Grade those under the "
            "same name, or choose fewer episodes with the filters of `clerkbench leaderboard`.",
            err=True,
        )
        raise Exit(3)
