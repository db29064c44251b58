"""Reading document, account and telephone numbers. Leading zeros count, and a typo is never repaired."""

import re

from clerkbench.grading.values.text import plain, without_label

_NUMBER_SIGN = re.compile(
    r"(?:(?:INVOICE|INV\.?|BILL|ORDER|PO|REF\.?|RECHNUNGS?|FACTURE)[ -]?)?(?:(?:NO|NR)[. ]|NUMBER |N°|#) ?(?=\w)"
)
_ACCOUNT_LABEL = re.compile(
    r"(?:IBAN|SWIFT(?:/BIC)?|BIC|IFSC|GSTIN|HSN|AADHAAR|UID|UST-?ID(?:NR)?|VAT|A/C|ACCOUNT|ACCT)\b"
    r"\.?(?: (?:NO|NUMBER|CODE|ID)\b\.?)?[ :]+"
)
_PLAIN_CODE = re.compile(r"[A-Z]{1,4}-?[0-9]{1,30}")  # The fast path: it can hold no label.
_SWISS_VAT_SUFFIX = re.compile(r"(?<=^CHE\d{9})(?:MWST|TVA|IVA)$")
_GROUPING = str.maketrans("", "", " -.")
_CALLING_CODES = {"IN": "91", "US": "1", "GB": "44", "DE": "49", "FR": "33", "CH": "41"}


def read_identifier(given: object, locale: str) -> str | None:
    """As an invoice number: its separators are part of it."""
    return _after(_NUMBER_SIGN, without_label(plain(given)).upper()) or None


def read_account(given: object, locale: str) -> str | None:
    """As an IBAN: spaces, hyphens and dots only group it."""
    if isinstance(given, str) and given.isascii() and given.isdecimal():
        return given
    if isinstance(given, str) and _PLAIN_CODE.fullmatch(given):
        return given.replace("-", "")
    text = _after(_ACCOUNT_LABEL, read_identifier(given, locale) or "").translate(_GROUPING)
    return None if not text or "*" in text else _SWISS_VAT_SUFFIX.sub("", text)


def read_bic(given: object, locale: str) -> str | None:
    """The branch code XXX means the head office, as does none."""
    code = read_account(given, locale)
    return code.removesuffix("XXX") if code and len(code) == 11 else code


def read_phone(given: object, locale: str) -> str | None:
    """The national number, for a telephone in the locale's country."""
    number = re.sub(r"\(0\)|[ ().-]", "", without_label(plain(given)))
    if not number.removeprefix("+").isdecimal():
        return None
    if code := _CALLING_CODES.get(locale.rpartition("_")[2]):
        number = re.sub(rf"^(?:\+{code}|00{code}|{code}(?=\d{{10}}$))", "", number)
    return number.removeprefix("0") or None


def _after(prefix: re.Pattern[str], text: str) -> str:
    found = prefix.match(text)
    return text[found.end() :] if found else text
