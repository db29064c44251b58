"""A user's own invoices and right values become a dataset."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast, get_args

from babel import Locale, UnknownLocaleError

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError, one_of
from clerkbench.dataset.manifest import Manifest
from clerkbench.dataset.writing import write_dataset
from clerkbench.episodes.generate import make_episode
from clerkbench.grading.keys import fold_key
from clerkbench.grading.values import ValueKind
from clerkbench.importing.columns import Column, Locales, read_column
from clerkbench.importing.invoices import SOURCE_COLUMNS, Invoice, is_totals_row, read_invoice
from clerkbench.importing.printed import is_printed, locale_shown
from clerkbench.importing.table_files import Table, is_blank, read_table
from clerkbench.tasks import own_invoice

MAX_FIELDS = 200
DIFFICULTY = "easy"  # Every episode has one, and this is the one that the environment plays unless told.


@dataclass(frozen=True)
class ImportOptions:
    name: str
    types: Mapping[str, str]
    skip: Collection[str]
    locale: str | None
    table_locale: str | None
    sheet: str | None


class Imported(NamedTuple):
    manifest: Manifest
    columns: list[tuple[Column, int]]  # Each with the number of its values that their invoices print.
    left_out: list[str]


def import_table(path: Path, folder: Path, options: ImportOptions) -> Imported:
    if not re.fullmatch(r"\w[\w.-]{0,63}", options.name):
        raise InputError("A dataset's name has up to 64 letters, digits, dots, hyphens and underscores.")
    locales = Locales(_known_locale(options.locale), _known_locale(options.table_locale))
    table = read_table(path, [SOURCE_COLUMNS], options.sheet)
    left_out = []
    if len(table.rows) > 1 and is_totals_row(table.rows[-1]):
        left_out.append(f"row {table.rows.pop().number}: totals")
    kinds = _chosen_columns(table, options, left_out)
    invoices = [read_invoice(path, row) for row in table.rows]
    columns = [
        read_column(_field_name(table.columns[key]), key, kind, invoices, locales) for key, kind in kinds.items()
    ]
    columns.sort(key=lambda column: column.name)
    episodes: list[Episode] = []
    for at in _distinct(invoices, columns, left_out):
        fields = [(column.name, column.kind, column.values[at]) for column in columns]
        text = invoices[at].text
        task, case = own_invoice(text, fields, locales.invoices or locale_shown(text, fields))
        episodes.append(make_episode(f"{task.name}-own-{len(episodes) + 1:04}", task, DIFFICULTY, case))
    manifest = write_dataset(folder, options.name, "imported", (("test", episode) for episode in episodes))
    return Imported(manifest, [(column, _count_printed(column, invoices)) for column in columns], left_out)


def _known_locale(name: str | None) -> str | None:
    if name is None:
        return None
    try:
        locale = Locale.parse(name.strip().replace("-", "_"))
    except (UnknownLocaleError, ValueError, TypeError):
        raise InputError(f"Unknown locale {name!r}. Give a language and a country, such as de_DE or en_IN.") from None
    if locale.language == "en" and not locale.territory:
        raise InputError("English dates differ by country. Give one: en_US, en_GB, en_IN and so on.")
    return str(locale)


def _chosen_columns(table: Table, options: ImportOptions, left_out: list[str]) -> dict[str, ValueKind | None]:
    """The columns that become fields, each with the type that the user set, if any."""
    fields = {key: name for key, name in table.columns.items() if key not in SOURCE_COLUMNS}

    def key_of(name: str) -> str:
        return fold_key(name if fold_key(name) in fields else one_of("column", name, fields.values()))

    types = {key_of(name): one_of("type", kind, get_args(ValueKind)) for name, kind in options.types.items()}
    skipped = set(map(key_of, options.skip))
    chosen = {}
    for key, name in fields.items():
        if key in skipped:
            continue
        if key in types or not all(is_blank(row.cells[key]) for row in table.rows):
            chosen[key] = cast(ValueKind | None, types.get(key))
        else:
            left_out.append(f"column {name!r}: empty")
    if not 0 < len(chosen) <= MAX_FIELDS:
        raise InputError(f"The table needs 1 to {MAX_FIELDS} columns of right values, and has {len(chosen)}.")
    names = [fold_key(_field_name(fields[key])) for key in chosen]
    for key, name in zip(chosen, names, strict=True):
        if not name or names.count(name) > 1:
            raise InputError(f"The column {fields[key]!r} needs a name of its own, in words. Rename it.")
    return chosen


def _field_name(heading: str) -> str:
    """'Invoice Number', 'InvoiceNumber' and 'INVOICE_NUMBER' are all invoice_number."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", unicodedata.normalize("NFC", heading))
    spelt = spaced.lower().replace("#", " number ").replace("%", " percent ")
    return "_".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in spelt).split())


def _distinct(invoices: Sequence[Invoice], columns: Sequence[Column], left_out: list[str]) -> list[int]:
    """Each invoice's first place in the table: a repeated one would count twice in the score."""
    places: dict[str, int] = {}
    for at, invoice in enumerate(invoices):
        first = places.setdefault(invoice.text, at)
        if all(column.values[at] is None for column in columns):
            raise InputError(f"{invoice.where}: there is no right value at all. Fill the row in, or remove it.")
        if first == at:
            continue
        if differing := [column.name for column in columns if column.values[at] != column.values[first]]:
            raise InputError(
                f"{invoice.where}: the same invoice as in row {invoices[first].row.number}, "
                f"with another {differing[0]}. Keep one row for each invoice."
            )
        left_out.append(f"row {invoice.row.number}: the same as row {invoices[first].row.number}")
    return list(places.values())


def _count_printed(column: Column, invoices: Sequence[Invoice]) -> int:
    pairs = zip(column.values, invoices, strict=True)
    return sum(is_printed(column.kind, value, invoice.text) for value, invoice in pairs if value is not None)
