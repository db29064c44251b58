"""Grading an audit: half for its findings, half for its corrected amounts."""

import re

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.fields import GivenFields
from clerkbench.grading.mistakes import MistakeKind, extra, misshapen, missing
from clerkbench.grading.scoring import f_score, weighted_grade
from clerkbench.grading.values import read_value, same_value
from clerkbench.tasks.invoices.audit.case import AuditFinding, AuditSolution

_BOTH_TAXES = re.compile(r"(CGST\W*(and\W*)?SGST|SGST\W*(and\W*)?CGST)", re.IGNORECASE)


def grade_audit(solution: AuditSolution, given: Answer) -> Grade:
    answer = GivenFields(given)
    f1, mistakes = _grade_findings(solution, answer.get("findings"))
    wrong = answer.compare(((name, "amount", amount) for name, amount in solution.amounts.items()), solution.locale)
    right = (len(solution.amounts) - len(wrong)) / len(solution.amounts)
    return weighted_grade({"findings": (1, f1), "amounts": (1, right)}, mistakes + wrong)


def _grade_findings(solution: AuditSolution, given: object) -> tuple[float, list[Mistake]]:
    """A finding is right once, and only with its place, kind and value all right."""
    if not isinstance(given, list):
        expected = [finding.as_answer() for finding in solution.findings]
        return 0.0, [misshapen("findings", expected, given)]
    locale = solution.locale
    unmet = {read_value("text", finding.where, locale): finding for finding in solution.findings}
    mistakes, misdescribed = [], set()
    for entry in given:
        fields = GivenFields(entry)
        place = read_value("text", _named_place(fields.get("where")), locale)
        finding = unmet.get(place)
        if finding is None:
            mistakes.append(extra("findings", entry))
        elif fault := _fault(finding, fields, locale):
            mistakes.append(Mistake(finding.where, finding.as_answer(), entry, fault))
            misdescribed.add(place)
        else:
            del unmet[place]
    missed = (finding for place, finding in unmet.items() if place not in misdescribed)
    mistakes += [missing(finding.where, finding.as_answer()) for finding in missed]
    required = len(solution.findings)
    return f_score(required - len(unmet), required, len(given)), mistakes


def _named_place(where: object) -> object:
    """A bare number can only mean a line, and a place may be marked as the invoice marks it: "tax [A]", "line #3"."""
    if not isinstance(where, int | str):
        return where
    place = re.sub(r"[][#]", "", str(where))
    return f"line {place}" if place.isdigit() else place


def _fault(finding: AuditFinding, fields: GivenFields, locale: str) -> MistakeKind | None:
    if not same_value("text", finding.kind, fields.get("kind"), locale):
        return MistakeKind.WRONG_KIND
    value = fields.get("correct_value")
    if finding.kind != "wrong_tax_type":
        right = same_value("amount", finding.correct_value, value, locale)
    else:
        both = isinstance(value, str) and _BOTH_TAXES.fullmatch(value.strip())
        right = same_value("text", finding.correct_value, "CGST+SGST" if both else value, locale)
    return None if right else MistakeKind.WRONG_VALUE
