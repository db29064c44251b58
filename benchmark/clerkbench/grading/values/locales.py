"""What a locale settles, from Unicode's CLDR. Babel is imported only when a spelling needs it."""

import re
from functools import cache

from clerkbench.grading.values.text import without_accents

NO_LOCALE = "und"  # Settles nothing: an ambiguous spelling is unreadable.
_LANGUAGES = (
    *("nl", "es", "it", "pt", "ca", "ro", "da", "sv", "nb", "fi", "et", "lv", "lt", "pl", "cs", "sk", "sl", "hr"),
    *("hu", "el", "bg", "ru", "uk", "tr", "id", "ms", "mr", "gu", "bn", "ta", "te"),
)


@cache
def decimal_mark(locale: str) -> str | None:
    from babel.numbers import get_decimal_symbol

    return None if locale == NO_LOCALE else get_decimal_symbol(locale)


@cache
def date_order(locale: str) -> str | None:
    """'dmy', 'mdy' or 'ymd'."""
    from babel.dates import get_date_format

    if locale == NO_LOCALE:
        return None
    return "".join(dict.fromkeys(re.findall("[dmy]", get_date_format("short", locale).pattern.lower())))


@cache
def month_numbers(locale: str) -> dict[str, int]:
    from babel.dates import get_month_names

    if locale == NO_LOCALE:
        return {}
    return {
        without_accents(name.casefold()).rstrip("."): number
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, locale).items()
    }


def month_in_any_language(name: str) -> int | None:
    """None unless all that know the name agree: listopad is November in Poland and October in Croatia."""
    months = {month_numbers(language).get(name) for language in _LANGUAGES} - {None}
    return months.pop() if len(months) == 1 else None


@cache
def currency_codes() -> frozenset[str]:
    from babel.numbers import list_currencies

    return frozenset(code.lower() for code in list_currencies())
