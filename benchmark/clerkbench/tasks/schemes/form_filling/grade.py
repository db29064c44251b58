"""A form is scored on accuracy, format and completeness, less a penalty for each invented value."""

import re
from collections.abc import Hashable, Mapping
from functools import lru_cache

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.fields import GivenFields
from clerkbench.grading.keys import MISSING, fold_key, lookup
from clerkbench.grading.mistakes import MistakeKind
from clerkbench.grading.scoring import weighted_grade
from clerkbench.grading.values import ValueKind, is_absent, read_value
from clerkbench.tasks.schemes.facts import LOCALE
from clerkbench.tasks.schemes.form_filling.case import Filled, Form

_MOST_PENALTIES = 3
_WORDY = ("name", "state", "text")
_DIGIT = re.compile(r"(?<![_\d])\d")  # A choice such as class_9_10 is a word.
_PRINTED_BUT_NOT_KEPT = re.compile(r"age|citizenid|schemesheld|relative\w*")  # Folded keys that `Form.on_file` lacks.


def grade(solution: Form, given: Answer) -> Grade:
    entered, on_file = GivenFields(lookup(given, "form_data")), _OnFile(solution.on_file)
    expected = [(field.name, field.kind, field.value) for field in solution.fields]
    wrong = {mistake.where: mistake for mistake in entered.compare(expected, LOCALE)}
    accurate = well_formed = complete = 0
    mistakes = []
    for field in solution.fields:
        value = entered.get(field.name)
        fault = _fault(field, wrong[field.name], on_file) if field.name in wrong else None
        if fault in (None, MistakeKind.WRONG_VALUE):
            in_format = field.value is None or bool(re.fullmatch(field.pattern, str(value).strip(), re.IGNORECASE))
            accurate += fault is None
            well_formed += in_format
            complete += 1
            if fault is None and not in_format:
                fault = MistakeKind.WRONG_FORMAT
        if fault:
            mistakes.append(Mistake(field.name, field.written, value, fault))
    for name, value in entered.unasked(field.name for field in solution.fields).items():
        mistakes.append(Mistake(name, MISSING, value, _fault_of_extra(name, value, on_file)))
    size = len(solution.fields)
    shares = {
        "accuracy": (4, accurate / size),
        "format": (3, well_formed / size),
        "completeness": (2, complete / size),
    }
    earned = weighted_grade(shares, mistakes)
    penalty = min(_MOST_PENALTIES, sum(mistake.kind == MistakeKind.INVENTED for mistake in mistakes)) / 10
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


def _fault(field: Filled, mistake: Mistake, on_file: _OnFile) -> MistakeKind:
    """A value that is not right is judged by where in the file it occurs, if anywhere."""
    if mistake.kind in (MistakeKind.MISSING, MistakeKind.LEFT_BLANK):
        return MistakeKind(mistake.kind)
    if on_file.has(field.kind, mistake.got):
        return MistakeKind.MISPLACED if field.value is None else MistakeKind.WRONG_VALUE
    return MistakeKind.MISPLACED if on_file.has_anywhere(mistake.got, but=field.kind) else MistakeKind.INVENTED


def _fault_of_extra(name: str, given: object, on_file: _OnFile) -> MistakeKind:
    """For a key that the form lacks. Copying the rest of the file invents nothing."""
    cannot_tell = _PRINTED_BUT_NOT_KEPT.fullmatch(fold_key(name)) or read_value("boolean", given, LOCALE) is not None
    harmless = cannot_tell or is_absent(given) or on_file.has_anywhere(given)
    return MistakeKind.EXTRA if harmless else MistakeKind.INVENTED
