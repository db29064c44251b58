"""Drawing invoices to audit. The supplier slips in chosen places and works on faultlessly from each slip."""

import re
from collections.abc import Collection
from decimal import Decimal
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks.invoices.arithmetic import ZERO, GoodsLine, add_up, percent_of, to_cents
from clerkbench.tasks.invoices.audit.bill import Bill, BilledLine, Charges, TaxClass, line_place, tax_place
from clerkbench.tasks.invoices.audit.case import AuditCase
from clerkbench.tasks.invoices.audit.generate_order import MATCH_FAULTS, OrderHistory
from clerkbench.tasks.invoices.audit.solve import arithmetic_kind, audit, volume_discount
from clerkbench.tasks.invoices.goods import TAX_RATES, draw_adjustments, draw_day, draw_lines, draw_serials, regime_for
from clerkbench.tasks.invoices.office import draw_office
from clerkbench.tasks.invoices.office_circular import STANDING, OfficeCircular, draw_circular, office_circular_trap
from clerkbench.tasks.invoices.parties import draw_firms
from clerkbench.tasks.invoices.terms import draw_terms
from clerkbench.tasks.invoices.three_way import OrderFile

LEAST_ERROR = 1  # In whole currency units, which no way of rounding can explain.
_CLASSES: tuple[TaxClass, ...] = ("A", "B")


def generate_case(draw: Draw) -> Generated[AuditCase]:
    clean = _is_clean(draw)
    while True:
        builder = _CaseBuilder(draw)
        if draw.difficulty == "easy":
            builder.easy(clean)
        elif draw.difficulty == "medium":
            builder.medium(clean)
        else:
            builder.hard(clean)
        case = builder.finish()
        if _errors_stand_out(case):
            return Generated(case, [Trap("clean"), *builder.planted] if clean else builder.planted)


def _is_clean(draw: Draw) -> bool:
    """Exactly one of each five numbered keys, so that every split has the same share; which one can't be told."""
    numbered = re.fullmatch(r"(.*?)([0-9]{1,18})", draw.key)
    if not numbered:
        return draw.rng.randrange(5) == 0
    block, position = divmod(int(numbered[2]), 5)
    return draw.stream(draw.task, draw.difficulty, "clean", numbered[1], str(block)).randrange(5) == position


def _errors_stand_out(case: AuditCase) -> bool:
    """False where an error is tiny, or two happen to cancel."""
    findings, right = audit(case)
    places = (finding.where for finding in findings if finding.where in right)
    return all(abs(case.bill.printed[place] - right[place]) >= LEAST_ERROR for place in places)


