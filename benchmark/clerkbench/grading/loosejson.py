"""Parsing JSON as models write it. Nothing here completes or repairs a value."""

import json
import re
from decimal import Decimal
from typing import Any, NoReturn

from clerkbench.grading.keys import merge_pairs

MAX_DEPTH = 64
MAX_DIGITS = 64

# A string that is never closed ends with its line, so that one stray quote cannot hide the rest of a reply.
STRING = r"""
    "(?>(?:[^"\\]+|\\[\s\S])*)"(?=\s*+[,:}\]])
  | "(?>(?:[^"\\\n]+|\\.)*)"?
  | (?<!\w)'(?>(?:[^'\\\n]+|\\.)*)'?
"""
COMMENT = r"(?://|\#)[^\n]*+ | /\*[\s\S]*?(?:\*/|\Z)"

_NOTATION = re.compile(
    rf"""(?P<string>{STRING}) | (?P<comment>{COMMENT}) | \\.
       | (?P<trailing_comma>,(?=(?>(?:\s+|{COMMENT})*)[}}\]]))
       | (?P<odd_space>[^\S\x00-\x7f])
       | (?P<number_key>\b\d++(?=\s*+:))
       | \b(?:True|False|None|NaN|Infinity)\b | -Infinity""",
    re.VERBOSE,
)
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}
_PYTHON_ESCAPES = {"\\'": "'", '"': '\\"'}
_ESCAPE_OR_QUOTE = re.compile(r'\\.|"')


def parse_strict(text: str) -> Any:
    """Valid JSON, with Decimal for fractions. Raises ValueError for anything else."""
    return _decode(_STRICT, text)


def parse_loose(text: str) -> Any:
    """Also takes comments, trailing commas, no-break spaces, Python's notation, and line breaks inside strings."""
    try:
        return _decode(_LOOSE, text)
    except ValueError:
        return _decode(_LOOSE, _NOTATION.sub(_as_json, text))


def _as_json(match: re.Match[str]) -> str:
    token = match[0]
    if match.lastgroup in ("comment", "trailing_comma", "odd_space"):
        return " "
    if match.lastgroup != "string":
        return token if token[0] == "\\" else _PYTHON_WORDS.get(token, f'"{token}"')
    if len(token) < 2 or token[0] != token[-1]:
        raise ValueError("A string is not closed.")
    return '"' + _ESCAPE_OR_QUOTE.sub(lambda found: _PYTHON_ESCAPES.get(found[0], found[0]), token[1:-1]) + '"'


def _decode(decoder: json.JSONDecoder, text: str) -> Any:
    try:
        value = decoder.decode(text)
    except RecursionError:
        raise ValueError("Nested too deeply.") from None
    if text.count("{") + text.count("[") > MAX_DEPTH:
        _check_depth(value)
    return value


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        groups = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for group in groups for item in group if type(item) in (dict, list)]
        if not level:
            return
    raise ValueError("Nested too deeply.")


# An absurd number stays text, which no arithmetic in a grader can choke on.
def _whole(text: str) -> int | str:
    return int(text) if len(text) <= MAX_DIGITS else text


def _fractional(text: str) -> Decimal | str:
    exponent = text.lower().partition("e")[2].lstrip("+-0")
    return Decimal(text) if len(text) <= MAX_DIGITS and len(exponent) <= 2 else text


def _not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON.")


_STRICT, _LOOSE = (
    json.JSONDecoder(
        object_pairs_hook=merge_pairs,
        parse_int=_whole,
        parse_float=_fractional,
        parse_constant=_not_json,
        strict=strict,
    )
    for strict in (True, False)
)
