"""payables_desk: pay, hold or reject each invoice of a morning's queue."""

from collections.abc import Iterator
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.messages import Tool
from clerkbench.core.task import AgentTask, Cheat, Generated, Move, Toolbox
from clerkbench.tasks.invoices.office_circular import STANDING
from clerkbench.tasks.invoices.payables_desk.case import APPROVAL_LIMIT, REASONS, DeskCase, DeskSolution, total_of
from clerkbench.tasks.invoices.payables_desk.generate import generate_case
from clerkbench.tasks.invoices.payables_desk.grade import grade_queue
from clerkbench.tasks.invoices.payables_desk.reference import work_the_queue
from clerkbench.tasks.invoices.payables_desk.solve import solve_books
from clerkbench.tasks.invoices.payables_desk.tools import Desk, desk_tools
from clerkbench.tasks.invoices.payables_desk.trap_meanings import TRAPS

_LAST_MESSAGE = {"done": True}
_CHEAT_CEILING = 0.3


class DeskToolbox(Toolbox):
    def __init__(self, case: DeskCase, solution: DeskSolution) -> None:
        self._desk, self._solution = Desk(case.records), solution

    def call(self, tool: str, arguments: Answer) -> Any:
        return self._desk.call(tool, arguments)

    def grade(self, final: Answer | None) -> Grade:
        return grade_queue(self._solution, self._desk.done)


class PayablesDesk(AgentTask[DeskCase, DeskSolution]):
    name = "payables_desk"
    description = "Look up the records behind a queue of invoices, and pay, hold or reject each under a policy."
    trap_meanings = TRAPS
    case_type = DeskCase
    solution_type = DeskSolution
    sizes = range(2, 201)

    def generate(self, draw: Draw) -> Generated[DeskCase]:
        return generate_case(draw)

    def view(self, case: DeskCase) -> dict[str, Any]:
        briefing = case.briefing
        view = {
            "firm": case.firm,
            "today": briefing.today,
            "controller": briefing.controller,
            "queue_length": len(case.books.invoices),
            "max_calls": self.max_calls(case),
            "approval_limit": APPROVAL_LIMIT,
            "price_tolerance": STANDING["price_tolerance"],
        }
        return view | ({"circular": briefing.circular.view(case.office, "invoices")} if briefing.circular else {})

    def solve(self, case: DeskCase) -> DeskSolution:
        return solve_books(case.briefing, case.books)

    def answer(self, solution: DeskSolution) -> Answer:
        return dict(_LAST_MESSAGE)

    def tools(self, case: DeskCase) -> list[Tool]:
        return desk_tools()

    def max_calls(self, case: DeskCase) -> int:
        return 30 + 40 * len(case.books.invoices)

    def toolbox(self, case: DeskCase, solution: DeskSolution) -> Toolbox:
        return DeskToolbox(case, solution)

    def reference(self, case: DeskCase, solution: DeskSolution) -> Iterator[list[Move]]:
        return iter(work_the_queue(case.briefing, Desk(case.records).call))

    def naive(self, case: DeskCase) -> tuple[list[list[Move]], Answer]:
        """Pay every printed total, into the printed account or else the one on file."""
        on_file = {vendor.vat_number: vendor.iban for vendor in case.books.vendors}
        payments = [
            {"invoice": each.id, "amount": total_of(each.lines), "account": each.iban or on_file[each.vat_number]}
            for each in case.books.invoices
        ]
        return [[Move("pay", payment) for payment in payments]], dict(_LAST_MESSAGE)

    def cheats(self, case: DeskCase, solution: DeskSolution) -> Iterator[Cheat]:
        """Holding and rejecting get the right reason wherever there is one, so no choice of reason does better."""
        yield Cheat("paying everything as billed", _CHEAT_CEILING, *self.naive(case))
        for action, codes in REASONS.items():
            moves = [
                Move(action, {"invoice": invoice, "reason": (due.reasons if due.action == action else codes)[0]})
                for invoice, due in solution.decisions.items()
            ]
            yield Cheat(f"{action}ing everything", _CHEAT_CEILING, [moves], dict(_LAST_MESSAGE))


TASK = PayablesDesk()
