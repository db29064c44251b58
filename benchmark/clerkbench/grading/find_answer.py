"""Which JSON object in a reply is the answer. The choice looks at places and key names, never at right values.

The answer is the last object that is set apart from the prose or that fills in every key. If that one is broken,
there is no answer.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from json import JSONDecodeError
from typing import NamedTuple

from clerkbench.core.episode import Answer
from clerkbench.grading.json_spans import MAX_CHARACTERS, MAX_MARKS, Span, TooLargeError, object_spans, sole_object
from clerkbench.grading.keys import fold_key, fold_keys
from clerkbench.grading.loosejson import parse_loose, parse_strict

MAX_WRAPPERS = 3  # A tool call in OpenAI's shape has as many.

_MARKUP_ESCAPE = re.compile(r"\\(?<!\\\\)(?=[{}_])")  # As LaTeX and Markdown write these, and JSON never does.
_BLOCKQUOTE = re.compile(r"^[ \t]*+(?:>[ \t]?)++", re.MULTILINE)
# What may stand on a line before an object that is set apart: nothing, a fence, a tag, or the words that announce it.
_SETS_APART = re.compile(r"^[\s*\ufeff]*$|```\w*\s*$|>\s*$|\\boxed\{$|(?:^\W*|final )answer(?: is)?\W*$", re.IGNORECASE)
_KEY = re.compile(r"""[{,\n]\s*+["']?([\w -]{1,200}+)["']?\s*+:""")
_PLACEHOLDER = re.compile(r"\.\.\.|…|<[^<>\n]*+>")


class FoundAnswer(NamedTuple):
    answer: Answer
    bare: bool  # The reply was valid JSON and nothing else.


class NoAnswerError(ValueError):
    """The message says why, for whoever reads the mistake."""


class _Candidate(NamedTuple):
    answer: Answer | None  # None if it is broken.
    fault: str
    on_topic: bool  # It has a key that was asked for. One that has none is an item that a remark quotes.
    stands_out: bool  # It is set apart, or it fills in every key.


def find_answer(text: str, example: Answer) -> FoundAnswer:
    """`example` is an answer in the format asked for. Only its key names are read."""
    asked = set(fold_keys(example))
    if sole := sole_object(text):
        with suppress(ValueError):
            answer = _with_outer_key(_unwrapped(parse_strict(sole), asked), example)
            return FoundAnswer(answer, bare=len(sole) == len(text.strip(" \t\r\n")))
    chosen = _choose(_BLOCKQUOTE.sub("", _MARKUP_ESCAPE.sub("", text, count=MAX_MARKS)), asked)
    if chosen.answer is None:
        raise NoAnswerError(chosen.fault)
    return FoundAnswer(_with_outer_key(chosen.answer, example), bare=False)


def holds_object(text: str) -> bool:
    """Whether there is an answer to grade, whatever its keys."""
    try:
        find_answer(text, {})
    except NoAnswerError:
        return False
    return True


def _choose(text: str, asked: set[str]) -> _Candidate:
    try:
        spans = object_spans(text)
    except TooLargeError:
        raise NoAnswerError(f"The JSON has over {MAX_CHARACTERS:,} characters or {MAX_MARKS:,} brackets.") from None
    others = []
    for span in reversed(spans):
        candidate = _candidate(text, span, asked)
        if candidate.on_topic and candidate.stands_out:
            return candidate
        others.append(candidate)
    if not others:
        raise NoAnswerError("The reply holds no JSON object outside its reasoning.")
    # The first of equals is the last in the reply.
    return max(others, key=lambda other: (other.on_topic, other.stands_out, other.answer is not None))


def _candidate(text: str, span: Span, asked: set[str]) -> _Candidate:
    source = text[span.start : span.end]
    line_before = text[max(span.start - 200, 0) : span.start].rpartition("\n")[2]
    set_apart = bool(_SETS_APART.search(line_before))
    try:
        answer = _unwrapped(_one_object(parse_loose(source)), asked)
    except ValueError as error:
        keys = {fold_key(key) for key in _KEY.findall(source)}
        filled = asked <= keys and not _PLACEHOLDER.search(source)
        return _Candidate(None, _fault(error), not asked.isdisjoint(keys), set_apart or filled)
    keys = set(fold_keys(answer))
    filled = asked <= keys and not _is_blank(answer)
    # A lone {} has no key, yet it withdraws a draft.
    return _Candidate(answer, "", not answer or not asked.isdisjoint(keys), set_apart or filled)


def _one_object(value: object) -> Answer:
    match value:
        case dict(answer) | [dict(answer)]:
            return answer
    raise ValueError("It is a list of several objects.")


def _fault(error: ValueError) -> str:
    if not isinstance(error, JSONDecodeError):
        return f"The last JSON object is broken. {error}"
    before, after = error.doc[: error.pos][-30:], error.doc[error.pos :][:20]
    place = " ".join(f"{before}▶{after}".split())
    problem = error.msg.removesuffix(" at") if after.strip() else "It is never closed"
    return f"The last JSON object breaks in its line {error.lineno}. {problem}: {place}"


def _is_blank(value: object) -> bool:
    """Whether it is only the format, with nothing filled in."""
    if isinstance(value, dict | list):
        return all(map(_is_blank, value.values() if isinstance(value, dict) else value))
    return not value or (isinstance(value, str) and bool(_PLACEHOLDER.fullmatch(value)))


def _unwrapped(answer: Answer, asked: set[str]) -> Answer:
    """The object itself or one inside it, whichever has the most of the keys asked for."""
    if asked <= fold_keys(answer).keys():
        return answer
    return max(_levels(answer, MAX_WRAPPERS), key=lambda level: len(asked & fold_keys(level).keys()))


def _levels(answer: Answer, depth: int) -> Iterator[Answer]:
    """Outer objects first, and of those side by side the last first."""
    yield answer
    for value in reversed(answer.values()) if depth else ():
        with suppress(ValueError):
            # A tool call holds its arguments as text.
            inner = parse_loose(value) if isinstance(value, str) and value.lstrip().startswith("{") else value
            yield from _levels(_one_object(inner), depth - 1)


def _with_outer_key(answer: Answer, example: Answer) -> Answer:
    """Where the format is one object under one key, such as form_data, that object alone will do."""
    match list(example.items()):
        case [(key, dict(inner))] if fold_key(key) not in (keys := fold_keys(answer)):
            if not keys.keys().isdisjoint(fold_keys(inner)):
                return {key: answer}
    return answer
