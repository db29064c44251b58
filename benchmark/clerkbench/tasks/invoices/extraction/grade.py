"""Grading an extraction: the share of fields that are right, where a field that was not asked for is wrong."""

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.keys import MISSING, fold_key, fold_keys
from clerkbench.grading.scoring import weighted_grade
from clerkbench.grading.values import is_absent, same_value
from clerkbench.tasks.invoices.extraction.case import ExtractionSolution


def grade_extraction(solution: ExtractionSolution, given: Answer) -> Grade:
    unasked = dict(fold_keys(given))
    mistakes = []
    for name, kind, expected in solution.fields:
        got = unasked.pop(fold_key(name), MISSING)
        if not same_value(kind, expected, got, solution.locale):
            mistakes.append(Mistake(name, expected, got, _fault(expected, got)))
    right = len(solution.fields) - len(mistakes)
    mistakes += [Mistake(name, MISSING, got, "unasked_field") for name, got in unasked.items()]
    return weighted_grade({"fields": (1, right / (right + len(mistakes)))}, mistakes)


def _fault(expected: str | None, got: object) -> str:
    if got is MISSING:
        return "missing"
    if expected is None:
        return "invented"
    return "left_blank" if is_absent(got) else "wrong_value"
