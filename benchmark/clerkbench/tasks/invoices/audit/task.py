"""invoice_audit: find an invoice's errors at their root, and say what it should have come to."""

from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.task import Generated, OneCallTask, Trap
from clerkbench.tasks.invoices.audit.bill import bottom_line
from clerkbench.tasks.invoices.audit.case import AuditCase, AuditSolution
from clerkbench.tasks.invoices.audit.generate import draw_audit_case
from clerkbench.tasks.invoices.audit.grade import grade_audit
from clerkbench.tasks.invoices.audit.solve import audit, decoys
from clerkbench.tasks.invoices.changes import view_notes
from clerkbench.tasks.invoices.circular import STANDING
from clerkbench.tasks.invoices.goods import TAX_RATES


class InvoiceAudit(OneCallTask[AuditCase, AuditSolution]):
    name = "invoice_audit"
    description = "Find the root errors in an invoice's arithmetic, tax and match with its order, and correct its sums."
    case_type = AuditCase
    solution_type = AuditSolution

    def generate(self, draw: Draw) -> Generated[AuditCase]:
        return draw_audit_case(draw)

    def view(self, case: AuditCase) -> dict[str, Any]:
        view: dict[str, Any] = {"sheet": case.bill.sheet()}
        if case.circular:
            view |= {
                "circular": case.circular.view(case.bill.office, "invoices"),
                "standing": STANDING,
                "rates": TAX_RATES,
            }
        if case.order:
            view |= {
                "enclosures": case.order.sheets(case.bill),
                "changes": view_notes(case.order.office, case.order.notes),
            }
        return view

    def solve(self, case: AuditCase) -> AuditSolution:
        findings, figures = audit(case)
        traps = [*(Trap(finding.kind, finding.where) for finding in findings), *decoys(case, findings)]
        return AuditSolution(
            findings=tuple(findings),
            amounts=bottom_line(figures),
            locale=case.bill.office.style.locale,
            traps=tuple(sorted(traps)),
        )

    def answer(self, solution: AuditSolution) -> Answer:
        return {"findings": [finding.as_answer() for finding in solution.findings], **solution.amounts}

    def grade(self, solution: AuditSolution, given: Answer) -> Grade:
        return grade_audit(solution, given)

    def naive(self, case: AuditCase) -> Answer:
        return {"findings": [], **bottom_line(case.bill.printed)}

    def observe(self, case: AuditCase, documents: str) -> Answer:
        return {"raw_text": documents}


TASK = InvoiceAudit()
