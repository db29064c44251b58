"""Finding the answer in a reply: the last complete top-level JSON object outside the model's reasoning."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from clerkbench.core.episode import Answer
from clerkbench.grading.keys import fold_keys
from clerkbench.grading.loosejson import COMMENT, STRING, parse_loose, parse_strict

# Limits on all the objects of one reply together. Prose and tagged reasoning may be of any length.
MAX_CHARACTERS = 1_000_000
MAX_MARKS = 50_000  # Brackets and reasoning tags.

# Each branch starts with a plain character, which lets `re` skip ordinary text quickly.
_TAG = r"(?i:(?:\w{1,8}:)?(?:think|thinking|thought|reasoning|scratchpad))"
_OPENS_REASONING = rf"""
    <(?=[\w|])(?<!`<)(?:{_TAG}>|\|channel\|>analysis|\|channel>thought|\|begin_of_thought\|>|\|START_THINKING\|>)
  | \[THINK\] | ◁think▷"""
_CLOSES_REASONING = rf"""
    <(?=[/|c])(?<!`<)(?:/{_TAG}>|\|channel\|>final|channel\|>|\|end_of_thought\|>|\|END_THINKING\|>)
  | \[/THINK\] | ◁/think▷ | assistantfinal"""
_QUOTED = r""" "(?>(?:[^"\\\n]+|\\.)*)" | '(?>(?:[^'\\\n]+|\\.)*)' """
_FIRST_KEY = rf"\s*+(?:(?:{_QUOTED})\s*+: | /[/*] | \#\s | \w++\s*+:\s*+[\[{{])"
_LONE_EMPTY_OBJECT = r"\{\s*+\}(?![ \t\r]*+[^\n])"
_OPENS_OBJECT = rf"\{{(?=[\s\"'/\#\w]){_FIRST_KEY} | \[\s*+\{{{_FIRST_KEY} | {_LONE_EMPTY_OBJECT}"
# Outside a string, none of these can be part of JSON: whatever was open has been abandoned.
_BACK_TO_PROSE = rf"```|\n\r?\n(?=[A-Z*]|\#\#)|{_OPENS_REASONING}|{_CLOSES_REASONING}"

_OPENING_TAG = re.compile(_OPENS_REASONING, re.VERBOSE)
_CLOSING_TAG = re.compile(_CLOSES_REASONING, re.VERBOSE)
_OBJECT = re.compile(_OPENS_OBJECT, re.VERBOSE)
_IN_PROSE = re.compile(f"{_OPENS_REASONING}|{_CLOSES_REASONING}|{_OPENS_OBJECT}", re.VERBOSE)
_UP_TO_BRACKET = re.compile(
    rf"""(?>(?:[ \t\d,:.]+|{STRING}|{COMMENT}|\\.|(?!{_BACK_TO_PROSE})[^\[\]{{}}])*)
         (?P<bracket>(?!{_BACK_TO_PROSE})[\[\]{{}}])?""",
    re.VERBOSE,
)
_STRING_OR_COMMENT = re.compile(rf"(?P<string>{STRING})|{COMMENT}|\\.", re.VERBOSE)
_AWAITS_VALUE = re.compile(r'(?:^|":|(?:^|,)\d+:|(?:(?<![a-z])|null|none|true|false),(?:\.\.\.)?)$', re.IGNORECASE)
_HARMONY_WITHOUT_TOKENS = re.compile(r"analysis(?=[A-Z])")
_MARKUP_ESCAPE = re.compile(r"\\(?<!\\\\)(?=[{}_])")  # As LaTeX and Markdown write these, and JSON never does.


class Found(NamedTuple):
    answer: Answer
    bare: bool  # The reply was valid JSON and nothing else.


class _Span(NamedTuple):
    start: int
    end: int
    lead_in: int | None  # Where the text before it starts, if it lies inside a bracket that never closed.


class _TooLargeError(Exception):
    pass


