"""What a document's own text shows about the right values and about its locale."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property, lru_cache

from clerkbench.grading.keys import fold_key
from clerkbench.grading.values import NO_LOCALE, ValueKind, read_value, same_value

# Between them: a decimal point or comma, and the day or the month first.
CONVENTIONS = ("en_GB", "en_US", "de_DE")
_LOCALES = (NO_LOCALE, *CONVENTIONS)

_MONTH = r"[^\W\d]{3,10}\.?"
# Lookaheads let matches overlap: "71 of 03" must not use up the start of "03.04.2026".
_SPELLINGS = {
    "amount": re.compile(r"(?<!\d)(?<!\d[.,'’])(?=(\d{1,3}(?: \d{3}){1,4}(?:[.,]\d+)?|\d+(?:[.,'’]\d+)*))"),
    "date": re.compile(
        rf"\b(?=((?:\d{{1,4}}[./-]\d\d?[./-]|\d\d?\w?\w?[ ./-]+{_MONTH}[ ,/-]+|{_MONTH} \d\d?\w?\w?,? )\d{{2,4}})\b)"
    ),
}
_LONGEST_SPELLING = 30
_CURRENCY_SIGN = re.compile(r"[A-Z]{0,3}[$€£¥₠-₿]|[^\W\d_]{2,9}")


class Printed:
    def __init__(self, text: str) -> None:
        self.text = text

    def shows(self, kind: ValueKind, value: str, locales: Iterable[str] = _LOCALES) -> bool:
        """Whether some spelling is this canonical value under one of the locales. Signs are not compared."""
        if kind in _SPELLINGS:
            return not self.locales_showing(kind, value).isdisjoint(locales)
        if value in self.text or fold_key(value) in self._folded:
            return True
        if kind == "currency":
            signs = set(_CURRENCY_SIGN.findall(self.text))
            return any(same_value(kind, value, sign, NO_LOCALE) for sign in signs if len(sign) != 3 or sign.isupper())
        # A name or an address may wrap, with another column's words between its lines.
        words = re.findall(r"\w+", value.casefold()) if kind in ("name", "address", "text") else []
        return len(words) > 1 and self._words.issuperset(words)

    def locales_showing(self, kind: ValueKind, value: str) -> set[str]:
        wanted = abs(Decimal(value)) if kind == "amount" else read_value(kind, value, NO_LOCALE)
        found: set[str] = set()
        for spelling, _ in self._spellings(kind, value):
            found.update(locale for locale, read in _readings(kind, spelling) if read == wanted)
            if len(found) == len(_LOCALES):
                break
        return found

    def signs_of(self, amount: str) -> set[int]:
        """1 if it prints the amount bare, and -1 if with a minus or in brackets."""
        signs = set()
        for spelling, start in self._spellings("amount", amount):
            if any(read == abs(Decimal(amount)) for _, read in _readings("amount", spelling)):
                before, after = self.text[max(start - 7, 0) : start], self.text[start + len(spelling) :][:1]
                negative = re.search(r"[-−–(] ?(?:[A-Z]{3}|[$€£])? ?$", before) or after == "-"
                signs.add(-1 if negative else 1)
        return signs

    def _spellings(self, kind: ValueKind, value: str) -> Iterable[tuple[str, int]]:
        """Those near digits that every spelling of the value has. Searching the whole text takes far longer."""
        if kind == "date":
            digits = value[2:4]
        else:
            whole, _, fraction = value.lstrip("-").partition(".")
            digits = whole[-3:] if int(whole) else fraction.rstrip("0") or "0"
        at = self.text.find(digits)
        while at >= 0:
            start = max(at - _LONGEST_SPELLING, 0)
            for found in _SPELLINGS[kind].finditer(self.text, start, at + _LONGEST_SPELLING):
                if found.start() > at:
                    break
                if found.end(1) > at:
                    yield found[1], found.start()
            at = self.text.find(digits, at + 1)

    @cached_property
    def _folded(self) -> str:
        return fold_key(self.text)

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text.casefold()))


def locale_shown(figures: Iterable[set[str]]) -> str:
    """For an invoice of unknown locale: the one in which it prints most of its right values.

    If it prints 3 April as 03/04/2026, a model that copies that is right, and one that answers 04/03/2026 is wrong.
    `figures` holds what `locales_showing` gave for each date and amount.
    """
    votes = [locale for locales in figures for locale in locales]
    return max(_LOCALES, key=votes.count)


@lru_cache(maxsize=50_000)
def _readings(kind: ValueKind, spelling: str) -> tuple[tuple[str, object], ...]:
    certain = read_value(kind, spelling, NO_LOCALE)
    if kind == "amount" and certain is not None:
        return tuple((locale, certain) for locale in _LOCALES)
    return ((NO_LOCALE, certain), *((locale, read_value(kind, spelling, locale)) for locale in CONVENTIONS))
