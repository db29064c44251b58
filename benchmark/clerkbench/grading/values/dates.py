"""Reading a calendar day. An incomplete date is never filled in."""

import re
from datetime import date, datetime

from clerkbench.grading.values.locales import date_order, month_in_any_language, month_numbers
from clerkbench.grading.values.text import plain, without_accents, without_label

_YEARS = range(1900, 2200)
_CENTURY_PIVOT = 50  # '49 is 2049 and '50 is 1950, whatever the clock says.

_MONTH_NAMES = (
    "january jan januar janner janvier janv जनवरी",
    "february feb februar febr fevrier fevr fev फरवरी फ़रवरी",
    "march mar marz maerz mrz mars मार्च",
    "april apr avril avr अप्रैल",
    "may mai मई",
    "june jun juni juin जून",
    "july jul juli juillet juil जुलाई",
    "august aug aout अगस्त",
    "september sep sept septembre सितंबर सितम्बर",
    "october oct oktober okt octobre अक्टूबर अक्तूबर",
    "november nov novembre नवंबर नवम्बर",
    "december dec dezember dez decembre दिसंबर दिसम्बर",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_IDLE_WORDS = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|.+वार"
    r"|st|nd|rd|th|er|the|of|day|on|dated|dt|den|am|vom|le|de|del|दिनांक|[年月日]"
)
_ISO = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")
_TIME = re.compile(r"(?:t|,? (?:at )?)\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|uhr)? ?(?:z|utc|[+-]\d\d:?\d\d)?$")
_TOKEN = re.compile(r"\d+|[^\d\s,./'()-]+")
_DEVANAGARI_DIGIT = re.compile("[०-९]")


def read_date(given: object, locale: str) -> date | None:
    if isinstance(given, date):
        return given.date() if isinstance(given, datetime) else given
    if isinstance(given, str) and (iso := _ISO.fullmatch(given)):
        return _day(*iso.groups())
    text = without_accents(without_label(plain(given)).casefold())
    if text.isdecimal() and len(text) != 8:
        return None
    text = _TIME.sub("", text) if ":" in text else text
    tokens = [token for token in _TOKEN.findall(text) if not _IDLE_WORDS.fullmatch(token)]
    numbers = [token for token in tokens if token.isdecimal()]
    if len(tokens) == 3 and len(numbers) == 2:
        return _with_month_name(tokens, numbers, locale)
    if tokens != numbers:
        return None
    if len(numbers) == 1 and len(digits := numbers[0]) == 8:
        if year_first := _day(digits[:4], digits[4:6], digits[6:]):
            return year_first
        numbers = [digits[:2], digits[2:4], digits[4:]]
    if len(numbers) != 3:
        return None
    if len(numbers[0]) == 4:
        return _day(*numbers)
    order = "dmy" if _DEVANAGARI_DIGIT.search(str(given)) else date_order(locale)
    if text.count(".") >= 2 and order in ("dmy", None):
        return _day(*reversed(numbers))  # Dots put the day first, so 06.13.2026 is a slip, not a US date.
    return _in_figures(numbers, order, hyphens="-" in text)


def _with_month_name(tokens: list[str], numbers: list[str], locale: str) -> date | None:
    name = next(token for token in tokens if not token.isdecimal())
    month = _MONTHS.get(name) or month_numbers(locale).get(name) or month_in_any_language(name)
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _day(year, str(month), day) if month else None


def _in_figures(numbers: list[str], order: str | None, hyphens: bool) -> date | None:
    """The locale's order if it gives a real day; else the one day that the figures can mean."""
    first, second, third = numbers
    readings = {"dmy": _day(third, second, first), "mdy": _day(third, first, second)}
    if hyphens or order == "ymd":
        readings["ymd"] = _day(first, second, third)
    possible = {day for day in readings.values() if day}
    return readings.get(order or "") or (possible.pop() if len(possible) == 1 else None)


def _day(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < _CENTURY_PIVOT else 1900
    try:
        return date(number, int(month), int(day)) if number in _YEARS else None
    except ValueError:
        return None