def find_answer(text: str, example: Callable[[], Answer] = dict) -> Found | None:
    """`example` makes an answer in the format asked for. Its keys tell an answer from JSON that a remark quotes."""
    if len(text) <= MAX_CHARACTERS and text.lstrip().startswith("{"):
        with suppress(ValueError):
            return Found(parse_strict(text), bare=True)
    text = _MARKUP_ESCAPE.sub("", text, count=MAX_MARKS)
    try:
        spans = _Scanner(text).closed_spans()
    except _TooLargeError:
        return None
    asked = set(fold_keys(example())) if len(spans) > 1 else set()
    last_quoted = None
    for answer in _objects_from_last(text, spans):
        if not _is_quoted(answer, asked):
            return Found(answer, bare=False)
        last_quoted = last_quoted or Found(answer, bare=False)
    return last_quoted


def _objects_from_last(text: str, spans: list[_Span]) -> Iterator[Answer]:
    for span in reversed(spans):
        if _is_top_level(text, span):
            with suppress(ValueError):
                match parse_loose(text[span.start : span.end]):
                    case dict(answer) | [dict(answer)]:
                        yield answer


def _is_quoted(answer: Answer, asked: set[str]) -> bool:
    """An empty answer, or one in a wrapper of its own, is still meant as the answer, and so withdraws a draft."""
    return bool(asked and answer) and all(asked.isdisjoint(fold_keys(level)) for level in (answer, *answer.values()))


def _is_top_level(text: str, span: _Span) -> bool:
    """False for a value inside a cut-off answer, and for the `{}` of a formula."""
    if not _OBJECT.match(text, span.start):
        return False
    if text[span.start + 1 : span.end].strip() == "}" and text[span.start - 1 : span.start] not in ("", "\n", ">"):
        return False
    if span.lead_in is None:
        return True
    lead_in = _STRING_OR_COMMENT.sub(lambda found: '"' if found["string"] else "", text[span.lead_in : span.start])
    return not _AWAITS_VALUE.search("".join(lead_in.split())[-40:])


class _Scanner:
    """One pass over a reply. Quotes and comments count only inside an object, since prose does not pair them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans: list[_Span] = []
        self.characters_left = MAX_CHARACTERS
        self.marks_left = MAX_MARKS

    def closed_spans(self) -> list[_Span]:
        """The outermost pairs of brackets outside reasoning, in order."""
        position = self._skip_reasoning(0) if _HARMONY_WITHOUT_TOKENS.match(self.text) else 0
        while mark := _IN_PROSE.search(self.text, position):
            self._spend(0)
            if _OPENING_TAG.match(self.text, mark.start()):
                position = self._skip_reasoning(mark.end())
            elif _CLOSING_TAG.match(self.text, mark.start()):
                self.spans.clear()
                position = mark.end()
            else:
                position = self._follow_brackets(mark.start())
        return self.spans

    def _skip_reasoning(self, position: int) -> int:
        if closing := _CLOSING_TAG.search(self.text, position):
            return closing.end()
        self.spans.clear()  # The model was still thinking, so nothing that it wrote is its answer.
        return len(self.text)

    def _follow_brackets(self, start: int) -> int:
        """Record what closes from `start` on, and return where prose resumes."""
        opened: list[tuple[int, int | None]] = [(start, None)]
        position = start + 1
        while opened:
            step = _UP_TO_BRACKET.match(self.text, position, position + self.characters_left + 1)
            assert step is not None  # The pattern also matches nothing.
            self._spend(step.end() - position)
            lead_in, position = step.span()
            if step["bracket"] is None:
                break
            if step["bracket"] in "[{":
                opened.append((position - 1, lead_in))
            else:
                self._close(*opened.pop(), position)
        return position

    def _close(self, start: int, lead_in: int | None, end: int) -> None:
        while self.spans and self.spans[-1].start > start:
            self.spans.pop()
        self.spans.append(_Span(start, end, lead_in))

    def _spend(self, characters: int) -> None:
        self.characters_left -= characters
        self.marks_left -= 1
        if self.characters_left < 0 or self.marks_left < 0:
            raise _TooLargeError
