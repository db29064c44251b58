"""Grading an extraction: the share of fields that are right, where a field that was not asked for is wrong."""

from collections.abc import Collection, Sequence
from statistics import fmean

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.fields import GivenFields
from clerkbench.grading.keys import fold_key
from clerkbench.grading.mistakes import extra
from clerkbench.grading.scoring import weighted_grade
from clerkbench.tasks.invoices.extraction.case import ExtractionSolution
from clerkbench.tasks.invoices.extraction.field_results import FieldResult, FieldVerdict, ListGrader, compare_field
from clerkbench.tasks.invoices.extraction.own import NOT_RECORDED, ItemList


def grade_extraction(solution: ExtractionSolution, given: Answer) -> Grade:
    """A list counts as one field, and earns the share of its cells that are right."""
    answer = GivenFields(given)
    graded = [field for field in solution.fields if field[2] != NOT_RECORDED]
    mistakes = [mistake for field in graded for mistake in compare_field(field, answer, solution.locale)]
    recorded = [items for items in solution.lists if items.rows is not None]
    lists = [ListGrader(items, solution).result(answer.get(items.name)) for items in recorded]
    return _add_up(solution, answer, len(graded) - len(mistakes), mistakes, lists)


def grade_results(solution: ExtractionSolution, given: Answer, results: Sequence[FieldResult]) -> Grade:
    """The same grade, for a caller that has the answer's `results_of` already."""
    values, lists = results[: len(solution.fields)], results[len(solution.fields) :]
    right = sum(value.verdict == FieldVerdict.RIGHT for value in values)
    mistakes = [mistake for value in values for mistake in value.mistakes]
    graded_lists = [items for items in lists if items.verdict != FieldVerdict.NOT_GRADED]
    return _add_up(solution, GivenFields(given), right, mistakes, graded_lists)


def _add_up(
    solution: ExtractionSolution, answer: GivenFields, right: int, mistakes: list[Mistake], lists: list[FieldResult]
) -> Grade:
    if not solution.ignores_unasked:
        asked = [*(name for name, _, _ in solution.fields), *(items.name for items in solution.lists)]
        mistakes += [extra(name, got) for name, got in answer.unasked(asked).items()]
    count = right + len(mistakes)
    parts = {"fields": (count, right / count)} if count else {}
    if lists:
        parts["line_items"] = (len(lists), fmean(map(_share_right, lists)))
        mistakes += [mistake for result in lists for mistake in result.mistakes]
    elif parts:
        parts["fields"] = (1, right / count)  # A weight of 1 keeps the score at exactly that share.
    return weighted_grade(parts, mistakes)


def _share_right(items: FieldResult) -> float:
    right = sum(cell.verdict == FieldVerdict.RIGHT for cell in items.cells)
    wrong = sum(cell.verdict not in (FieldVerdict.RIGHT, FieldVerdict.NOT_GRADED) for cell in items.cells)
    wrong = max(wrong, len(items.mistakes))  # A key that was not asked for has no cell.
    return right / (right + wrong) if wrong else 1.0


def with_only(solution: ExtractionSolution, names: Collection[str]) -> ExtractionSolution | None:
    """A solution that grades these fields alone, or None if it has a key for none. A list's column is LIST.COLUMN."""
    wanted = set(map(fold_key, names))
    fields = tuple(field for field in solution.fields if fold_key(field[0]) in wanted)
    lists = tuple(kept for items in solution.lists if (kept := _with_columns(items, wanted)).columns)
    if all(key == NOT_RECORDED for _, _, key in fields) and all(items.rows is None for items in lists):
        return None
    return solution.model_copy(update={"fields": fields, "lists": lists, "ignores_unasked": True})


def _with_columns(items: ItemList, wanted: set[str]) -> ItemList:
    if fold_key(items.name) in wanted:
        return items
    kept = [at for at, (column, _) in enumerate(items.columns) if fold_key(f"{items.name}.{column}") in wanted]
    rows = None if items.rows is None else tuple(tuple(row[at] for at in kept) for row in items.rows)
    return ItemList(name=items.name, columns=tuple(items.columns[at] for at in kept), rows=rows)
