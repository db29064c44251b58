"""Grading an extraction: the share of fields that are right, where a field that was not asked for is wrong."""

from clerkbench.core.episode import Answer, Grade
from clerkbench.grading.fields import GivenFields
from clerkbench.grading.mistakes import extra
from clerkbench.grading.scoring import weighted_grade
from clerkbench.tasks.invoices.extraction.case import ExtractionSolution


def grade_extraction(solution: ExtractionSolution, given: Answer) -> Grade:
    answer = GivenFields(given)
    mistakes = answer.compare(solution.fields, solution.locale)
    right = len(solution.fields) - len(mistakes)
    mistakes += [extra(name, got) for name, got in answer.unasked(name for name, _, _ in solution.fields).items()]
    return weighted_grade({"fields": (1, right / (right + len(mistakes)))}, mistakes)
