"""Which columns belong to a line, in a table that has a row for each line of an invoice.

A column that differs between a document's rows may also be a slip, so it takes more than that.
"""

import re
from collections.abc import Collection, Hashable, Sequence

from clerkbench.grading.values import NO_LOCALE, is_absent, read_amount, read_date
from clerkbench.grading.values.text import plain
from clerkbench.importing.cells import tidy
from clerkbench.importing.headings import LINE_ITEMS, SOURCE_COLUMNS
from clerkbench.importing.table_files import Row, is_blank

_OF_A_LINE = re.compile(
    r"(?:^|_)(?:line|item|pos|position|product|article|artikel\w*|sku|description|desc|particulars|qty|quantity|unit|uom"
    r"|price|rate|hsn|menge|anzahl|einheit|\w*preis|bezeichnung|beschreibung|désignation|quantité|prix)(?:_|$)"
)
_LINE_SUMS = ("amount", "betrag", "montant", "line_total", "line_amount", "total")  # The likeliest first.
_OF_A_DOCUMENT = re.compile(
    r"(?:^|_)(?:invoice|document|grand|subtotal|due|vendor|supplier|seller|buyer|customer|company|iban|bic|currency"
    r"|exchange|rechnungs\w+|facture)(?:_|$)"
)


def line_columns(
    groups: Sequence[Sequence[Row]], names: Sequence[str], lines: Collection[str], headers: Collection[str]
) -> list[str]:
    """`groups` holds each document's rows. None of the columns is a line's in a table of one row a document."""
    known = [name for name in names if name in lines or name.startswith(f"{LINE_ITEMS}.")]
    several = [group for group in groups if len(group) > 1]
    if not several or any("." in name for name in known):
        return known
    open_names = [name for name in names if name not in (*known, *headers) and not _OF_A_DOCUMENT.search(name)]
    varying = {name: sum(len(values_of(group, name)) > 1 for group in several) for name in open_names}
    named = [name for name in open_names if _OF_A_LINE.search(name)]
    usually_varying = [name for name in open_names if 2 * varying[name] > len(several)]
    if len(several) == 1:  # One document cannot show what is usual.
        line_sum = next((name for name in _LINE_SUMS if name in open_names), None)
        usually_varying = [name for name in usually_varying if name == line_sum]
    shown_by_several_documents = usually_varying and sum(map(_runs_on, several)) > 1
    if not (known or shown_by_several_documents or any(varying[name] for name in named)):
        return []
    later_rows = [row for group in several for row in group[1:]]
    bare_rows = [row for row in later_rows if _names_no_document(row)]
    return [
        name
        for name in names
        if name in (*known, *usually_varying)
        or (name in named and _is_filled(later_rows, name))
        or (name in open_names and _is_filled(bare_rows, name))
    ]


def values_of(rows: Sequence[Row], name: str) -> dict[Hashable, Row]:
    """A column's different values, each with the first row that has it."""
    found: dict[Hashable, Row] = {}
    for row in rows:
        if not is_absent(cell := tidy(row.cells[name])):
            figure = read_amount(cell, NO_LOCALE) or read_date(cell, NO_LOCALE)
            found.setdefault(figure or (plain(cell) or str(cell)).casefold().rstrip("."), row)
    return found


def _is_filled(rows: Sequence[Row], name: str) -> bool:
    return not all(is_blank(row.cells[name]) for row in rows)


def _names_no_document(row: Row) -> bool:
    return all(is_blank(row.cells.get(key)) for key in SOURCE_COLUMNS)


def _runs_on(rows: Sequence[Row]) -> bool:
    """Whether a document's second row names it again or leaves its cells blank. A forgotten file name does neither."""
    first, second = rows[:2]
    others = (name for name in first.cells if name not in SOURCE_COLUMNS)
    return not _names_no_document(second) or any(
        is_blank(second.cells[name]) and not is_blank(first.cells[name]) for name in others
    )
