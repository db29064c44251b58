"""From a column's cells to canonical right values. A cell with two readings is never settled by a guess."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import NamedTuple

from clerkbench.core.errors import InputError
from clerkbench.core.terminal import count
from clerkbench.grading.values import NO_LOCALE, ValueKind, is_absent, read_value
from clerkbench.importing.cells import tidy, values_in
from clerkbench.importing.kinds import guess_kind
from clerkbench.importing.printed import CONVENTIONS, Printed
from clerkbench.importing.problems import Problems
from clerkbench.importing.workbooks import UNCALCULATED
from clerkbench.tasks.invoices.extraction.own import Key

# A cell that can be read only one way shows how the rest of its column is written.
_TELLTALES = {
    "date": {
        "en_GB": re.compile(r"^(?:1[3-9]|[23]\d)[./-]\d\d?[./-]\d{4}"),
        "en_US": re.compile(r"^\d\d?[./-](?:1[3-9]|[23]\d)[./-]\d{4}"),
    },
    "amount": {
        "en_GB": re.compile(r"\d\.\d\d?\D*$|,\d{3}[.,]\d"),
        "de_DE": re.compile(r"\d,\d\d?\D*$|\.\d{3}[.,]\d"),
    },
}
_WAYS = {
    "date": {"en_GB": "puts the day first", "en_US": "puts the month first"},
    "amount": {"en_GB": "has a decimal point", "de_DE": "has a decimal comma"},
}
_AMBIGUOUS_EXAMPLE = {"date": "03/04/2026", "amount": "1,234"}
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0]+[!?]|#+)")
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d+E\+\d+")


class Locales(NamedTuple):
    invoices: str | None
    table: str | None


class ColumnCell(NamedTuple):
    row: int
    value: object
    invoice: str  # The text of the row's document.


class Column(NamedTuple):
    name: str
    kind: ValueKind
    keys: list[Key]  # One for each cell.
    convention: str | None  # The locale that its cells show, if they show one.


def read_column(
    name: str, kind: ValueKind | None, cells: Sequence[ColumnCell], locales: Locales, problems: Problems
) -> Column:
    accepted = [values_in(cell.value) for cell in cells]
    filled = [(cell.row, value) for cell, values in zip(cells, accepted, strict=True) for value in values]
    filled = [(row, value) for row, value in filled if not is_absent(value)]
    kind = kind or guess_kind(name, [value for _, value in filled])
    reader = _Reader(name, kind, filled, locales)
    keys: list[Key] = []
    for cell, values in zip(cells, accepted, strict=True):
        key: Key = None
        try:
            key = reader.key(values, cell.invoice)
        except _MixedColumnError:
            key = str(values[0])  # Not this cell's fault, and the import stops before it is used.
            for row, message in reader.odd_ones_out():
                problems.add(row, message, name)
        except InputError as error:
            problems.add(cell.row, f"{str(tidy(cell.value))[:60]!r} {error}", name)
        keys.append(key)
    return Column(name, kind, keys, next(iter(reader.telltales)) if len(reader.telltales) == 1 else None)


def table_convention(columns: Sequence[Column]) -> str | None:
    """A locale that writes dates and amounts as the table does, if its dates show an order."""
    dates, amounts = (
        {each.convention for each in columns if each.kind == kind} - {None} for kind in ("date", "amount")
    )
    if len(dates) != 1:
        return None
    return "de_DE" if (dates, amounts) == ({"en_GB"}, {"de_DE"}) else dates.pop()


class _MixedColumnError(Exception):
    """A cell has two readings, and the rest of its column points both ways."""


class _Reader:
    def __init__(self, name: str, kind: ValueKind, cells: Sequence[tuple[int, object]], locales: Locales) -> None:
        self.name, self.kind, self.locales = name, kind, locales
        texts = [(row, cell) for row, cell in cells if isinstance(cell, str)]
        self.telltales = {
            locale: found
            for locale, sign in _TELLTALES.get(kind, {}).items()
            if (found := [(row, cell) for row, cell in texts if sign.search(cell)])
        }
        # Dates that a spreadsheet took, among others that it left as text, were typed in an order it did not expect.
        self.half_converted = any(isinstance(cell, date) for _, cell in cells) and bool(self.telltales)
        self._has_named_odd_ones = False

    def key(self, values: Sequence[object], invoice: str) -> Key:
        if len(values) == 1:
            return None if is_absent(values[0]) else self.canonical(values[0], invoice)
        if "" in values or "?" in values:
            raise InputError("needs a value on each side of ||. Write n/a where null is right too.")
        keys = tuple(dict.fromkeys(None if is_absent(value) else self.canonical(value, invoice) for value in values))
        return keys[0] if len(keys) == 1 else keys

    def odd_ones_out(self) -> Iterator[tuple[int, str]]:
        """Once, the cells that go against --table-locale, or else against most of the column."""
        if self._has_named_odd_ones:
            return
        self._has_named_odd_ones = True
        for locale, cells in self.telltales.items():
            others = [each for other, found in self.telltales.items() if other != locale for each in found]
            if self.locales.table:
                is_odd, rival = not self._agrees_with_flag(locale), f"--table-locale {self.locales.table}"
            else:
                is_odd = len(cells) <= len(others)
                rival = f"{count(len(others), 'other cell')} ({others[0][1]!r} in row {others[0][0]})"
            for row, cell in cells if is_odd else ():
                yield (
                    row,
                    (
                        f"{cell[:60]!r} {_WAYS[self.kind][locale]}, unlike {rival}, so the column points both ways. "
                        f"{self._mend()}, or say with --table-locale how most of it is written."
                    ),
                )

    def canonical(self, cell: object, invoice: str) -> str:
        """Raises InputError with the rest of a sentence that starts with the cell."""
        if cell == UNCALCULATED:
            raise InputError("is a formula without its result. Open the file in a spreadsheet and save it again.")
        if _SPREADSHEET_ERROR.fullmatch(str(cell)):
            raise InputError("is a spreadsheet's error. Write the right value, or leave the cell empty.")
        if isinstance(cell, list | dict | time | timedelta):
            raise InputError(f"is not one value. Mend it, or leave the column out with --skip {self.name}.")
        if self.kind in _TELLTALES:
            return _as_text(self._figure(cell, invoice))
        if isinstance(cell, date) or _ROUNDED_BY_A_SPREADSHEET.fullmatch(str(cell)):
            raise InputError("was changed by a spreadsheet. Format the column as text and enter the value again.")
        text = str(cell).lower() if isinstance(cell, bool) else str(cell)
        if (value := read_value(self.kind, text, NO_LOCALE)) is None:
            raise self._unreadable(cell)
        return str(value).lower() if self.kind == "boolean" else text

    def _figure(self, cell: object, invoice: str) -> object:
        certain = read_value(self.kind, cell, NO_LOCALE)
        if certain is not None and (self.kind == "amount" or cell == str(certain)):
            return certain  # No locale reads it otherwise.
        if self.half_converted and isinstance(certain, date) and isinstance(cell, date) and certain.day <= 12:
            swapped = certain.replace(month=certain.day, day=certain.month)
            self._check_against_invoice(certain, {swapped}, invoice)
        readings = {read_value(self.kind, cell, locale) for locale in CONVENTIONS} - {None}
        if len(readings) == 1 and certain is not None:
            return certain
        # Dots put the day first by convention, which only the table itself can overrule.
        locale = self._column_locale() or (None if certain is not None else self.locales.invoices)
        if not readings:  # Perhaps a month's name in the locale's language.
            locale = self.locales.table or self.locales.invoices
        value = read_value(self.kind, cell, locale or NO_LOCALE)
        if value is None:
            raise self._ambiguous(readings) if readings else self._unreadable(cell)
        self._check_against_invoice(value, readings - {value}, invoice)
        return value

    def _column_locale(self) -> str | None:
        """--table-locale settles a mixed column, unless most of the cells that show a way go against it."""
        if not self.locales.table:
            if len(self.telltales) > 1:
                raise _MixedColumnError
            return next(iter(self.telltales), None)
        if sum(len(cells) * (1 if self._agrees_with_flag(way) else -1) for way, cells in self.telltales.items()) < 0:
            raise _MixedColumnError
        return self.locales.table

    def _agrees_with_flag(self, locale: str) -> bool:
        example = _AMBIGUOUS_EXAMPLE[self.kind]
        return read_value(self.kind, example, locale) == read_value(self.kind, example, self.locales.table or locale)

    def _check_against_invoice(self, value: object, others: set[object], invoice: str) -> None:
        locale = (self.locales.invoices or NO_LOCALE,)
        if not others or Printed(invoice).shows(self.kind, _as_text(value), locale):
            return
        for other in sorted(map(_as_text, others)):
            if Printed(invoice).shows(self.kind, other, locale):
                raise InputError(
                    f"reads as {_as_text(value)}, but the invoice prints {other}. {self._mend()}, "
                    "or say how the table itself is written with --table-locale."
                )

    def _mend(self) -> str:
        return "Write dates as 2026-04-03" if self.kind == "date" else "Write amounts as 1234.00"

    def _ambiguous(self, readings: set[object]) -> InputError:
        return InputError(
            f"is ambiguous: it may be {' or '.join(sorted(map(_as_text, readings)))}. {self._mend()}, or give "
            "--locale (such as en_US, en_IN or de_DE), and --table-locale if the table differs from the invoices."
        )

    def _unreadable(self, cell: object) -> InputError:
        if self.kind == "date" and re.fullmatch(r"\d{5}(?:\.\d+)?", str(cell)):
            return InputError("looks like a spreadsheet's serial number. Format the column as dates and save it again.")
        return InputError(
            f"is not a readable {self.kind}. Mend it, leave it empty if the invoice has none, "
            f"or set another type with --type {self.name}=TYPE."
        )


def _as_text(figure: object) -> str:
    """One spelling for each value, so that every way of saving a table gives the same dataset."""
    if not isinstance(figure, Decimal):
        return str(figure)
    whole, _, fraction = f"{figure or Decimal(0):f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"
