"""Guessing a column's type from its name and its cells."""

import re
from collections.abc import Callable, Sequence
from datetime import date

from clerkbench.grading.values import ValueKind, read_amount, read_date, read_value

_AMOUNT = r"amount|total|subtotal|sum|net|gross|tax|vat|gst|price|balance|rate|qty|quantity|\w*(?:betrag|summe)|montant"
_PARTY = (
    r"vendor|supplier|seller|issuer|merchant|payee|buyer|customer|client|recipient|payer|company|firm|party|contact"
    r"|bank|(?:bill|billed|sold) (?:to|by)|lieferant|verkäufer|käufer|kunde|empfänger|firma"
    r"|fournisseur|vendeur|acheteur"
)
# The first pattern that fits a whole word of the name decides, so order_total is an amount and tax_id is not.
_BY_NAME: tuple[tuple[ValueKind, str], ...] = (
    ("name", r"name$"),
    ("currency", r"(?:^|invoice |document )(?:currency|ccy|währung|waehrung|devise)(?: code)?$"),
    ("address", r"(?:address|addr|\w*adresse|\w*anschrift)(?: line)?(?: ?\d)?$"),
    ("text", r"(?:country|description|narration|notes?|remarks?|comments?|memo|purpose|particulars|bemerkung\w*)$"),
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
_GOODS = re.compile(r"item|product|article|artikel|service|bezeichnung|beschreibung|désignation|libellé|(?:\w+_)?name")
_WITHOUT_DIGITS = ("name", "text", "bic", "terms", "address", "currency")
_LEGAL_FORM = re.compile(
    r"\s(?:ltd|limited|inc|llc|llp|plc|corp|co|gmbh|ag|kg|sarl|sas|s\.?a|b\.?v)\.?$", re.IGNORECASE
)
_ONLINE_ADDRESS = re.compile(r"(?:[^\s@]+@|https?://|www\.)\S+")
_VAT_NUMBER = re.compile(r"[A-Z]{2,3}[ -]?(?:[A-Z\d][ .-]?){7,13}\d[A-Z]{0,2}|\d\d[A-Z]{5}\d{4}[A-Z][A-Z\d]{3}")
_CODE = re.compile(r"0\d+|\d{5,}|[^\W\d]+[-/]?\d+")


def guess_kind(name: str, cells: Sequence[object]) -> ValueKind:
    """`cells` are the filled ones. Most of them decide, so that one mistyped amount is reported, not made text."""
    within, _, name = name.rpartition(".")
    if within and _GOODS.fullmatch(name):
        return "text"

    def mostly(test: Callable[[object], object]) -> bool:
        return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)

    if cells and mostly(lambda cell: isinstance(cell, bool) or str(cell).strip().lower() in ("true", "false")):
        return "boolean"
    if cells and mostly(lambda cell: _ONLINE_ADDRESS.fullmatch(str(cell))):
        return "identifier"  # Every dot and hyphen counts.
    if cells and re.search(r"(?:^|_)(?:vat|tax|gst|ust|tva)$", name) and mostly(_is_vat_number):
        return "account"
    has_digits = mostly(lambda cell: re.search(r"\d", str(cell)))
    for kind, words in _BY_NAME:
        if re.search(rf"\b(?:{words})\b", name.replace("_", " ")) and (has_digits or kind in _WITHOUT_DIGITS):
            return "text" if kind == "currency" and not mostly(_is_currency) else kind
    if not cells:
        return "text"
    if mostly(lambda cell: isinstance(cell, date) or (not str(cell).isdecimal() and read_date(cell, "en_GB"))):
        return "date"
    if not has_digits and all(read_value("boolean", cell, "en_GB") is not None for cell in cells):
        return "boolean"
    all_codes = all(_CODE.fullmatch(str(cell).strip()) for cell in cells)
    if not all_codes and mostly(_is_bare_amount):
        return "amount"
    if has_digits and not mostly(lambda cell: str(cell).strip().count(" ") > 1 or ": " in str(cell)):
        return "identifier"
    of_a_party = re.search(rf"\b(?:{_PARTY})$", name.replace("_", " "))
    return "name" if of_a_party or mostly(lambda cell: _LEGAL_FORM.search(str(cell))) else "text"


def _is_vat_number(cell: object) -> bool:
    return bool(_VAT_NUMBER.fullmatch(str(cell))) and read_amount(cell, "en_GB") is None


def _is_currency(cell: object) -> bool:
    return read_value("currency", cell, "en_GB") is not None


def _is_bare_amount(cell: object) -> bool:
    """A model may put a label before an amount, but in a table "Order: 1234567" is a note."""
    return ":" not in str(cell) and read_amount(cell, "en_GB") is not None
