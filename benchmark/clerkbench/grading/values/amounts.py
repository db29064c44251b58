"""Reading a number: money, a weight, a count or a percentage. Its currency or unit is not compared."""

import re
from decimal import Decimal

from clerkbench.grading.values.locales import currency_codes, decimal_mark
from clerkbench.grading.values.number_words import SCALES, read_words
from clerkbench.grading.values.text import plain, without_label

_MAX_POWER = 20
_MAX_LENGTH = 250

# The fast path. It leaves out 1.234, which is a thousand and more in much of Europe.
_SIMPLE = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,2})?")
_SCIENTIFIC = re.compile(r"-?\d(?:\.\d+)?e[+-]?\d\d?")
_AROUND_DIGITS = re.compile(r"(\D*?)((?:(?<![^\s$€£₹(+-])[.,])?\d(?:[\d.,' ]*\d)?)(\D*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_CURRENCY_AS_MARK = re.compile(r"(?<=\d)€(?=\d\d$)")
_NO_CENTS = re.compile(r"(?<=\d)([.,])--?")
_IDLE = re.compile(
    r"\b(?:us|ca?|au?|nz|hk|s) ?\$|\$ ?(?:us|ca|au|nz|hk)\b|[$£¥₠-₿%]"
    r"|/[-=]|\b(?:only|p\.?a|(?:per|a|each|every) (?:year|yr|annum)|annual(?:ly)?|yearly)\b|/ ?(?:year|yr|annum)\b"
    # How a bill says whether a sum includes tax.
    r"|\b(?:t\.?t\.?c|h\.?t|net|netto|gross|brutto)\b\.?"
    r"|\b(?:inc|in[ck]l|ex|ex[ck]l|zzgl|including|excluding|plus)\b\.? ?(?:vat|gst|tax|mwst|ust|btw|tva|iva)\b\.?"
)
_WORD = re.compile(r"((?:[^\W\d]|[\u0900-\u0963])+)\.?")
_RUPEES = ("rs", "re", "inr", "rupee", "rupees", "रु", "रू", "रुपये", "रुपए")
_UNITS = frozenset(
    (
        *_RUPEES,
        *("dollar", "dollars", "euro", "euros", "pounds", "francs", "franken", "fr", "sfr"),
        *("kr", "r", "rm", "rp", "zł", "kč", "dr", "percent"),
        *("kg", "kgs", "kilo", "kilos", "kilogram", "kilograms", "किलो", "किग्रा", "acre", "acres", "एकड़"),
        *("year", "years", "yrs", "वर्ष", "days", "member", "members", "pcs", "units"),
    )
)
_SIGNS = {"#": 1, "+#": 1, "-#": -1, "#-": -1, "(#)": -1, "(-)#": -1, "(-#)": -1}
# These currencies settle what 1.234 means, in any locale.
_MARK_OF_CURRENCY = dict.fromkeys(("kwd", "bhd", "omr", "jod", "jpy", "¥"), ".") | {"rp": ","}


def read_amount(given: object, locale: str) -> Decimal | None:
    if isinstance(given, str):
        if _SIMPLE.fullmatch(given):
            return Decimal(given)
        number = _read_spelling(without_label(plain(given)), locale)
    elif isinstance(given, int | float | Decimal) and not isinstance(given, bool):
        number = Decimal(repr(given) if isinstance(given, float) else given)
    else:
        return None
    if number is None or not number.is_finite() or abs(number.adjusted()) > _MAX_POWER:
        return None
    return _without_float_noise(number)


def _without_float_noise(number: Decimal) -> Decimal:
    """Only binary arithmetic writes 15 digits with over six decimals, as in 1234.5600000000002."""
    if len(str(number)) < 16:
        return number
    _, digits, exponent = number.as_tuple()
    return round(number, 6) if len(digits) >= 15 and int(exponent) < -6 else number


def _read_spelling(text: str, locale: str) -> Decimal | None:
    if len(text) > _MAX_LENGTH:
        return None
    lower = text.lower().replace("{,}", ",").replace("\\$", "$").removesuffix(".")
    if _SCIENTIFIC.fullmatch(lower):
        return Decimal(lower)
    parts = _AROUND_DIGITS.fullmatch(_NO_CENTS.sub(r"\g<1>00", _CURRENCY_AS_MARK.sub(",", lower)))
    number = _read_figure(parts, text, locale) if parts else None
    return read_words(lower) if number is None else number


def _read_figure(parts: re.Match[str], text: str, locale: str) -> Decimal | None:
    before, digits, after = parts.groups()
    shape = _IDLE.sub(" ", f"{before}#{after}".replace("minus", "-"))
    words = _WORD.findall(shape)
    sign = _SIGNS.get(_WORD.sub("", shape).replace(" ", "").removesuffix("()"))
    mark = next((mark for currency, mark in _MARK_OF_CURRENCY.items() if currency in before + after), None)
    number = _read_digits(digits, mark, locale)
    if sign is None or number is None:
        return None
    match [word for word in words if word not in _UNITS and (word in SCALES or word not in currency_codes())]:
        case []:
            return sign * number
        case [scale] if scale in SCALES and scale in after:
            return sign * number * SCALES[scale]
        case ["cr"]:
            indian = locale.endswith("_IN") or "₹" in text or any(word in _RUPEES for word in words)
            return _credit_or_crore(sign, number, "CR" in text, indian)
    return None


def _credit_or_crore(sign: int, number: Decimal, capitals: bool, indian: bool) -> Decimal | None:
    """A ledger writes 500.00 CR for a credit; a newspaper writes ₹5 Cr or ₹1.25 Cr for crores."""
    to_the_cent = number.as_tuple().exponent == -2
    if number >= 1000 or (to_the_cent and (capitals or number >= 100 or not indian)):
        return -number
    return sign * number * SCALES["crore"] if indian else None


def _read_digits(digits: str, mark: str | None, locale: str) -> Decimal | None:
    """The number that `digits` spells. Only where it spells two does the decimal mark decide."""
    as_whole = Decimal(re.sub(r"\D", "", digits)) if digits.isdecimal() or _GROUPED.fullmatch(digits) else None
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0:
        return as_whole
    whole, separator, fraction = digits[:last] or "0", digits[last], digits[last + 1 :]
    if separator in whole or not fraction.isdecimal() or not (whole.isdecimal() or _GROUPED.fullmatch(whole)):
        return as_whole
    if as_whole is not None:
        mark = mark or decimal_mark(locale)
        if mark != separator:
            return as_whole if mark else None
    return Decimal(re.sub(r"\D", "", whole) + "." + fraction)
