"""An answer field by field: what grading adds up, and what boards break down."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from clerkbench.core.episode import Answer, Mistake
from clerkbench.grading.fields import GivenFields
from clerkbench.grading.keys import MISSING
from clerkbench.grading.mistakes import extra, misshapen, missing
from clerkbench.grading.values import ValueKind, is_absent, meaning_of, same_value
from clerkbench.tasks.invoices.extraction.case import ExtractionSolution
from clerkbench.tasks.invoices.extraction.own import NOT_RECORDED, ItemList, Key, RightField, accepted, as_given

MAX_SURPLUS_ROWS = 1000  # Rows of an answer beyond this surplus are extra, whatever they hold.


class FieldVerdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    LEFT_BLANK = "left_blank"  # Also a key or a row that was left out.
    INVENTED = "invented"
    NOT_GRADED = "not_graded"


class FieldResult(NamedTuple):
    field: str  # total, line_items or line_items.amount.
    where: str  # The same, but a cell names its row in the key: line_items[2].amount, or [extra] for none.
    key: Any  # Canonical text, "A || B" or None; "?" if not graded. For a list, its rows as objects.
    given: Any  # As the model wrote it, or MISSING.
    verdict: FieldVerdict
    reading: Hashable  # Equal where two answers mean the same. The key has no part in it. None is blank.
    cells: tuple["FieldResult", ...] = ()  # A list's cells, row by row.
    mistakes: tuple[Mistake, ...] = ()


def results_of(solution: ExtractionSolution, given: Answer | None) -> list[FieldResult]:
    """One for each field that was asked for."""
    answer = GivenFields(given)
    return [
        *(_value_result(field, answer, solution.locale) for field in solution.fields),
        *(ListGrader(items, solution).result(answer.get(items.name)) for items in solution.lists),
    ]


def _value_result(field: RightField, answer: GivenFields, locale: str, within: str = "", row: str = "") -> FieldResult:
    name, kind, key = field
    given, shown = answer.get(name), _shown(key)
    mistakes = compare_field(field, answer, locale, row)
    verdict = _verdict(key != NOT_RECORDED, bool(mistakes), key is None, given is MISSING or is_absent(given))
    return FieldResult(within + name, row + name, shown, given, verdict, _reading(kind, given, locale), (), mistakes)


def compare_field(field: RightField, answer: GivenFields, locale: str, prefix: str = "") -> tuple[Mistake, ...]:
    name, kind, key = field
    if not isinstance(key, tuple):
        return tuple(answer.compare([(name, kind, key)], locale, prefix))
    if not key or any(same_value(kind, value, answer.get(name), locale) for value in key):
        return ()
    [mistake] = answer.compare([(name, kind, key[0])], locale, prefix)
    return (mistake._replace(expected=_shown(key)),)


def _verdict(graded: bool, mistaken: bool, key_is_blank: bool, given_is_blank: bool) -> FieldVerdict:
    if not graded:
        return FieldVerdict.NOT_GRADED
    if not mistaken:
        return FieldVerdict.RIGHT
    if given_is_blank:
        return FieldVerdict.LEFT_BLANK
    return FieldVerdict.INVENTED if key_is_blank else FieldVerdict.WRONG


def _shown(key: Key) -> str | None:
    if not isinstance(key, tuple):
        return key
    return " || ".join(value or "null" for value in key) or "?"


def _reading(kind: ValueKind, given: object, locale: str) -> Hashable:
    if given is MISSING or is_absent(given):
        return None
    value = meaning_of(kind, given, locale)
    return ("unreadable", repr(given)) if value is None else value


class ListGrader:
    """Rows are paired one to one, in any order, so that as many cells as can be are right."""

    def __init__(self, items: ItemList, solution: ExtractionSolution) -> None:
        self.items, self.locale, self.ignores_unasked = items, solution.locale, solution.ignores_unasked
        self.rows = [items.fields_of(row) for row in items.rows or ()]

    def result(self, given: object) -> FieldResult:
        name, given_rows = self.items.name, given if isinstance(given, list) else []
        readings = [self._row_reading(row) for row in given_rows]
        is_list = isinstance(given, list) or is_absent(given)
        reading = frozenset(Counter(readings).items()) if is_list or given is MISSING else ("unreadable", repr(given))
        if self.items.rows is None:
            return FieldResult(name, name, "?", given, FieldVerdict.NOT_GRADED, reading or None)
        key = [{column: _shown(value) for column, _, value in row} for row in self.rows]
        partners = self._partners(readings[: len(self.rows) + MAX_SURPLUS_ROWS])
        cells: list[FieldResult] = []
        mistakes: list[Mistake] = []
        for at, row in enumerate(self.rows):
            where = f"{name}[{at + 1}]"
            answer = GivenFields(given_rows[partners[at]] if at in partners else None)
            results = [_value_result(field, answer, self.locale, f"{name}.", f"{where}.") for field in row]
            cells += results
            if at not in partners:
                mistakes.append(missing(where, key[at]))
                continue
            mistakes += [mistake for result in results for mistake in result.mistakes]
            if not self.ignores_unasked:
                mistakes += [extra(f"{where}.{column}", got) for column, got in answer.unasked(key[at]).items()]
        for at in sorted(set(range(len(given_rows))) - set(partners.values())):
            mistakes.append(extra(f"{name}[extra]", given_rows[at]))
            cells += self._extra_cells(given_rows[at], readings[at])
        if not is_list:
            mistakes = [misshapen(name, key, given)]
        verdict = _verdict(True, bool(mistakes), not key, not reading)
        return FieldResult(name, name, key, given, verdict, reading or None, tuple(cells), tuple(mistakes))

    def _row_reading(self, row: object) -> tuple[Hashable, ...]:
        answer = GivenFields(row)
        return tuple(_reading(kind, answer.get(column), self.locale) for column, kind in self.items.columns)

    def _extra_cells(self, row: object, readings: Sequence[Hashable]) -> list[FieldResult]:
        name, answer = self.items.name, GivenFields(row)
        return [
            FieldResult(
                f"{name}.{column}", f"{name}[extra].{column}", None, answer.get(column), FieldVerdict.INVENTED, read
            )
            for (column, _), read in zip(self.items.columns, readings, strict=True)
        ]

    def _partners(self, readings: Sequence[tuple[Hashable, ...]]) -> dict[int, int]:
        """From a row of the key to its row of the answer. Rows that share no value are no pair."""
        if not self.rows or not readings:
            return {}
        import numpy as np
        from scipy.optimize import linear_sum_assignment

        right = np.zeros((len(self.rows), len(readings)), dtype=np.int16)
        related = np.zeros(right.shape, dtype=bool)
        for column, (_, kind) in enumerate(self.items.columns):
            holders = defaultdict(list)
            for at, reading in enumerate(readings):
                holders[reading[column]].append(at)
            for at, row in enumerate(self.rows):
                for wanted in {self._key_reading(kind, value) for value in accepted(row[column][2])}:
                    right[at, holders[wanted]] += 1
                    related[at, holders[wanted]] |= wanted is not None
        # A row with a single value, or none, has nothing else to be known by.
        related[[sum(bool(key) for _, _, key in row) <= 1 for row in self.rows]] = True
        pairs = zip(*linear_sum_assignment((right + 1) * related, maximize=True), strict=True)
        return {int(row): int(partner) for row, partner in pairs if related[row, partner]}

    def _key_reading(self, kind: ValueKind, value: str | None) -> Hashable:
        return _reading(kind, as_given(kind, value), self.locale)
