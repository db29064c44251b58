"""Grading a reconciliation: 0.4 for the records, 0.4 for the stock figures, 0.2 for the ghosts."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.keys import MISSING, fold_key, fold_keys
from clerkbench.grading.scoring import f_score, weighted_grade
from clerkbench.grading.values import ValueKind, read_value, same_value
from clerkbench.tasks.ration.reconciliation.case import ClaimRecord, Reconciliation

_LOCALE = "en_IN"
# The two figures that must be worked out carry nine tenths, so that copying the others earns little.
_STOCK_WEIGHTS = {"stock_opening_kg": 1, "stock_closing_kg": 9, "total_distributed_kg": 9, "spoilage_kg": 1}
_FIELD_KINDS: dict[str, ValueKind] = {
    "category": "text",
    "members": "amount",
    "wheat_kg": "amount",
    "auth_method": "text",
    "is_ghost": "boolean",
    "is_duplicate": "boolean",
}
_FIELDS = [(name, fold_key(name), kind) for name, kind in _FIELD_KINDS.items()]
_AADHAAR = fold_key("aadhaar_id")

_Marked = tuple[float, list[Mistake]]
_Fields = dict[str, Any]  # A submitted record, with folded keys.


def grade_reconciliation(solution: Reconciliation, given: Answer) -> Grade:
    answer = fold_keys(given)
    records, record_mistakes = _mark_records(solution.records, answer.get(fold_key("reconciled_records"), MISSING))
    stock, stock_mistakes = _mark_stock(solution, answer)
    fraud, fraud_mistakes = _mark_fraud(solution.fraud_ids, answer.get(fold_key("fraud_ids"), MISSING))
    parts = {"records": (2, records), "stock": (2, stock), "fraud": (1, fraud)}
    return weighted_grade(parts, [*record_mistakes, *stock_mistakes, *fraud_mistakes])


def _number(aadhaar: object) -> Hashable | None:
    return read_value("account", aadhaar, _LOCALE)


def _not_a_list(where: str, given: object) -> _Marked:
    return 0.0, [Mistake(where, "a list", given, "missing" if given is MISSING else "wrong_type")]


def _mark_records(expected: tuple[ClaimRecord, ...], given: object) -> _Marked:
    """A right record earns one and an extra record costs one, so that hedging with two never pays."""
    if not isinstance(given, list):
        return _not_a_list("reconciled_records", given)
    wanted: defaultdict[Hashable, list[ClaimRecord]] = defaultdict(list)
    for record in expected:
        wanted[_number(record.aadhaar_id)].append(record)
    offered: defaultdict[Hashable, list[_Fields]] = defaultdict(list)
    for fields in map(fold_keys, given):
        offered[_number(fields.get(_AADHAAR))].append(fields)

    right = repeats = missing = 0
    mistakes: list[Mistake] = []
    for number, records in wanted.items():
        candidates = offered.pop(number, [])
        unmatched = [record for record in records if not _take_match(record, candidates)]
        right += len(records) - len(unmatched)
        missing += max(len(unmatched) - len(candidates), 0)
        repeats += max(len(candidates) - len(unmatched), 0)
        mistakes += _explain(records[0].aadhaar_id, unmatched, candidates)
    strays = [fields for candidates in offered.values() for fields in candidates]
    mistakes += [Mistake("reconciled_records", None, fields.get(_AADHAAR, MISSING), "extra") for fields in strays]
    # A stray number in place of a missing record is one miscopied record, not two faults.
    extra = repeats + max(len(strays) - missing, 0)
    return max(right - extra, 0) / len(expected), mistakes


def _take_match(record: ClaimRecord, candidates: list[_Fields]) -> bool:
    for index, fields in enumerate(candidates):
        if all(
            same_value(kind, getattr(record, name), fields.get(key, MISSING), _LOCALE) for name, key, kind in _FIELDS
        ):
            del candidates[index]
            return True
    return False


def _explain(aadhaar: str, unmatched: list[ClaimRecord], candidates: list[_Fields]) -> list[Mistake]:
    where = f"reconciled_records[{aadhaar}]"
    return [
        *(
            Mistake(f"{where}.{name}", getattr(record, name), got, "missing" if got is MISSING else "wrong")
            for record, fields in zip(unmatched, candidates, strict=False)
            for name, key, kind in _FIELDS
            if not same_value(kind, getattr(record, name), got := fields.get(key, MISSING), _LOCALE)
        ),
        *(Mistake(where, record._asdict(), MISSING, "missing") for record in unmatched[len(candidates) :]),
        *(Mistake(where, None, aadhaar, "extra") for _ in candidates[len(unmatched) :]),
    ]


def _mark_stock(solution: Reconciliation, answer: _Fields) -> _Marked:
    mistakes = [
        Mistake(name, expected, got, "missing" if got is MISSING else "wrong")
        for name, expected in solution.stock.items()
        if not same_value("amount", expected, got := answer.get(fold_key(name), MISSING), _LOCALE)
    ]
    possible = sum(_STOCK_WEIGHTS.values())
    return (possible - sum(_STOCK_WEIGHTS[mistake.where] for mistake in mistakes)) / possible, mistakes


def _mark_fraud(expected: tuple[str, ...], given: object) -> _Marked:
    if not isinstance(given, list):
        return _not_a_list("fraud_ids", given)
    ghosts = {_number(aadhaar): aadhaar for aadhaar in expected}
    flagged = {_number(aadhaar): aadhaar for aadhaar in given}
    missed = [Mistake("fraud_ids", ghost, MISSING, "missing") for key, ghost in ghosts.items() if key not in flagged]
    wronged = [Mistake("fraud_ids", None, aadhaar, "extra") for key, aadhaar in flagged.items() if key not in ghosts]
    return f_score(len(ghosts) - len(missed), len(ghosts), len(flagged)), [*missed, *wronged]
