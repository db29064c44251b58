"""From a column's cells to canonical right values. A cell with two readings is never settled by a guess."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import NamedTuple

from clerkbench.core.errors import InputError
from clerkbench.grading.values import NO_LOCALE, ValueKind, is_absent, read_value
from clerkbench.importing.invoices import Invoice
from clerkbench.importing.kinds import guess_kind
from clerkbench.importing.printed import CONVENTIONS, is_printed
from clerkbench.importing.workbooks import UNCALCULATED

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
_AMBIGUOUS_EXAMPLE = {"date": "03/04/2026", "amount": "1,234"}
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0]+[!?]|#+)")
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d+E\+\d+")
_KEPT_AS_TEXT = re.compile(r'="(.*)"')  # How exports stop a spreadsheet from dropping leading zeros.


class Locales(NamedTuple):
    invoices: str | None
    table: str | None


class Column(NamedTuple):
    name: str
    kind: ValueKind
    values: list[str | None]  # One for each row; None where the invoice has no such value.


def read_column(name: str, key: str, kind: ValueKind | None, invoices: Sequence[Invoice], locales: Locales) -> Column:
    cells = [_tidy(invoice.row.cells[key]) for invoice in invoices]
    kind = kind or guess_kind(name, [cell for cell in cells if not is_absent(cell)])
    reader = _Reader(name, kind, cells, locales)
    values = []
    for cell, invoice in zip(cells, invoices, strict=True):
        try:
            values.append(None if is_absent(cell) else reader.canonical(cell, invoice.text))
        except InputError as error:
            raise InputError(f"{invoice.where}, column {name}: {str(cell)[:60]!r} {error}") from None
    return Column(name, kind, values)


def _tidy(cell: object) -> object:
    if isinstance(cell, Decimal) and cell == cell.to_integral_value():
        return int(cell)  # 471102.0 is how pandas writes a whole number in a column with gaps.
    if not isinstance(cell, str):
        return cell
    text = " ".join(unicodedata.normalize("NFC", re.sub("[\x00\ud800-\udfff]", "", cell)).split())
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(text)) else text


class _Reader:
    def __init__(self, name: str, kind: ValueKind, cells: Sequence[object], locales: Locales) -> None:
        self.name, self.kind, self.locales = name, kind, locales
        texts = [cell for cell in cells if isinstance(cell, str)]
        self.telltales = {
            locale: cell for locale, sign in _TELLTALES.get(kind, {}).items() for cell in texts if sign.search(cell)
        }
        # Dates that a spreadsheet took, among others that it left as text, were typed in an order it did not expect.
        self.half_converted = any(isinstance(cell, date) for cell in cells) and bool(self.telltales)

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
        if read_value(self.kind, text, NO_LOCALE) is None:
            raise self._unreadable(cell)
        return str(read_value(self.kind, text, NO_LOCALE)).lower() if self.kind == "boolean" else text

    def _figure(self, cell: object, invoice: str) -> object:
        certain = read_value(self.kind, cell, NO_LOCALE)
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
        claims = dict(self.telltales)
        if self.locales.table:
            claims[self.locales.table] = f"--table-locale {self.locales.table}"
        if len({read_value(self.kind, _AMBIGUOUS_EXAMPLE[self.kind], locale) for locale in claims}) > 1:
            raise InputError(
                f"has two readings, and the column points both ways ({'; '.join(claims.values())}). {self._mend()}."
            )
        return next(iter(claims), None)

    def _check_against_invoice(self, value: object, others: set[object], invoice: str) -> None:
        locale = (self.locales.invoices or NO_LOCALE,)
        if not others or is_printed(self.kind, _as_text(value), invoice, locale):
            return
        for other in sorted(map(_as_text, others)):
            if is_printed(self.kind, other, invoice, locale):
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
