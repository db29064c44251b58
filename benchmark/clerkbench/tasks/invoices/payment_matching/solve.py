"""A case as a puzzle for the search, and the traps that its one assignment shows."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from decimal import Decimal
from fnmatch import fnmatchcase

from clerkbench.core.task import Trap
from clerkbench.tasks.circulars import in_force
from clerkbench.tasks.invoices.payment_matching.case import (
    SERIAL_DIGITS,
    STANDING_ALLOWANCES,
    Allowances,
    OpenItem,
    Payment,
    PaymentCase,
)
from clerkbench.tasks.search.case import Assignment, Group, Puzzle


def puzzle_of(case: PaymentCase) -> Puzzle:
    groups = [_group(case, payment) for payment in case.payments]
    return Puzzle([payment.id for payment in case.payments], groups, [item.number for item in case.items])


def find_traps(case: PaymentCase, assignment: Assignment) -> list[Trap]:
    found, settled = [], []
    for payment, places in zip(case.payments, assignment, strict=True):
        allowances, items = _allowances(case, payment), [case.items[place] for place in places]
        found += [Trap(kind, payment.id) for kind in _payment_traps(payment, allowances)]
        found += [Trap(kind, item.number) for item in items if (kind := _item_trap(item, payment, allowances))]
        settled += items
    found += [Trap(_unsettled_trap(item, settled), item.number) for item in case.items if item not in settled]
    return found


def face_value_case(case: PaymentCase) -> PaymentCase:
    """The case for a reader who heeds no dispute and no circular."""
    items = tuple(item.model_copy(update={"disputed": False}) for item in case.items)
    return case.model_copy(update={"items": items, "circular": None})


def _group(case: PaymentCase, payment: Payment) -> Group:
    allowances = _allowances(case, payment)
    payable = {
        place: item for place, item in enumerate(case.items) if item.issued <= payment.paid and not item.disputed
    }
    return Group(
        total=int(100 * (payment.amount + (allowances.bank_charge if payment.charged else 0))),
        counts=range(case.fewest, case.most + 1),
        values={place: int(100 * _due(item, payment, allowances)) for place, item in payable.items()},
        clues=[
            tuple(place for place, item in payable.items() if fnmatchcase(item.number, f"*{text[-SERIAL_DIGITS:]}"))
            for text in payment.references
        ],
    )


def _allowances(case: PaymentCase, payment: Payment) -> Allowances:
    return case.circular.allowances if in_force(case.circular, payment.paid) else STANDING_ALLOWANCES


def _due(item: OpenItem, payment: Payment, allowances: Allowances) -> Decimal:
    if item.terms is None:
        return item.amount
    return item.terms.payable(item.amount, item.issued, payment.paid - timedelta(allowances.grace_days))


def _payment_traps(payment: Payment, allowances: Allowances) -> Iterator[str]:
    if payment.charged:
        yield "bank_charge" if allowances.bank_charge == STANDING_ALLOWANCES.bank_charge else "circular_charge"
    if any("?" in text for text in payment.references):
        yield "garbled_reference"
    if payment.order:
        yield "order_number"


def _item_trap(item: OpenItem, payment: Payment, allowances: Allowances) -> str | None:
    if item.terms is None:
        return "credit_note"
    if not item.terms.discount_percent:
        return None
    days_late = (payment.paid - item.terms.discount_deadline(item.issued)).days
    if days_late > allowances.grace_days:
        return "discount_lapsed"
    if days_late > STANDING_ALLOWANCES.grace_days:
        return "circular_grace"
    return "discount_in_grace" if days_late > 0 else "discount_taken"


def _unsettled_trap(item: OpenItem, settled: Sequence[OpenItem]) -> str:
    if item.disputed:
        return "disputed_twin"
    return "later_twin" if any(item.amount == other.amount for other in settled) else "left_open"
