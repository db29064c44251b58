"""`payment_matching`: say which invoices and credit notes each lump payment settles."""

from collections.abc import Hashable
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks.invoices.payment_matching.case import STANDING_ALLOWANCES, PaymentCase
from clerkbench.tasks.invoices.payment_matching.generate import SIZES, TIER_SIZES, draw_account
from clerkbench.tasks.invoices.payment_matching.grade import read_document_number
from clerkbench.tasks.invoices.payment_matching.solve import face_value_case, find_traps, puzzle_of
from clerkbench.tasks.invoices.payment_matching.trap_meanings import TRAPS
from clerkbench.tasks.search.case import Assignment, Puzzle
from clerkbench.tasks.search.task import SearchTask


class PaymentMatching(SearchTask[PaymentCase]):
    name = "payment_matching"
    description = "Work out which open invoices and credit notes each lump bank payment settles."
    trap_meanings = TRAPS
    case_type = PaymentCase
    answer_key = "payments"
    sizes = SIZES
    tier_sizes = TIER_SIZES

    def draw_case(self, draw: Draw, size: int) -> Generated[PaymentCase]:
        return draw_account(draw, size)

    def view(self, case: PaymentCase) -> dict[str, Any]:
        return {**dict(case), "standing": STANDING_ALLOWANCES}

    def puzzle(self, case: PaymentCase) -> Puzzle:
        return puzzle_of(case)

    def traps(self, case: PaymentCase, assignment: Assignment) -> list[Trap]:
        return find_traps(case, assignment)

    def at_face_value(self, case: PaymentCase) -> PaymentCase:
        return face_value_case(case)

    def read_item(self, given: object) -> Hashable:
        return read_document_number(given)


TASK = PaymentMatching()
