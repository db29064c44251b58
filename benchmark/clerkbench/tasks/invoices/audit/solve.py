"""The audit itself. Each figure is checked against the printed figures it comes from, so only root causes fail."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from clerkbench.core.task import Trap, UnsolvableError
from clerkbench.tasks.invoices.arithmetic import ZERO, Line
from clerkbench.tasks.invoices.audit.bill import Bill, Charges, line_place, tax_place
from clerkbench.tasks.invoices.audit.case import AuditCase, Finding, FindingKind
from clerkbench.tasks.invoices.audit.three_way import Match
from clerkbench.tasks.invoices.goods import regime_for


class Audit(NamedTuple):
    findings: list[Finding]
    figures: dict[str, Decimal]  # Those of the corrected invoice.


def audit(case: AuditCase) -> Audit:
    corrected, findings = _correct_charges(case)
    figures = corrected.work_out()
    findings += [Finding(place, arithmetic_kind(place), str(figures[place])) for place in _miscalculated(case.bill)]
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


def _correct_charges(case: AuditCase) -> tuple[Charges, list[Finding]]:
    """What the invoice should have stated, and where it did not."""
    bill, charges, rules = case.bill, case.bill.charges, case.rules()
    if not rules:
        return charges, []
    findings, lines = [], []
    for at, line in enumerate(charges.lines):
        faults = (
            _match_faults(line.goods, case.order.match(bill, line.goods), rules)
            if case.order
            else _discount_faults(line.goods, rules)
        )
        for kind, column, value in faults:
            findings.append(Finding(line_place(at), kind, str(value)))
            line = line._replace(goods=line.goods.model_copy(update={column: value}))
        lines.append(line)
    rates = {tax_class: rules[f"rate_{tax_class}"] for tax_class in charges.rates}
    wrong = (tax_class for tax_class in rates if rates[tax_class] != charges.rates[tax_class])
    findings += [Finding(tax_place(tax_class), "wrong_rate", str(rates[tax_class])) for tax_class in wrong]
    regime = regime_for(bill.office.style.country, bill.supplier.state, bill.place_of_supply)
    if regime != charges.regime:
        findings.append(Finding("tax type", "wrong_tax_type", regime))
    return charges.model_copy(update={"lines": tuple(lines), "rates": rates, "regime": regime}), findings


_Fault = tuple[FindingKind, str, Decimal]  # Its kind, the line's column, and that column's right value.


def volume_discount(line: Line, rules: Mapping[str, Decimal]) -> Decimal:
    return rules["volume_percent"] if abs(line.quantity) >= rules["volume_quantity"] else ZERO


def _discount_faults(line: Line, rules: Mapping[str, Decimal]) -> Iterator[_Fault]:
    if line.discount != (due := volume_discount(line, rules)):
        yield "wrong_discount", "discount", due


def _match_faults(line: Line, match: Match | None, rules: Mapping[str, Decimal]) -> Iterator[_Fault]:
    if match is None:
        yield "not_ordered", "quantity", ZERO
        return
    if line.quantity > match.open_quantity:
        duplicate = match.billed_before and not match.open_quantity
        yield "already_billed" if duplicate else "wrong_quantity", "quantity", match.open_quantity
    if abs(line.price - match.price) * 100 > match.price * rules["price_tolerance"]:
        yield "wrong_price", "price", match.price


def decoys(case: AuditCase, findings: list[Finding]) -> list[Trap]:
    """What might mislead an auditor without being a fault."""
    bill = case.bill
    traps = [
        Trap(kind) for kind, present in {"clean": not findings, "credit_note": bill.is_credit_note}.items() if present
    ]
    if case.circular:
        traps.append(case.circular.trap(bill.dated))
    for at, (line, _) in enumerate(bill.charges.lines):
        match = case.order.match(bill, line) if case.order else None
        if line.pack > 1:
            traps.append(Trap("pack_size", line_place(at)))
        if match and line.price != match.price and not any(each.where == line_place(at) for each in findings):
            traps.append(Trap("tolerated_price", line_place(at)))
    return traps
