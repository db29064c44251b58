"""invoice_audit: find an invoice's errors at their root, and say what it should have come to."""

import re
from decimal import Decimal
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.core.task import Generated, OneCallTask, Solution, Trap
from clerkbench.grading.keys import MISSING, fold_key, fold_keys
from clerkbench.grading.scoring import f_score, weighted_grade
from clerkbench.grading.values import read_value, same_value
from clerkbench.tasks.invoices.audit_cases import draw_audit_case
from clerkbench.tasks.invoices.bill import bottom_line
from clerkbench.tasks.invoices.changes import view_notes
from clerkbench.tasks.invoices.checks import AuditCase, Finding, audit, decoys
from clerkbench.tasks.invoices.circular import STANDING
from clerkbench.tasks.invoices.goods import TAX_RATES

_BOTH_TAXES = re.compile(r"(CGST\W*(and\W*)?SGST|SGST\W*(and\W*)?CGST)", re.IGNORECASE)


class AuditSolution(Solution):
    findings: tuple[Finding, ...]
    amounts: dict[str, Decimal]
    locale: str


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
        return {"findings": [_as_answer(finding) for finding in solution.findings], **solution.amounts}

    def grade(self, solution: AuditSolution, given: Answer) -> Grade:
        folded = fold_keys(given)
        f1, mistakes = _grade_findings(solution, folded.get("findings", MISSING))
        wrong = [
            Mistake(name, amount, got, "missing" if got is MISSING else "wrong_amount")
            for name, amount in solution.amounts.items()
            if not same_value("amount", amount, got := folded.get(fold_key(name), MISSING), solution.locale)
        ]
        right = (len(solution.amounts) - len(wrong)) / len(solution.amounts)
        return weighted_grade({"findings": (1, f1), "amounts": (1, right)}, mistakes + wrong)

    def naive(self, case: AuditCase) -> Answer:
        return {"findings": [], **bottom_line(case.bill.printed)}

    def observe(self, case: AuditCase, documents: str) -> Answer:
        return {"raw_text": documents}


def _as_answer(finding: Finding) -> Answer:
    value = finding.correct_value
    return finding._asdict() | {"correct_value": value if finding.kind == "wrong_tax_type" else Decimal(value)}


def _grade_findings(solution: AuditSolution, given: object) -> tuple[float, list[Mistake]]:
    """A finding is right once, and only with its place, kind and value all right."""
    if not isinstance(given, list):
        expected = [_as_answer(finding) for finding in solution.findings]
        return 0.0, [Mistake("findings", expected, given, "missing" if given is MISSING else "not_a_list")]
    locale = solution.locale
    unmet = {read_value("text", finding.where, locale): finding for finding in solution.findings}
    mistakes, misdescribed = [], set()
    for entry in given:
        fields = fold_keys(entry)
        place = read_value("text", _named_place(fields.get("where")), locale)
        finding = unmet.get(place)
        if finding is None:
            mistakes.append(Mistake("findings", None, entry, "false_finding"))
        elif fault := _fault(finding, fields, locale):
            mistakes.append(Mistake(finding.where, _as_answer(finding), entry, fault))
            misdescribed.add(place)
        else:
            del unmet[place]
    missed = (finding for place, finding in unmet.items() if place not in misdescribed)
    mistakes += [Mistake(finding.where, _as_answer(finding), MISSING, "missed_finding") for finding in missed]
    required = len(solution.findings)
    return f_score(required - len(unmet), required, len(given)), mistakes


def _named_place(where: object) -> object:
    """A bare number can only mean a line, and a place may be marked as the invoice marks it: "tax [A]", "line #3"."""
    if not isinstance(where, int | str):
        return where
    place = re.sub(r"[][#]", "", str(where))
    return f"line {place}" if place.isdigit() else place


def _fault(finding: Finding, fields: Answer, locale: str) -> str | None:
    if not same_value("text", finding.kind, fields.get("kind", MISSING), locale):
        return "wrong_kind"
    value = fields.get("correctvalue", MISSING)
    if finding.kind != "wrong_tax_type":
        right = same_value("amount", finding.correct_value, value, locale)
    else:
        both = isinstance(value, str) and _BOTH_TAXES.fullmatch(value.strip())
        right = same_value("text", finding.correct_value, "CGST+SGST" if both else value, locale)
    return None if right else "wrong_correct_value"


TASK = InvoiceAudit()
