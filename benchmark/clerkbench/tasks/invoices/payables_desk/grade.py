"""Grading the queue's end state."""

from collections.abc import Mapping

from clerkbench.core.episode import Grade, Mistake
from clerkbench.grading.mistakes import MistakeKind, missing
from clerkbench.tasks.invoices.arithmetic import ZERO
from clerkbench.tasks.invoices.payables_desk.case import DeskSolution, Disposition


def grade_queue(solution: DeskSolution, done: Mapping[str, Disposition]) -> Grade:
    mistakes = []
    wrong_payments, wrongly_paid = 0, ZERO
    for invoice, due in solution.decisions.items():
        if invoice not in done:
            mistakes.append(missing(invoice, str(due)))
        elif kind := _mistake(due, given := done[invoice]):
            mistakes.append(Mistake(invoice, str(due), str(given), kind))
            if given.action == "pay":
                wrong_payments += 1
                # What reached the right account is lost only so far as it was too much.
                wrongly_paid += max(ZERO, given.amount - due.amount) if given.iban == due.iban else given.amount
    count = len(solution.decisions)
    right = count - len(mistakes)
    return Grade(
        max(0, right - wrong_payments) / count,
        {"invoices": right / count},
        tuple(mistakes),
        figures={"wrong_payments": wrong_payments, "wrongly_paid": float(wrongly_paid)},
    )


def _mistake(due: Disposition, given: Disposition) -> MistakeKind | None:
    if given.action != due.action:
        return MistakeKind.NOT_DUE if given.action == "pay" else MistakeKind.WRONG_ACTION
    if given.action != "pay":
        return None if given.reasons[0] in due.reasons else MistakeKind.WRONG_REASON
    if given.iban != due.iban:
        return MistakeKind.WRONG_ACCOUNT
    return None if given.amount == due.amount else MistakeKind.WRONG_AMOUNT
