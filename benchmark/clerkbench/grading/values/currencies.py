"""Reading a currency from its ISO code, its sign or its name."""

import re
from functools import cache

from clerkbench.grading.values.locales import currency_codes
from clerkbench.grading.values.text import plain, without_label

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD BND FJD JMD TTD BBD BSD BZD BMD KYD GYD NAD SRD XCD"
_PESOS = "MXN ARS CLP COP UYU DOP CUP"
# Spellings, and the currencies that they can mean.
_SIGNS = {
    "$": f"{_DOLLARS} {_PESOS}",
    "dollar dollars": _DOLLARS,
    "peso pesos": f"{_PESOS} PHP",
    "£ pound pounds": "GBP EGP GIP FKP LBP",
    "rs re ₨ rupee rupees रु रू रुपये": "INR PKR LKR NPR MUR SCR",
    "¥": "JPY CNY",
    "kr kronor kroner krona krone": "SEK NOK DKK ISK",
    "fr franc francs": "CHF XOF XAF XPF",
    "c$": "CAD NIO",
    "dh dhs dirham dirhams": "AED MAD",
    "sh shilling shillings": "KES TZS UGX",
    "€ euro euros": "EUR", "us$ $us u$s": "USD", "ca$ can$ $ca": "CAD", "a$ au$ $au": "AUD", "nz$": "NZD",
    "s$ sg$": "SGD", "hk$": "HKD", "nt$": "TWD", "mx$": "MXN", "r$ real reais": "BRL", "sterling poundsterling": "GBP",
    "₹": "INR", "円 yen jp¥": "JPY", "元 yuan rmb cn¥": "CNY", "sfr franken": "CHF", "rm ringgit": "MYR",
    "rp rupiah": "IDR", "zł zl złoty zloty": "PLN", "kč": "CZK", "ft forint": "HUF", "lei leu": "RON MDL", "лв": "BGN",
    "₺ tl": "TRY", "₽ руб": "RUB", "₴ грн": "UAH", "₪ nis": "ILS", "₩ 원 won": "KRW", "฿ บาท baht": "THB",
    "₫ đ dong": "VND", "₱": "PHP", "₦ naira": "NGN", "৳ tk taka": "BDT", "r rand": "ZAR", "ksh": "KES", "s/": "PEN",
    "sr": "SAR SCR", "qr": "QAR", "kd": "KWD", "e£ le": "EGP", "₵ gh₵": "GHS", "₸": "KZT", "₾": "GEL",
}  # fmt: skip
_USUAL = {"$": "USD", "£": "GBP", "rs": "INR"}  # What a key means by these signs.


def read_currency(given: object, locale: str) -> frozenset[str] | None:
    """The ISO codes that it can mean: one, unless it is a sign that several countries share."""
    text = without_label(plain(given))
    if whole := _codes(text):
        return whole
    parts = [_codes(part) for part in re.split(r"[\s()]+", text) if part]  # As in "EUR (€)".
    return (frozenset.intersection(*parts) or None) if parts else None


def read_usual_currency(given: object, locale: str) -> frozenset[str] | None:
    """The same, but $, £ and Rs stand for the currency that they most often mean."""
    return read_currency(_USUAL.get(_folded(plain(given)), given), locale)


def is_that_currency(expected: object, given: object, locale: str) -> bool:
    """A copied $ is right for any dollar, but USD is wrong for CAD."""
    meant = read_usual_currency(expected, locale) or frozenset()
    return not meant.isdisjoint(read_currency(given, locale) or ())


def _codes(text: str) -> frozenset[str]:
    word = _folded(text)
    return _spellings().get(word) or frozenset([word.upper()] if word in currency_codes() else ())


def _folded(text: str) -> str:
    return re.sub(r"[\s.-]", "", text.casefold())


@cache
def _spellings() -> dict[str, frozenset[str]]:
    from babel.numbers import get_currency_name

    names = {
        _folded(get_currency_name(code.upper(), count, language)): code.upper()
        for language in ("fr", "de", "en")
        for code in sorted(currency_codes())
        for count in (1, 2)
    }
    signs = {sign: codes for spellings, codes in _SIGNS.items() for sign in spellings.split()}
    return {spelling: frozenset(codes.split()) for spelling, codes in (names | signs).items()}
