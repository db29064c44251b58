"""Keeping text from models and users as text, wherever it is shown."""

import re
from os.path import commonprefix

from clerkbench.core.jsontext import to_json
from clerkbench.core.terminal import printable
from clerkbench.grading.keys import MISSING

VALUE_CHARACTERS = 300


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def spreadsheet_cell(text: str) -> str:
    """A spreadsheet runs a cell that starts with one of these signs, unless an apostrophe comes first."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#$]|:(?=//)", r"\\\g<0>", one_line(text))


def clipped(text: str, limit: int) -> str:
    """Keeps the start and, because the answer comes last, more of the end."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 4]} [… {len(text) - limit:,} characters left out …] {text[limit // 4 - limit :]}"


def shown_sides(expected: object, got: object) -> tuple[str, str]:
    """The two sides of a mistake. Where shortening would make them alike, both start near their first difference."""
    sides = [str(value) if value is MISSING else to_json(value) for value in (expected, got)]
    if len(sides[0]) <= VALUE_CHARACTERS >= len(sides[1]):
        return printable(sides[0]), printable(sides[1])
    if len(sides[0]) > VALUE_CHARACTERS and len({clipped(side, VALUE_CHARACTERS) for side in sides}) < len(set(sides)):
        start = len(commonprefix(sides)) - 20  # noqa: RUF071
        sides = [f"…{side[start:]}" for side in sides]
    return printable(clipped(sides[0], VALUE_CHARACTERS)), printable(clipped(sides[1], VALUE_CHARACTERS))


def cell_value(value: object) -> str:
    """As it would be typed into a table."""
    text = "" if value is None or value is MISSING else value if isinstance(value, str) else to_json(value)
    return printable(clipped(text, VALUE_CHARACTERS))


def listed(names: list[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(one_line(clipped(name, 120)) for name in names[:most]) + more


def score_text(score: float, places: int = 3) -> str:
    return f"{_off_the_ends(score, places):.{places}f}"


def percent(share: float, places: int = 1) -> str:
    return f"{_off_the_ends(share, places + 2):.{places}%}"


def _off_the_ends(share: float, places: int) -> float:
    """Only all of something may round to 1, and only none of it to 0."""
    return min(max(share, 0.1**places), 1 - 0.1**places) if 0 < share < 1 else share
