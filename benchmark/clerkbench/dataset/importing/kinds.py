"""Guessing a column's type from its name and its cells."""

import re
from collections.abc import Callable, Sequence
from datetime import date

from clerkbench.core.values import ValueKind, read_amount, read_date

_AMOUNT = r"amount|total|subtotal|sum|net|gross|tax|vat|gst|price|balance|rate|qty|quantity|\w*(?:betrag|summe)|montant"
# The first pattern that fits a whole word of the name decides, so order_total is an amount and tax_id is not.
_BY_NAME: tuple[tuple[ValueKind, str], ...] = (
    ("name", r"name$|address$"),
    ("text", r"(?:^|invoice )(?:currency|währung|devise)(?: code)?$"),
    ("amount", r"^number of"),
    ("date", r"\w*(?<!man)(?<!up)date|dated|\w*datum"),
    ("amount", r"(?:amount|total|balance|price|value|count)$"),
    ("bic", r"bic|swift"),
    ("phone", r"\w*phone|mobile|tel|telefon|fax"),
    ("terms", r"terms|zahlungsziel|zahlungsbedingungen"),
    ("account", r"iban|account|konto\w*|gstin|ifsc|hsn|pan|siret|(?:vat|tax|ust|gst) (?:id\w*|no|nr|number|reg\w*)"),
    ("identifier", r"number|\w*nummer|num[eé]ro|no|\w*nr|num|id|ref|reference|code|po|zip|postcode|^invoice$|^order$"),
    ("amount", _AMOUNT),
)
_WITHOUT_DIGITS = ("text", "bic", "terms")
_CODE = re.compile(r"0\d+|\d{5,}|[^\W\d]+[-/]?\d+")


def guess_kind(name: str, cells: Sequence[object]) -> ValueKind:
    """`cells` are the filled ones. Most of them decide, so that one mistyped amount is reported, not made a name."""

    def mostly(test: Callable[[object], object]) -> bool:
        return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)

    if cells and mostly(lambda cell: isinstance(cell, bool) or str(cell).strip().lower() in ("true", "false")):
        return "boolean"
    has_digits = mostly(lambda cell: re.search(r"\d", str(cell)))
    for kind, words in _BY_NAME:
        if re.search(rf"\b(?:{words})\b", name.replace("_", " ")) and (has_digits or kind in _WITHOUT_DIGITS):
            return kind
    if mostly(lambda cell: isinstance(cell, date) or (not str(cell).isdecimal() and read_date(cell, "en_GB"))):
        return "date"
    if not has_digits:
        return "name"
    all_codes = all(_CODE.fullmatch(str(cell).strip()) for cell in cells)
    if not all_codes and mostly(lambda cell: read_amount(cell, "en_GB") is not None):
        return "amount"
    return "name" if mostly(lambda cell: str(cell).strip().count(" ") > 1) else "identifier"
