"""`register_recovery`: put each entry of a sale register back under its ration card."""

from collections.abc import Hashable
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.schemas import INTEGER
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks import india
from clerkbench.tasks.ration.register_recovery.case import CARD_DIGITS, STANDING_TARE_G, RegisterCase
from clerkbench.tasks.ration.register_recovery.generate import SIZES, TIER_SIZES, draw_register
from clerkbench.tasks.ration.register_recovery.grade import read_entry_number
from clerkbench.tasks.ration.register_recovery.solve import find_traps, register_puzzle
from clerkbench.tasks.ration.register_recovery.trap_meanings import TRAPS
from clerkbench.tasks.search.case import Assignment, Puzzle
from clerkbench.tasks.search.task import SearchTask


class RegisterRecovery(SearchTask[RegisterCase]):
    name = "register_recovery"
    description = "Rebuild the lost card column of a ration shop's sale register from the portal's totals."
    trap_meanings = TRAPS
    case_type = RegisterCase
    answer_key = "cards"
    item_schema = INTEGER
    sizes = SIZES
    tier_sizes = TIER_SIZES

    def draw_case(self, draw: Draw, size: int) -> Generated[RegisterCase]:
        return draw_register(draw, size)

    def view(self, case: RegisterCase) -> dict[str, Any]:
        spell = india.devanagari if case.language == "hi" else str
        return {**dict(case), "spell": spell, "standing_tare_g": STANDING_TARE_G, "card_digits": CARD_DIGITS}

    def puzzle(self, case: RegisterCase) -> Puzzle:
        return register_puzzle(case)

    def traps(self, case: RegisterCase, assignment: Assignment) -> list[Trap]:
        return find_traps(case)

    def at_face_value(self, case: RegisterCase) -> RegisterCase:
        return case.model_copy(update={"corrections": (), "circular": None})

    def read_item(self, given: object) -> Hashable:
        return read_entry_number(given)


TASK = RegisterRecovery()
