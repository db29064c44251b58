"""From a table's rows to one entry for each document, with its line items."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from clerkbench.core.errors import InputError
from clerkbench.grading.keys import fold_key
from clerkbench.grading.loosejson import parse_strict
from clerkbench.grading.values import is_absent
from clerkbench.importing.cells import values_in
from clerkbench.importing.headings import LINE_ITEMS, SOURCE_COLUMNS, column_name, field_name
from clerkbench.importing.limits import MAX_LINE_ITEMS
from clerkbench.importing.line_columns import line_columns, values_of
from clerkbench.importing.problems import Problems
from clerkbench.importing.table_files import Row, Table, is_blank

_TOTALS = re.compile(r"\s*(?:grand )?(?:totals?|sum|summe|gesamt|gesamtsumme)\W*", re.IGNORECASE)
_NO_SOURCE = "it has no 'text' or 'file'. Fill one in, or remove the row if it holds units or totals."


@dataclass(slots=True)
class TableEntry:
    """One document's part of the table. Cells go by their field's name, which in a list is LIST.COLUMN."""

    row: int
    cells: dict[str, Any]
    lists: dict[str, list[Row] | None] = field(default_factory=dict)  # None: not recorded.

    @property
    def file(self) -> str | None:
        return _file(self.cells)


def named_rows(table: Table) -> list[Row]:
    """The rows, with each cell under its field's name."""
    names = {key: key if key in SOURCE_COLUMNS else column_name(heading) for key, heading in table.columns.items()}
    folded = [fold_key(name) for name in names.values()]
    for heading, name in zip(table.columns.values(), folded, strict=True):
        if name and folded.count(name) > 1:
            raise InputError(f"The column {heading!r} needs a name of its own, in words. Rename it.")
    names = {key: name or table.columns[key] for key, name in names.items()}
    return [Row(row.number, {names[key]: cell for key, cell in row.cells.items()}) for row in table.rows]


def is_totals_row(row: Row) -> bool:
    labels = [cell for cell in row.cells.values() if isinstance(cell, str) and _TOTALS.fullmatch(cell)]
    return bool(labels) and all(is_blank(row.cells.get(key)) or row.cells[key] in labels for key in SOURCE_COLUMNS)


def entries_of(
    rows: Sequence[Row], lines: Collection[str], headers: Collection[str], skip: Collection[str], problems: Problems
) -> list[TableEntry]:
    """`lines` and `headers` are the columns known to belong to a line and to the document. The rest are worked out."""
    names = [name for name in rows[0].cells if name not in (*SOURCE_COLUMNS, *skip)]
    nested = [name for name in names if any(_as_list(row.cells[name]) is not None for row in rows)]
    groups = _by_document(rows)
    if per_line := line_columns(groups, [name for name in names if name not in nested], lines, headers):
        if LINE_ITEMS in names:
            raise InputError(f"The table has a row for each line, and also a column {LINE_ITEMS}. Rename that.")
        entries = [_merged(group, per_line, names, problems) for group in groups]
    else:
        entries = [TableEntry(row.number, row.cells) for row in rows]
    for entry in entries:
        if _source(entry.cells) is None:
            problems.add(entry.row, _NO_SOURCE)
        for name in nested:
            with problems.noted(entry.row):
                entry.lists[name] = _nested_rows(name, entry.cells.pop(name), entry.row)
        if any(len(items or ()) > MAX_LINE_ITEMS for items in entry.lists.values()):
            problems.add(entry.row, f"it has more line items than the limit of {MAX_LINE_ITEMS:,}.")
    return entries


def _file(cells: dict[str, Any]) -> str | None:
    file = cells.get("file")
    return None if is_blank(file) else str(file).strip().replace("\\", "/").removeprefix("./")


def _source(cells: dict[str, Any]) -> tuple[str | None, str | None] | None:
    text, file = None if is_blank(cells.get("text")) else str(cells["text"]), _file(cells)
    return (text, file) if text or file else None


def _by_document(rows: Sequence[Row]) -> list[list[Row]]:
    """A row that names no document goes with the row above it."""
    groups: dict[object, list[Row]] = {}
    source: object = None
    for row in rows:
        source = _source(row.cells) or source or row.number
        groups.setdefault(source, []).append(row)
    return list(groups.values())


def _merged(group: Sequence[Row], per_line: Collection[str], names: Collection[str], problems: Problems) -> TableEntry:
    cells = {name: cell for name, cell in group[0].cells.items() if name not in per_line}
    for name in (name for name in names if name not in per_line):
        filled = list(values_of(group, name).values())
        cells[name] = filled[0].cells[name] if filled else None
        for row in filled[1:]:
            mend = f"Make them agree, or give --line {name} if each line has its own."
            problems.add(row.number, f"the same invoice as in row {filled[0].number}, with another {name}. {mend}")
    lines = [
        Row(row.number, {f"{LINE_ITEMS}.{name.removeprefix(f'{LINE_ITEMS}.')}": row.cells[name] for name in per_line})
        for row in group
        if not all(is_absent(row.cells[name]) for name in per_line)
    ]
    unknown = any(all(is_absent(c) or not values_in(c) for c in line.cells.values()) for line in lines)
    return TableEntry(group[0].number, cells, {LINE_ITEMS: None if unknown else lines})


def _as_list(cell: object) -> list[Any] | None:
    """A list of objects, which a CSV or a workbook holds as JSON text."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError):
            cell = parse_strict(f'{{"list": {cell}}}')["list"]
    return cell if isinstance(cell, list) and all(isinstance(item, dict) for item in cell) else None


def _nested_rows(name: str, cell: object, number: int) -> list[Row] | None:
    if is_absent(cell):
        return []
    if not values_in(cell):
        return None
    items = _as_list(cell)
    if items is None:
        raise InputError(f"{name} is not a list of objects, as it is in other rows. Write [] if there are none.")
    rows = [Row(number, {f"{name}.{field_name(key)}": value for key, value in item.items()}) for item in items]
    if any(len(row.cells) < len(item) or f"{name}." in row.cells for row, item in zip(rows, items, strict=True)):
        raise InputError(f"each key in {name} needs a name of its own, in words. Rename it.")
    return [row for row in rows if not all(map(is_absent, row.cells.values()))]
