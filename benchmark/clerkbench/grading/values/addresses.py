"""Reading a postal address. Punctuation and line breaks count only where they keep two numbers apart."""

import re

from clerkbench.grading.values.text import plain, spelt_out

_MARKS = re.compile(r"""[\s.,;:'"()#|·•/_-]+""")
_SPLIT_POSTCODE = re.compile(r"(?<=[^\d\s,] \d{3}) (?=\d{3}\.?$)")  # India's 560 001.


def read_address(given: object, locale: str) -> str | None:
    text = _SPLIT_POSTCODE.sub("", spelt_out(plain(given).casefold()))
    return _MARKS.sub(_between_numbers, text) or None


def _between_numbers(marks: re.Match[str]) -> str:
    """1/23, 1-23, "1, 23" and 123 are four addresses."""
    text, (start, end) = marks.string, marks.span()
    if not (text[start - 1 : start].isdecimal() and text[end : end + 1].isdecimal()):
        return ""
    return mark if (mark := marks[0].strip()) in ("/", "-") else " "
