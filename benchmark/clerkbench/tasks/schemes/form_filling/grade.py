"""A form is scored on accuracy, format and completeness, less a penalty for each invented value."""

import re
from collections.abc import Hashable, Mapping
from functools import lru_cache

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.keys import MISSING, fold_key, fold_keys, lookup
from clerkbench.grading.scoring import weighted_grade
from clerkbench.grading.values import ValueKind, is_absent, read_value, same_value
from clerkbench.tasks.schemes.facts import LOCALE
from clerkbench.tasks.schemes.form_filling.case import Filled, Form

_MOST_PENALTIES = 3
_WORDY = ("name", "state", "text")
_DIGIT = re.compile(r"(?<![_\d])\d")  # A choice such as class_9_10 is a word.
_PRINTED_BUT_NOT_KEPT = re.compile(r"age|citizenid|schemesheld|relative\w*")  # Folded keys that `Form.on_file` lacks.


def grade(solution: Form, given: Answer) -> Grade:
    entered, on_file = fold_keys(lookup(given, "form_data")), _OnFile(solution.on_file)
    accurate = well_formed = complete = 0
    mistakes = []
    for field in solution.fields:
        value = entered.pop(fold_key(field.name), MISSING)
        fault = _fault(field, value, on_file)
        if fault in (None, "wrong_value"):
            in_format = field.value is None or bool(re.fullmatch(field.pattern, str(value).strip(), re.IGNORECASE))
            accurate, well_formed, complete = accurate + (not fault), well_formed + in_format, complete + 1
            fault = fault or (None if in_format else "wrong_format")
        if fault:
            mistakes.append(Mistake(field.name, field.written, value, fault))
    for name, value in entered.items():
        mistakes.append(Mistake(name, MISSING, value, _fault_of_extra(name, value, on_file)))
    size = len(solution.fields)
    shares = {
        "accuracy": (4, accurate / size),
        "format": (3, well_formed / size),
        "completeness": (2, complete / size),
    }
    earned = weighted_grade(shares, mistakes)
    penalty = min(_MOST_PENALTIES, sum(mistake.kind == "fabricated" for mistake in mistakes)) / 10
    return Grade(max(0.0, earned.score - penalty), earned.parts | {"penalty": penalty}, earned.mistakes)


class _OnFile:
    """Tells whether a value occurs in the case. A kind's values are read only if it comes to that."""

    def __init__(self, values: Mapping[ValueKind, tuple[str, ...]]) -> None:
        self._values = values

    def has(self, kind: ValueKind, given: object) -> bool:
        value = read_value(kind, given, LOCALE)
        return value is not None and value in _read_all(kind, self._values.get(kind, ()))

    def has_anywhere(self, given: object, but: ValueKind | None = None) -> bool:
        """Words are looked for among words, and figures among figures."""
        in_words = isinstance(given, str) and not _DIGIT.search(given)
        return any(self.has(kind, given) for kind in self._values if kind != but and (kind in _WORDY) == in_words)


@lru_cache(maxsize=4096)
def _read_all(kind: ValueKind, texts: tuple[str, ...]) -> frozenset[Hashable]:
    return frozenset(read_value(kind, text, LOCALE) for text in texts)


def _fault(field: Filled, given: object, on_file: _OnFile) -> str | None:
    if same_value(field.kind, field.value, given, LOCALE):
        return None
    if given is MISSING:
        return "omitted"
    if is_absent(given):
        return "left_blank"
    if on_file.has(field.kind, given):
        return "should_be_null" if field.value is None else "wrong_value"
    return "misplaced" if on_file.has_anywhere(given, but=field.kind) else "fabricated"


def _fault_of_extra(key: str, given: object, on_file: _OnFile) -> str:
    """For a key that the form lacks. Copying the rest of the file invents nothing."""
    cannot_tell = _PRINTED_BUT_NOT_KEPT.fullmatch(key) or read_value("boolean", given, LOCALE) is not None
    return "not_on_the_form" if cannot_tell or is_absent(given) or on_file.has_anywhere(given) else "fabricated"
