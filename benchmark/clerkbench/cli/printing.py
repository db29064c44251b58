"""Printing boards and other tables. Text from models and users never acts as markup or as a terminal control."""

import io
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.terminal import printable

if TYPE_CHECKING:
    from rich.console import Console

    from clerkbench.leaderboards.board import Board

NAME_WIDTH = 24  # A narrow terminal loses the tiers before a name wraps at less than this.

BoardTrack = Annotated[
    str | None, Option("--track", metavar="TRACK", help="This track's release, not the latest run's dataset.")
]
BoardDataset = Annotated[
    str | None,
    Option("--dataset", metavar="SOURCE", help="A folder or hf://org/name@revision. Default: the latest run's."),
]
Fields = Annotated[
    list[str] | None, Option("--field", metavar="NAME", help="Grade only this field of a document. Repeatable.")
]


def echo(text: str = "", style: str = "", err: bool = False) -> None:
    from rich.text import Text

    _console(err).print(Text(printable(text), style), soft_wrap=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], words: Sequence[str]) -> None:
    """The columns named in `words` may wrap; the others hold figures, which never do."""
    from rich.table import Column, Table
    from rich.text import Text

    from clerkbench.leaderboards.text import one_line

    columns = [
        Column(heading, overflow="fold") if heading in words else Column(heading, justify="right", no_wrap=True)
        for heading in headings
    ]
    table = Table(*columns, box=None, pad_edge=False, collapse_padding=True, padding=(0, 1))
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    _console().print(table)


def print_board(board: "Board") -> None:
    from clerkbench.leaderboards.decision import decision_in_words
    from clerkbench.leaderboards.findings import own_documents, scan_costs
    from clerkbench.leaderboards.summary import remarks, summary_table

    table = summary_table(board)
    widths = {column: max(map(len, [column, *table[column]])) for column in table.columns}
    if sum(widths.values()) + len(widths) - max(widths["Model"] - NAME_WIDTH, 0) > _console().width:
        table = table.drop(columns=[tier.title() for tier in DIFFICULTIES], errors="ignore")
    echo(str(board.scope), "bold")
    for paragraph in own_documents(board):
        echo(f"{paragraph}\n")
    print_table(list(table.columns), table.to_numpy().tolist(), words=["Model"])
    for sentence in scan_costs(board):
        echo(sentence)
    for remark in remarks(board):
        echo(remark, "yellow" if remark.startswith("!") else "dim")
    if board.decision:
        echo(decision_in_words(board.decision), "bold")
    echo(f"Wrote {board.out / 'leaderboard.csv'} and, beside it, report.html and the other tables.", err=True)


def _console(err: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if err else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # A cp1252 console has no Devanagari.
    console = Console(file=stream)
    if not console.is_terminal:
        console.width = 1000  # A log keeps each row on one line.
    return console
