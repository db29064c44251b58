"""ration_reconciliation: what each of a day's claims was due, which were ghosts, and what is left in stock."""

from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.papers import Papers, ScannedTask
from clerkbench.core.schemas import BOOLEAN, INTEGER, NUMBER, TEXT, Schema, choice_of, list_of, object_of
from clerkbench.core.task import Generated
from clerkbench.tasks.ration.reconciliation.case import (
    STANDING_SCALE,
    Claim,
    Correction,
    Notice,
    Reconciliation,
    Remark,
    ShopDay,
    Withdrawal,
)
from clerkbench.tasks.ration.reconciliation.generate import generate_day
from clerkbench.tasks.ration.reconciliation.grade import grade_reconciliation
from clerkbench.tasks.ration.reconciliation.papers import shop_papers
from clerkbench.tasks.ration.reconciliation.solve import reconcile
from clerkbench.tasks.ration.reconciliation.trap_meanings import TRAPS
from clerkbench.tasks.ration.reconciliation.view import view_day


class RationReconciliation(ScannedTask[ShopDay, Reconciliation]):
    name = "ration_reconciliation"
    description = "Reconcile a ration shop's day of wheat: what each claim was due, the ghosts, and the closing stock."
    trap_meanings = TRAPS
    case_type = ShopDay
    solution_type = Reconciliation
    marks = ("corrected", "cancelled_row", "void_copy", "ditto", "ticked_box", "show_through")

    def generate(self, draw: Draw) -> Generated[ShopDay]:
        return generate_day(draw)

    def view(self, case: ShopDay) -> dict[str, Any]:
        return view_day(case)

    def papers(self, case: ShopDay, draw: Draw) -> Papers:
        papers, marks, misread = shop_papers(case, draw)
        return Papers(papers, marks, self.answer(reconcile(misread)) if marks else None)

    def rules_view(self, case: ShopDay) -> dict[str, Any]:
        return {"difficulty": case.difficulty, "standing": STANDING_SCALE}

    def solve(self, case: ShopDay) -> Reconciliation:
        return reconcile(case)

    def answer(self, solution: Reconciliation) -> Answer:
        records = [record._asdict() for record in solution.records]
        return {"reconciled_records": records, **solution.stock, "fraud_ids": list(solution.fraud_ids)}

    def schema(self, solution: Reconciliation) -> Schema:
        record = {
            "aadhaar_id": TEXT,
            "category": choice_of(["AAY", "PHH"]),
            "members": INTEGER,
            "wheat_kg": NUMBER,
            "auth_method": choice_of(["fingerprint", "iris", "otp", "manual"]),
            "is_ghost": BOOLEAN,
            "is_duplicate": BOOLEAN,
        }
        stock = dict.fromkeys(solution.stock, NUMBER)
        return object_of({"reconciled_records": list_of(object_of(record)), **stock, "fraud_ids": list_of(TEXT)})

    def grade(self, solution: Reconciliation, given: Answer) -> Grade:
        return grade_reconciliation(solution, given)

    def naive(self, case: ShopDay) -> Answer:
        """Takes each claim at its word, as if from another shop, and skips the circular and all second thoughts."""
        log = list(case.log)
        for index, entry in enumerate(log):
            if isinstance(entry, Claim):
                log[index] = entry.model_copy(update={"home_shop": case.shop.number})
            elif isinstance(entry, Correction | Withdrawal | Notice):
                log[index] = Remark(minute=entry.minute, topic=0)  # Keeps the other entries' numbers.
        return self.answer(reconcile(case.model_copy(update={"circular": None, "roll": (), "log": tuple(log)})))


TASK = RationReconciliation()