class _CaseBuilder:
    """One try at a case: a tier's method chooses the goods and the faults, and `finish` writes the invoice."""

    def __init__(self, draw: Draw) -> None:
        self.draw, self.rng = draw, draw.rng
        rng = self.rng
        self.office = draw_office(draw, "invoice")
        self.style, self.dated = self.office.style, draw_day(rng)
        self.supplier, self.customer, site = draw_firms(rng, self.style.country, 3, one_town=rng.randrange(5) < 2)
        ships_elsewhere = draw.difficulty != "easy" and rng.randrange(4) == 0
        place = rng.choice((site, self.supplier)) if ships_elsewhere else self.customer
        self.place_of_supply = place.state if self.style.country == "IN" else ""
        self.regime = regime_for(self.style.country, self.supplier.state, self.place_of_supply)
        self.earlier_number, self.number = draw_serials(rng, rng.choice(("INV", "SI", "TX")), self.dated, 2)
        self.order_numbers = rng.sample(draw_serials(rng, "PO", self.dated, 2), 2)
        self.lines: list[GoodsLine] = []
        self.rates: dict[TaxClass, Decimal] = {}
        self.other_rates: dict[TaxClass, Decimal] = {}  # What a supplier who misreads the circular would charge.
        self.circular: OfficeCircular | None = None
        self.order: OrderFile | None = None
        self.slips: list[str] = []  # The kinds of figure to miscalculate, such as "line" or "total".
        self.planted: list[Trap] = []

    def easy(self, clean: bool) -> None:
        self.lines = draw_lines(self.rng, self.style, self.rng.randint(2, 6), most=12)
        self.rates = {"": self.lines[0].rate}
        self.slips = [] if clean else self.rng.choices(("line", "net", "tax", "total"), (7, 4, 3, 6))

    def medium(self, clean: bool) -> None:
        rng = self.rng
        changed = {"volume_quantity": rng.choice((25, 30, 50)), "volume_percent": rng.choice((3, 4, 8, 10))}
        figure = rng.choice(list(changed))
        rules, other_rules = self._issue_circular({figure: changed[figure]})
        excise = self.style.country != "IN" and rng.randrange(3) == 0
        lines = draw_lines(rng, self.style, rng.randint(5, 9), most=60, mixed=True, excise=excise)
        self.lines = [line.model_copy(update={"discount": volume_discount(line, rules)}) for line in lines]
        if rng.randrange(10) == 0:
            self.lines = [line.returned() for line in self.lines]
            self.number = draw_serials(rng, "CN", self.dated)[0]
            self.planted.append(Trap("credit_note"))
        if clean:
            return
        faults = ["line", "line", "discount", "discount", "rate", "rate", "net", "taxable", "tax", "total"]
        if self.style.country == "IN":
            faults += ["type"] * 4
        if excise:
            faults += ["excise"] * 2
        faults.append("amount")
        for fault in dict.fromkeys(rng.sample(faults, rng.choice((1, 2, 2, 3, 3)))):
            if fault == "discount":
                self._misapply_discount(other_rules)
            else:
                self._plant(fault)

    def hard(self, clean: bool) -> None:
        rng = self.rng
        rules, other_rules = self._issue_circular({"price_tolerance": rng.choice((1, 3, 4, 5))})
        history = OrderHistory(rng, self.dated, (rules["price_tolerance"], other_rules["price_tolerance"]))
        lines = draw_lines(rng, self.style, rng.randint(8, 11), mixed=True)
        # The first line is sound and eventful, so that no paper of the file is ever empty.
        twists = ["", *rng.sample(("tolerated_price", "tolerated_price", "", ""), 2)]
        twists += [] if clean else rng.sample(MATCH_FAULTS, rng.randint(1, 4))
        twists += [""] * (len(lines) - len(twists))
        billed = [(history.bill(line, twists[at], eventful=at == 0), twists[at]) for at, line in enumerate(lines)]
        for at, (line, twist) in enumerate(rng.sample(billed, len(billed))):
            self.lines.append(line)
            if twist:
                self.planted.append(Trap(twist, line_place(at)))
            if line.pack > 1:
                self.planted.append(Trap("pack_size", line_place(at)))
        self.order = history.order_file(self.draw, self.office, self.order_numbers, self.earlier_number)
        if not clean and rng.randrange(3):
            faults = ["line", "rate", "rate", "net", "taxable", "tax", "total"]
            if self.style.country == "IN":
                faults += ["type"] * 2
            self._plant(rng.choice(faults))

    def _issue_circular(self, figures: dict[str, int]) -> tuple[dict[str, Decimal], dict[str, Decimal]]:
        """Change these figures and one tax rate. Returns the figures in force, and those that are not."""
        standing = TAX_RATES[self.style.country]
        tax_class = self.rng.choice(_CLASSES)
        new_rate = standing[tax_class] + self.rng.choice((-2, -1, 1, 2) if tax_class == "A" else (-1, 1, 2))
        self.circular, applies = draw_circular(self.draw, self.dated, {f"rate_{tax_class}": new_rate, **figures})
        self.planted.append(office_circular_trap(applies))
        before = STANDING | {f"rate_{each}": standing[each] for each in _CLASSES}
        after = before | self.circular.figures
        rules, other_rules = (after, before) if applies else (before, after)
        self.rates = {each: rules[f"rate_{each}"] for each in _CLASSES}
        self.other_rates = {tax_class: other_rules[f"rate_{tax_class}"]}
        return rules, other_rules

    def _plant(self, fault: str) -> None:
        if fault == "rate":
            self.rates |= self.other_rates
            self.planted += [Trap("wrong_rate", tax_place(tax_class)) for tax_class in self.other_rates]
        elif fault == "type":
            self.regime = "IGST" if self.regime == "CGST+SGST" else "CGST+SGST"
            self.planted.append(Trap("wrong_tax_type", "tax type"))
        else:
            self.slips.append(fault)

    def _misapply_discount(self, other_rules: dict[str, Decimal]) -> None:
        at = self.rng.randrange(len(self.lines))
        line = self.lines[at]
        discount = volume_discount(line, other_rules)
        if discount == line.discount:
            discount = ZERO if line.discount else other_rules["volume_percent"]
        self.lines[at] = line.model_copy(update={"discount": discount})
        self.planted.append(Trap("wrong_discount", line_place(at)))

    def _charges(self) -> Charges:
        rng, standard = self.rng, TAX_RATES[self.style.country]["A"]
        if self.circular:
            lines = tuple(BilledLine(line, "A" if line.rate == standard else "B") for line in self.lines)
        else:
            lines = tuple(BilledLine(line, "") for line in self.lines)
        if self.lines[0].quantity < 0 or not self.circular:
            return Charges(regime=self.regime, lines=lines, rates=self.rates)
        # The deposit is small beside the least lines, so that something is payable whatever the audit strikes out.
        deposit = (add_up(sorted(line.amount for line in self.lines)[:4]) // 20 + 1) * 10
        return Charges(
            regime=self.regime,
            lines=lines,
            rates=self.rates,
            adjustments=tuple(
                each for each in draw_adjustments(rng, self.style, self.lines) if each.amount > 0 or not self.order
            ),
            prepaid=deposit if "amount" in self.slips or rng.randrange(3) == 0 else ZERO,
        )

    def finish(self) -> AuditCase:
        rng, charges = self.rng, self._charges()
        slips = self._place_slips(charges.work_out())
        self.planted += [Trap(arithmetic_kind(place), place) for place in slips]
        credit_note = self.lines[0].quantity < 0
        bill = Bill(
            office=self.office,
            number=self.number,
            order_number=self.order_numbers[0] if self.order or rng.randrange(2) else None,
            dated=self.dated,
            supplier=self.supplier,
            customer=self.customer,
            place_of_supply=self.place_of_supply,
            terms=None if credit_note else draw_terms(rng, discount=rng.randrange(3) == 0),
            charges=charges,
            printed=charges.work_out(
                lambda place, value: _slip(rng, charges, place, value) if place in slips else value
            ),
        )
        return AuditCase(bill=bill, circular=self.circular, order=self.order)

    def _place_slips(self, places: Collection[str]) -> list[str]:
        """A place for each slip that has no other fault; the total serves where the invoice has no such figure."""
        taken = [trap.where for trap in self.planted if trap.kind != "pack_size"]
        chosen = []
        for slip in self.slips:
            free = [place for place in places if place.split()[0] == slip and place not in taken]
            chosen.append(self.rng.choice(free or ["total"]))
        return list(dict.fromkeys(chosen))


def _slip(rng: Random, charges: Charges, place: str, value: Decimal) -> Decimal:
    """The value as a clerk might get it wrong: digits swapped, a carry dropped, a term left out or counted twice."""
    shares = 2 if charges.regime == "CGST+SGST" and arithmetic_kind(place) == "wrong_tax" else 1
    size = abs(value) / shares
    digits = str(int(size * 100))
    wrong = [size + step for step in (-100, -10, -1, 1, 10, 100)]
    wrong += [
        Decimal(digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]).scaleb(-2)
        for at in range(len(digits) - 2)
    ]
    if arithmetic_kind(place) == "wrong_amount":
        line = charges.lines[int(place.split()[1]) - 1].goods
        unit = percent_of(line.price, 100 - line.discount)
        wrong += [size + unit, size - unit, *[abs(line.quantity) * line.price] * 3]
    elif place == "net":
        wrong += [size + sign * abs(rng.choice(charges.lines).goods.amount) for sign in (-1, -1, 1)]
    chosen = rng.choice([each for each in wrong if each > 0 and abs(each - size) >= LEAST_ERROR])
    return to_cents(chosen).copy_sign(value) * shares
