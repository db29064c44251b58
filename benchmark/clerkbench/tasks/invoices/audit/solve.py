"""Solving an audit. Each figure is checked against the printed figures it comes from, so only root causes fail."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from clerkbench.core.task import Trap, UnsolvableError
from clerkbench.tasks.invoices.arithmetic import ZERO, GoodsLine
from clerkbench.tasks.invoices.audit.bill import Bill, Charges, bottom_line, line_place, tax_place
from clerkbench.tasks.invoices.audit.case import AuditCase, AuditFinding, AuditSolution, FindingKind
from clerkbench.tasks.invoices.goods import regime_for
from clerkbench.tasks.invoices.three_way import LineFault, match_faults


class Audit(NamedTuple):
    findings: list[AuditFinding]
    figures: dict[str, Decimal]  # Those of the corrected invoice.


def solve_case(case: AuditCase) -> AuditSolution:
    findings, figures = audit(case)
    traps = [*(Trap(finding.kind, finding.where) for finding in findings), *_decoys(case, findings)]
    return AuditSolution(
        findings=tuple(findings),
        amounts=bottom_line(figures),
        locale=case.bill.office.style.locale,
        traps=tuple(sorted(traps)),
    )


def audit(case: AuditCase) -> Audit:
    corrected, findings = _correct_charges(case)
    figures = corrected.work_out()
    findings += [
        AuditFinding(place, arithmetic_kind(place), str(figures[place])) for place in _miscalculated(case.bill)
    ]
    if len({finding.where for finding in findings}) < len(findings):
        raise UnsolvableError("One place has two faults.")
    return Audit(findings, figures)


def arithmetic_kind(place: str) -> FindingKind:
    kinds: dict[str, FindingKind] = {"line": "wrong_amount", "tax": "wrong_tax"}
    return kinds.get(place.split()[0], "wrong_sum")


def _miscalculated(bill: Bill) -> list[str]:
    places = []

    def carry_on_as_printed(place: str, worked: Decimal) -> Decimal:
        if place not in bill.printed:
            raise UnsolvableError(f"The invoice prints no figure for {place}.")
        if bill.printed[place] != worked:
            places.append(place)
        return bill.printed[place]

    bill.charges.work_out(carry_on_as_printed)
    return places


def _correct_charges(case: AuditCase) -> tuple[Charges, list[AuditFinding]]:
    """What the invoice should have stated, and where it did not."""
    bill, charges, rules = case.bill, case.bill.charges, case.rules()
    if not rules:
        return charges, []
    findings, lines = [], []
    for at, line in enumerate(charges.lines):
        faults = (
            match_faults(line.goods, case.match(line.goods), rules["price_tolerance"])
            if case.order
            else _discount_faults(line.goods, rules)
        )
        for kind, column, value in faults:
            findings.append(AuditFinding(line_place(at), kind, str(value)))
            line = line._replace(goods=line.goods.model_copy(update={column: value}))
        lines.append(line)
    rates = {tax_class: rules[f"rate_{tax_class}"] for tax_class in charges.rates}
    wrong = (tax_class for tax_class in rates if rates[tax_class] != charges.rates[tax_class])
    findings += [AuditFinding(tax_place(tax_class), "wrong_rate", str(rates[tax_class])) for tax_class in wrong]
    regime = regime_for(bill.office.style.country, bill.supplier.state, bill.place_of_supply)
    if regime != charges.regime:
        findings.append(AuditFinding("tax type", "wrong_tax_type", regime))
    return charges.model_copy(update={"lines": tuple(lines), "rates": rates, "regime": regime}), findings


def volume_discount(line: GoodsLine, rules: Mapping[str, Decimal]) -> Decimal:
    return rules["volume_percent"] if abs(line.quantity) >= rules["volume_quantity"] else ZERO


def _discount_faults(line: GoodsLine, rules: Mapping[str, Decimal]) -> Iterator[LineFault]:
    if line.discount != (due := volume_discount(line, rules)):
        yield LineFault("wrong_discount", "discount", due)


def _decoys(case: AuditCase, findings: list[AuditFinding]) -> list[Trap]:
    """What might mislead an auditor without being a fault."""
    bill = case.bill
    traps = []
    if not findings:
        traps.append(Trap("clean"))
    if bill.is_credit_note:
        traps.append(Trap("credit_note"))
    if case.circular:
        traps.append(case.circular.trap(bill.dated))
    for at, (line, _) in enumerate(bill.charges.lines):
        match = case.match(line)
        if line.pack > 1:
            traps.append(Trap("pack_size", line_place(at)))
        if match and line.price != match.price and not any(each.where == line_place(at) for each in findings):
            traps.append(Trap("tolerated_price", line_place(at)))
    return traps
