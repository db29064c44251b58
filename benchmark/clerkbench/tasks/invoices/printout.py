"""A document as words and figures, which any template in prompts/invoices/layouts can lay out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

# The last of each list is held out for test splits.
PLAIN_LAYOUTS = (
    "letterhead",
    "boxed",
    "markdown",
    "email",
    "till_roll",
    "spreadsheet",
    "side_by_side",
    "dot_matrix",
    "html",
)
ODD_LAYOUTS = (
    "till_roll",
    "spreadsheet",
    "dot_matrix",
    "labels_above",
    "telex",
    "values_first",
    "forwarded",
    "totals_first",
    "tagged",
)

LabelledValue = tuple[str, str]  # Such as ("Total", "$5.00").
_TEXT_COLUMNS = 3  # A table starts with its position, code and description; figures follow.


@dataclass(frozen=True)
class PrintedTable:
    head: Sequence[str]
    cells: Sequence[Sequence[str]]
    breaks: Mapping[int, Sequence[str]] = field(default_factory=dict)  # What interrupts it, after which row.

    def rows(self) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
        """Each row's cells, and the lines that interrupt the table after it."""
        return ((row, self.breaks.get(position, ())) for position, row in enumerate(self.cells, 1))

    def aligned(self) -> "PrintedTable":
        widths = [max(map(len, column)) for column in zip(self.head, *self.cells, strict=True)]
        head, *cells = (
            [cell.ljust(widths[at]) if at < _TEXT_COLUMNS else cell.rjust(widths[at]) for at, cell in enumerate(row)]
            for row in (self.head, *self.cells)
        )
        return PrintedTable(head, cells, self.breaks)


@dataclass(frozen=True)
class Printout:
    layout: str
    title: str
    parties: Sequence[tuple[str, Sequence[str]]]  # A role, then name and address. The issuer comes first.
    facts: Sequence[LabelledValue]
    table: PrintedTable
    totals: Sequence[LabelledValue] = ()
    notes: Sequence[str] = ()
