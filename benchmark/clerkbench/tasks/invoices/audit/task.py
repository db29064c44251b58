"""invoice_audit: find an invoice's errors at their root, and say what it should have come to."""

from typing import Any, get_args

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.papers import Papers, ScannedTask
from clerkbench.core.schemas import NUMBER, TEXT, Schema, choice_of, list_of, object_of
from clerkbench.core.task import Generated
from clerkbench.tasks.invoices.audit.bill import bottom_line
from clerkbench.tasks.invoices.audit.case import AuditCase, AuditSolution, FindingKind
from clerkbench.tasks.invoices.audit.generate import generate_case
from clerkbench.tasks.invoices.audit.grade import grade_audit
from clerkbench.tasks.invoices.audit.papers import MARKS, audit_papers
from clerkbench.tasks.invoices.audit.solve import solve_case
from clerkbench.tasks.invoices.audit.trap_meanings import TRAPS
from clerkbench.tasks.invoices.audit.view import view_case
from clerkbench.tasks.invoices.goods import TAX_RATES
from clerkbench.tasks.invoices.office_circular import STANDING


class InvoiceAudit(ScannedTask[AuditCase, AuditSolution]):
    name = "invoice_audit"
    description = "Find the root errors in an invoice's arithmetic, tax and match with its order, and correct its sums."
    trap_meanings = TRAPS
    case_type = AuditCase
    solution_type = AuditSolution
    marks = MARKS

    def generate(self, draw: Draw) -> Generated[AuditCase]:
        return generate_case(draw)

    def view(self, case: AuditCase) -> dict[str, Any]:
        return view_case(case)

    def papers(self, case: AuditCase, draw: Draw) -> Papers:
        return audit_papers(self, case, draw)

    def rules_view(self, case: AuditCase) -> dict[str, Any]:
        on_file = {"circular": case.circular, "enclosures": case.order}  # The rules ask only whether these are there.
        return {"standing": STANDING, "rates": TAX_RATES} | {name: True for name, paper in on_file.items() if paper}

    def solve(self, case: AuditCase) -> AuditSolution:
        return solve_case(case)

    def answer(self, solution: AuditSolution) -> Answer:
        return {"findings": [finding.as_answer() for finding in solution.findings], **solution.amounts}

    def schema(self, solution: AuditSolution) -> Schema:
        value = {"type": ["number", "string"]}
        finding = object_of({"where": TEXT, "kind": choice_of(get_args(FindingKind)), "correct_value": value})
        return object_of({"findings": list_of(finding), **dict.fromkeys(solution.amounts, NUMBER)})

    def grade(self, solution: AuditSolution, given: Answer) -> Grade:
        return grade_audit(solution, given)

    def naive(self, case: AuditCase) -> Answer:
        return {"findings": [], **bottom_line(case.bill.printed)}


TASK = InvoiceAudit()
