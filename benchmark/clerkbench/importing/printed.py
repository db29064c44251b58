"""What an invoice's own text shows about the right values and about its locale."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from clerkbench.grading.keys import fold_key
from clerkbench.grading.values import NO_LOCALE, ValueKind, read_value

# Between them: a decimal point or comma, and the day or the month first.
CONVENTIONS = ("en_GB", "en_US", "de_DE")

_MONTH = r"[^\W\d]{3,10}\.?"
# Lookaheads let matches overlap: "71 of 03" must not use up the start of "03.04.2026".
_SPELLINGS = {
    "amount": re.compile(r"(?<!\d)(?<!\d[.,'’])(?=(\d{1,3}(?: \d{3}){1,4}(?:[.,]\d+)?|\d+(?:[.,'’]\d+)*))"),
    "date": re.compile(
        rf"\b(?=((?:\d{{1,4}}[./-]\d\d?[./-]|\d\d?\w?\w?[ ./-]+{_MONTH}[ ,/-]+|{_MONTH} \d\d?\w?\w?,? )\d{{2,4}})\b)"
    ),
}


def is_printed(kind: ValueKind, value: str, text: str, locales: tuple[str, ...] = CONVENTIONS) -> bool:
    """Whether some spelling in `text` is this canonical value under one of the locales. Signs are not compared."""
    if kind not in _SPELLINGS:
        return fold_key(value) in fold_key(text)
    wanted = abs(Decimal(value)) if kind == "amount" else read_value(kind, value, NO_LOCALE)
    return any(wanted in _values(kind, text, locale) for locale in locales)


def locale_shown(text: str, fields: Sequence[tuple[str, ValueKind, str | None]]) -> str:
    """For an invoice of unknown locale: the one in which it prints most of its right values.

    If it prints 3 April as 03/04/2026, a model that copies that is right, and one that answers 04/03/2026 is wrong.
    """
    figures = [(kind, value) for _, kind, value in fields if value is not None and kind in _SPELLINGS]
    return max(
        (NO_LOCALE, *CONVENTIONS),
        key=lambda locale: sum(is_printed(kind, value, text, (locale,)) for kind, value in figures),
    )


@lru_cache(maxsize=16)
def _values(kind: ValueKind, text: str, locale: str) -> frozenset[object]:
    return frozenset(read_value(kind, spelling, locale) for spelling in set(_SPELLINGS[kind].findall(text)))
