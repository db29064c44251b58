"""Comparing an object's fields with the right values. Every grader does it through here."""

from collections.abc import Iterable
from typing import Any

from clerkbench.core.episode import Mistake
from clerkbench.grading.keys import MISSING, fold_key, fold_keys
from clerkbench.grading.mistakes import MistakeKind
from clerkbench.grading.values import ValueKind, is_absent, read_value, same_value

Expected = tuple[str, ValueKind, object]  # A field's name, its kind, and its canonical value or None for absent.


class GivenFields:
    """One object of an answer, however its keys are spelt. Anything but an object has no fields."""

    def __init__(self, given: object) -> None:
        self._given = given if isinstance(given, dict) else {}
        self._values = fold_keys(given)
        self.count = len(self._values)

    def get(self, name: str) -> Any:
        """The field's value, or MISSING."""
        return self._values.get(fold_key(name), MISSING)

    def compare(self, fields: Iterable[Expected], locale: str, prefix: str = "") -> list[Mistake]:
        """One mistake for each of these fields that is not right. Its `where` is `prefix` and the field's name."""
        return [
            Mistake(prefix + name, expected, _as_read(kind, expected, got, locale), _kind_of_mistake(expected, got))
            for name, kind, expected in fields
            if not same_value(kind, expected, got := self.get(name), locale)
        ]

    def unasked(self, asked: Iterable[str]) -> dict[str, Any]:
        """The other fields, each once, under the name that the model first gave it."""
        keys = self._values.keys() - map(fold_key, asked)
        if not keys:
            return {}
        spellings: dict[str, str] = {}
        for name in map(str, self._given):
            spellings.setdefault(fold_key(name), name)
        return {name: self._values[key] for key, name in spellings.items() if key in keys}


def _as_read(kind: ValueKind, expected: object, got: object, locale: str) -> object:
    """A wrong answer can look just like the key, as 1.250 does where a point groups thousands."""
    if not (isinstance(got, str) and got == str(expected)):
        return got
    value = read_value(kind, got, locale)
    return f"{got}, which is no {kind}" if value is None else f"{got}, which reads here as {value}"


def _kind_of_mistake(expected: object, got: object) -> MistakeKind:
    if got is MISSING:
        return MistakeKind.MISSING
    if expected is None:
        return MistakeKind.INVENTED
    return MistakeKind.LEFT_BLANK if is_absent(got) else MistakeKind.WRONG_VALUE
