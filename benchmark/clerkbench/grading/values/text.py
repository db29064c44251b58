"""What every kind of value shares: plain characters, no markup, and the ways to say "there is none"."""

import re
import unicodedata
from datetime import date
from decimal import Decimal

from clerkbench.grading.keys import fold_key

MAX_LENGTH = 1000

_PLAIN_CHARACTERS = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’ʼ´", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")  # Invisible.
    | dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹", "^")  # NFKC would turn a footnote mark into a digit.
    | {"٬": "'", "٫": "."}
)
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "œ": "oe", "&": " and ", "+": " and "})
_ALREADY_PLAIN = re.compile(r"[\w./-]{1,40}+(?: [\w./-]{1,40}+){0,8}", re.ASCII)
_FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")
_WRAPPER = re.compile(r"""(\*\*?|`|"|\$(?=\\))(.+)\1|\\(?:boxed|text)\{(.+)\}""")
_LABEL = re.compile(r"[^\W\d][^\d:]{0,40}: ")
_ABSENT = frozenset(
    fold_key(phrase)
    for phrase in (
        *("", "null", "none", "nil", "n/a", "na", "n.a", "unknown", "absent", "missing", "not applicable"),
        *(f"not {word}" for word in ("stated", "given", "provided", "specified", "available", "found", "mentioned")),
        *("entfällt", "keine Angabe", "k.A", "nicht angegeben", "néant", "non indiqué", "उपलब्ध नहीं", "लागू नहीं"),
    )
)
_CURRENCY_CODES = {"€": "eur", "euro": "eur", "£": "gbp", "₹": "inr", "rs": "inr", "$": "usd", "us$": "usd"}
_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "1", "ja", "oui", "haan", "हाँ", "हां"), True),
    **dict.fromkeys(("false", "no", "n", "0", "nein", "non", "nahi", "nahin", "नहीं"), False),
}


def plain(given: object) -> str:
    """A single value as tidy text. Empty for anything else, such as a list, a boolean or a missing key."""
    if isinstance(given, str) and _ALREADY_PLAIN.fullmatch(given):
        return given
    if isinstance(given, bool) or not isinstance(given, (str, int, float, Decimal, date)):
        return ""
    text = str(Decimal(given) if isinstance(given, int) else given)  # str() refuses a very long int.
    if len(text) > MAX_LENGTH:
        return ""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN_CHARACTERS))
        text = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    text = " ".join(text.split())
    while wrapped := _WRAPPER.fullmatch(text):
        text = (wrapped[2] or wrapped[3]).strip()
    return text


def without_label(text: str) -> str:
    """'Total: 500' is 500."""
    label = _LABEL.match(text)
    return plain(text[label.end() :]) if label else text


def without_accents(text: str) -> str:
    """Only Latin accents go: the vowel signs of Devanagari are letters."""
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def spelt_out(text: str) -> str:
    """Lower-case text as a keyboard without accents or an ampersand writes it."""
    return without_accents(text.translate(_SPELT_OUT))


def is_absent(given: object) -> bool:
    """Null, or words that say so. A zero is not absent, and nor is an omitted key."""
    if not isinstance(given, str):
        return given is None
    return len(given) <= MAX_LENGTH and fold_key(plain(given).rstrip(".")) in _ABSENT


def read_text(given: object, locale: str) -> str | None:
    word = fold_key(plain(given).rstrip(".").replace(", ", " "))  # The lines of an address are joined either way.
    return _CURRENCY_CODES.get(word, word) or None


def read_boolean(given: object, locale: str) -> bool | None:
    return given if isinstance(given, bool) else _BOOLEANS.get(read_text(given, locale) or "")
