"""Where a reply's JSON objects lie, broken ones included, outside the model's reasoning."""

import re
from typing import NamedTuple

from clerkbench.grading.loosejson import COMMENT, STRING, parse_loose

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
_FIRST_KEY = rf"\s*+(?:(?:{_QUOTED})\s*+: | /[/*] | \#\s | \w++\s*+:\s*+[\[{{] | (?<=\s)\w++:\ )"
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
# An object right after two words, as in `wait, final answer: {"total":`. JSON has no place for that.
_FRESH_START = re.compile(
    r"""(?:[^\W\d_]{2}|[,.!?:])[ ][^\W\d_]{1,30}[:.!*]{0,4}[ ]{1,8}(?=\{\s*+"[^"\n]{1,200}"\s*+:)"""
)
_STRING_OR_COMMENT = re.compile(rf"(?P<string>{STRING})|{COMMENT}|\\.", re.VERBOSE)
_AWAITS_VALUE = re.compile(r'(?:^|":|(?:^|,)\d+:|(?:(?<![a-z])|null|none|true|false),(?:\.\.\.)?)$', re.IGNORECASE)
_UNSETTLING = re.compile(r"[{\[<◁]|^analysis|assistantfinal")  # Another object, a list, or reasoning.
_HARMONY_WITHOUT_TOKENS = re.compile(r"analysis(?=[A-Z])")


class Span(NamedTuple):
    start: int
    end: int
    lead_in: int | None = None  # Where the text before it starts, if it lies inside a bracket that never closed.


class TooLargeError(Exception):
    pass


def sole_object(text: str) -> str | None:
    """From the first brace to the last, if nothing around them could change what that means.

    Most replies are plain prose and one valid object. If this parses, they need no scan.
    """
    start, end = text.find("{"), text.rfind("}") + 1
    around = text[:start] + text[end:]
    if not 0 <= start < end <= start + MAX_CHARACTERS or _UNSETTLING.search(around):
        return None
    is_empty = text[start + 1 : end].strip() == "}"  # In prose, that may be part of a formula.
    return None if is_empty and around.strip() else text[start:end]


def object_spans(text: str) -> list[Span]:
    """The top-level objects in order. One that never closes ends where the text stops looking like JSON."""
    return [span for span in _Scanner(text).scan() if _is_top_level(text, span)]


def _is_top_level(text: str, span: Span) -> bool:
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
        self.spans: list[Span] = []
        self.characters_left = MAX_CHARACTERS
        self.marks_left = MAX_MARKS

    def scan(self) -> list[Span]:
        position = self._skip_reasoning(0) if _HARMONY_WITHOUT_TOKENS.match(self.text) else 0
        while mark := _IN_PROSE.search(self.text, position):
            self._spend(0)
            if _OPENING_TAG.match(self.text, mark.start()):
                position = self._skip_reasoning(mark.end())
            elif _CLOSING_TAG.match(self.text, mark.start()):
                self.spans.clear()
                position = mark.end()
            else:
                position = self._take_object(mark.start())
        return self.spans

    def _skip_reasoning(self, position: int) -> int:
        if closing := _CLOSING_TAG.search(self.text, position):
            return closing.end()
        self.spans.clear()  # The model was still thinking, so nothing that it wrote is its answer.
        return len(self.text)

    def _take_object(self, start: int) -> int:
        """Record the object at `start`, and return where prose resumes."""
        end, inside = self._follow_brackets(start)
        # A draft that broke off inside a string pairs every later quote wrongly, so its brackets prove nothing.
        fresh = _FRESH_START.search(self.text, start, min(end + 250, len(self.text)))
        if fresh and fresh.end() < end and not _parses(self.text[start:end]):
            end, inside = fresh.end(), []
        self.spans += [Span(start, end), *inside]
        return end

    def _follow_brackets(self, start: int) -> tuple[int, list[Span]]:
        """Where the bracket at `start` closes or is abandoned, and in that case the pairs that closed inside it."""
        opened: list[tuple[int, int | None]] = [(start, None)]
        closed: list[Span] = []
        position = start + 1
        while opened:
            step = _UP_TO_BRACKET.match(self.text, position, position + self.characters_left + 1)
            assert step is not None  # The pattern also matches nothing.
            self._spend(step.end() - position)
            lead_in, position = step.span()
            if step["bracket"] is None:
                return position, closed
            if step["bracket"] in "[{":
                opened.append((position - 1, lead_in))
            else:
                begin, before = opened.pop()
                while closed and closed[-1].start > begin:
                    closed.pop()
                closed.append(Span(begin, position, before))
        return position, []

    def _spend(self, characters: int) -> None:
        self.characters_left -= characters
        self.marks_left -= 1
        if self.characters_left < 0 or self.marks_left < 0:
            raise TooLargeError


def _parses(text: str) -> bool:
    try:
        parse_loose(text)
    except ValueError:
        return False
    return True
