"""Grading a reconciliation: 0.4 for the records, 0.4 for the stock figures, 0.2 for the ghosts."""

from collections import defaultdict
from collections.abc import Hashable

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.fields import Expected, GivenFields
from clerkbench.grading.mistakes import extra, misshapen, missing
from clerkbench.grading.scoring import f_score, weighted_grade
from clerkbench.grading.values import ValueKind, read_value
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

_Marked = tuple[float, list[Mistake]]


def grade_reconciliation(solution: Reconciliation, given: Answer) -> Grade:
    answer = GivenFields(given)
    records, record_mistakes = _mark_records(solution.records, answer.get("reconciled_records"))
    stock, stock_mistakes = _mark_stock(solution, answer)
    fraud, fraud_mistakes = _mark_fraud(solution.fraud_ids, answer.get("fraud_ids"))
    parts = {"records": (2, records), "stock": (2, stock), "fraud": (1, fraud)}
    return weighted_grade(parts, [*record_mistakes, *stock_mistakes, *fraud_mistakes])


def _number(aadhaar: object) -> Hashable | None:
    return read_value("account", aadhaar, _LOCALE)


def _mark_records(expected: tuple[ClaimRecord, ...], given: object) -> _Marked:
    """A right record earns one and an extra record costs one, so that hedging with two never pays."""
    if not isinstance(given, list):
        return 0.0, [misshapen("reconciled_records", "a list", given)]
    wanted: defaultdict[Hashable, list[ClaimRecord]] = defaultdict(list)
    for record in expected:
        wanted[_number(record.aadhaar_id)].append(record)
    offered: defaultdict[Hashable, list[GivenFields]] = defaultdict(list)
    for fields in map(GivenFields, given):
        offered[_number(fields.get("aadhaar_id"))].append(fields)

    right = repeats = left_out = 0
    mistakes: list[Mistake] = []
    for number, records in wanted.items():
        candidates = offered.pop(number, [])
        unmatched = [record for record in records if not _take_match(record, candidates)]
        right += len(records) - len(unmatched)
        left_out += max(len(unmatched) - len(candidates), 0)
        repeats += max(len(candidates) - len(unmatched), 0)
        mistakes += _explain(records[0].aadhaar_id, unmatched, candidates)
    strays = [fields for candidates in offered.values() for fields in candidates]
    mistakes += [extra("reconciled_records", fields.get("aadhaar_id")) for fields in strays]
    # A stray number in place of a missing record is one miscopied record, not two faults.
    surplus = repeats + max(len(strays) - left_out, 0)
    return max(right - surplus, 0) / len(expected), mistakes


def _expected(record: ClaimRecord) -> list[Expected]:
    return [(name, kind, getattr(record, name)) for name, kind in _FIELD_KINDS.items()]


def _take_match(record: ClaimRecord, candidates: list[GivenFields]) -> bool:
    expected = _expected(record)
    for index, fields in enumerate(candidates):
        if not fields.compare(expected, _LOCALE):
            del candidates[index]
            return True
    return False


def _explain(aadhaar: str, unmatched: list[ClaimRecord], candidates: list[GivenFields]) -> list[Mistake]:
    where = f"reconciled_records[{aadhaar}]"
    mistakes = []
    for record, fields in zip(unmatched, candidates, strict=False):
        mistakes += fields.compare(_expected(record), _LOCALE, f"{where}.")
    mistakes += [missing(where, record._asdict()) for record in unmatched[len(candidates) :]]
    mistakes += [extra(where, aadhaar) for _ in candidates[len(unmatched) :]]
    return mistakes


def _mark_stock(solution: Reconciliation, answer: GivenFields) -> _Marked:
    mistakes = answer.compare(((name, "amount", kg) for name, kg in solution.stock.items()), _LOCALE)
    possible = sum(_STOCK_WEIGHTS.values())
    return (possible - sum(_STOCK_WEIGHTS[mistake.where] for mistake in mistakes)) / possible, mistakes


def _mark_fraud(expected: tuple[str, ...], given: object) -> _Marked:
    if not isinstance(given, list):
        return 0.0, [misshapen("fraud_ids", "a list", given)]
    ghosts = {_number(aadhaar): aadhaar for aadhaar in expected}
    flagged = {_number(aadhaar): aadhaar for aadhaar in given}
    missed = [missing("fraud_ids", ghost) for key, ghost in ghosts.items() if key not in flagged]
    wronged = [extra("fraud_ids", aadhaar) for key, aadhaar in flagged.items() if key not in ghosts]
    return f_score(len(ghosts) - len(missed), len(ghosts), len(flagged)), [*missed, *wronged]
