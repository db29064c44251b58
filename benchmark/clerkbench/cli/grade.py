"""`clerkbench grade`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from clerkbench.cli.options import Results
from clerkbench.cli.tables import BoardDataset, print_board, say


def grade(
    file: Annotated[Path, Argument(metavar="FILE", help="JSONL, CSV or xlsx with the columns id and reply.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="What the board calls the model that replied.")],
    out: Results = Path("results"),
    dataset: BoardDataset = None,
) -> None:
    """Grade replies that were made elsewhere.

    They go into the journal, and the board is written again. Exits 3 if they do not cover the board's episodes.
    """
    from clerkbench.core.terminal import count
    from clerkbench.importing.replies import take_replies
    from clerkbench.leaderboards.build import build_board
    from clerkbench.leaderboards.scope import board_dataset
    from clerkbench.leaderboards.text import listed

    source = board_dataset(out, dataset)
    intake = take_replies(file, name, out, source)
    board = build_board(out, source, intake.selection)
    print_board(board)
    if intake.afresh:
        say(f"{file} changes replies stored as {name}, so it replaces them all on the board.", err=True)
    if outside := len(intake.given - set(board.scope.positions)):
        say(
            f"Stored, but outside this board: the replies to {count(outside, 'episode')}. "
            f"`clerkbench leaderboard --split {intake.selection.split}` takes the whole split.",
            err=True,
        )
    sheet = next(sheet for sheet in board.sheets if sheet.entry.id == intake.entry.id)
    if not sheet.complete:
        say(
            f"{name} is stored and unranked. It has no score for: {listed(sheet.unscored)}. Grade those under the "
            "same name, or choose fewer episodes with the filters of `clerkbench leaderboard`.",
            err=True,
        )
        raise Exit(3)
