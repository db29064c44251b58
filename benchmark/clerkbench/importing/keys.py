"""From a source's cells to each document's key."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from clerkbench.core.errors import InputError
from clerkbench.grading.values import is_absent
from clerkbench.importing.cells import tidy
from clerkbench.importing.columns import Column, ColumnCell, Locales, read_column
from clerkbench.importing.headings import field_name
from clerkbench.importing.limits import MAX_FIELDS
from clerkbench.importing.problems import Problems
from clerkbench.importing.sources import Source, column_names
from clerkbench.importing.table_files import is_blank
from clerkbench.tasks.invoices.extraction.own import ItemList, RightField


class DocumentKey(NamedTuple):
    fields: tuple[RightField, ...]
    lists: tuple[ItemList, ...]

    def cells(self) -> list[RightField]:
        """The fields, and each cell of each list as LIST.COLUMN."""
        return [
            *self.fields,
            *(
                (f"{items.name}.{name}", kind, key)
                for items in self.lists
                for row in items.rows or ()
                for name, kind, key in items.fields_of(row)
            ),
        ]


def read_keys(source: Source, problems: Problems) -> tuple[list[Column], list[DocumentKey]]:
    settings = source.settings
    locales = Locales(settings.locale, settings.table_locale)
    columns = [
        read_column(name, settings.types.get(name), cells, locales, problems)
        for name, cells in sorted(_asked_columns(source).items())
    ]
    plain = [column for column in columns if "." not in column.name]
    names = dict.fromkeys(column.name.partition(".")[0] for column in columns if "." in column.name)
    lists = [_item_lists(name, columns, source) for name in names]
    return columns, [
        DocumentKey(
            tuple((column.name, column.kind, column.keys[at]) for column in plain), tuple(items[at] for items in lists)
        )
        for at in range(len(source.entries))
    ]


def tags_of(cells: dict[str, object], names: Sequence[str]) -> list[str]:
    values = ((name, tidy(cells.get(name))) for name in names)
    firsts = ((name, next(iter(value), None) if isinstance(value, tuple) else value) for name, value in values)
    return [f"{name}:{str(value).removesuffix(' 00:00:00')}" for name, value in firsts if not is_absent(value)]


def _asked_columns(source: Source) -> dict[str, list[ColumnCell]]:
    settings, pairs = source.settings, list(zip(source.entries, source.documents, strict=True))
    lists = {name for entry in source.entries for name in entry.lists}
    if of_lines := [name for name in settings.tags if name.partition(".")[0] in lists]:
        raise InputError(f"A tag has one value for each document, and {of_lines[0]} has one for each line.")
    asked = {}
    for name in column_names(source.entries):
        within, _, column = name.partition(".")
        if name in lists or {name, within} & {*settings.skip, *settings.tags}:
            continue
        if within in lists:
            rows = ((row, document) for entry, document in pairs for row in entry.lists.get(within) or ())
            cells = [ColumnCell(row.number, row.cells.get(name), document.text) for row, document in rows]
        else:
            cells = [ColumnCell(entry.row, entry.cells[name], document.text) for entry, document in pairs]
        if name not in settings.types and all(is_blank(cell.value) for cell in cells):
            source.left_out.append(f"column {name!r}: empty")
        elif not field_name(column or name):
            raise InputError(f"The column {name!r} needs a name of its own, in words. Rename it.")
        else:
            asked[name] = cells
    unasked = lists - {name.partition(".")[0] for name in (*asked, *settings.skip)}
    source.left_out.extend(f"list {name!r}: empty" for name in sorted(unasked))
    if not 0 < len(asked) <= MAX_FIELDS:
        raise InputError(f"The table needs 1 to {MAX_FIELDS} columns of right values, and has {len(asked)}.")
    return asked


def _item_lists(name: str, columns: Sequence[Column], source: Source) -> list[ItemList]:
    """One for each entry."""
    own = [column for column in columns if column.name.startswith(f"{name}.")]
    kinds = tuple((column.name.partition(".")[2], column.kind) for column in own)
    rows = zip(*(column.keys for column in own), strict=True)
    given = (entry.lists.get(name) for entry in source.entries)
    return [
        ItemList(name=name, columns=kinds, rows=None if lines is None else tuple(islice(rows, len(lines))))
        for lines in given
    ]
