"""An invoice as its supplier printed it, right or wrong, and the sums by which each figure follows from the last."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from clerkbench.core.task import Record
from clerkbench.tasks.invoices.arithmetic import ZERO, Adjustment, Line, Regime, add_up, tax_rows
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.parties import Firm
from clerkbench.tasks.invoices.sheet import Pair, Sheet
from clerkbench.tasks.invoices.terms import Terms

TaxClass = Literal["", "A", "B"]  # An invoice with a single rate has no classes.
Settle = Callable[[str, Decimal], Decimal]  # From a figure's place and worked value to the value that is carried on.


class BilledLine(NamedTuple):
    goods: Line  # Its own rate is not printed: the class decides.
    tax_class: TaxClass


class Charges(Record):
    """What an invoice states, as opposed to what it works out."""

    regime: Regime
    lines: tuple[BilledLine, ...]
    rates: dict[TaxClass, Decimal]
    adjustments: tuple[Adjustment, ...] = ()  # Of class A.
    prepaid: Decimal = ZERO

    def work_out(self, settle: Settle = lambda place, value: value) -> dict[str, Decimal]:
        """Every computed figure by its place, in printed order; each is worked from the settled ones before it."""
        figures: dict[str, Decimal] = {}

        def enter(place: str, value: Decimal) -> Decimal:
            figures[place] = settle(place, value)
            return figures[place]

        amounts = [enter(line_place(at), line.goods.amount) for at, line in enumerate(self.lines)]
        adjustments = add_up(each.amount for each in self.adjustments)
        total = net = enter("net", add_up(amounts) + adjustments)
        if any(line.goods.duty for line in self.lines):
            total += enter("excise", add_up(line.goods.excise for line in self.lines))
        for tax_class, rate in self.rates.items():
            base = net
            if tax_class:
                own = [
                    amounts[at] + line.goods.excise for at, line in enumerate(self.lines) if line.tax_class == tax_class
                ]
                base = enter(f"taxable {tax_class}", add_up(own) + (adjustments if tax_class == "A" else ZERO))
            total += enter(tax_place(tax_class), add_up(row.amount for row in tax_rows(self.regime, [(rate, base)])))
        total = enter("total", total)
        if self.prepaid:
            enter("amount payable", total - self.prepaid)
        return figures


def line_place(index: int) -> str:
    return f"line {index + 1}"


def tax_place(tax_class: TaxClass) -> str:
    return f"tax {tax_class}".strip()


def bottom_line(figures: Mapping[str, Decimal]) -> dict[str, Decimal]:
    """The three amounts that an audit reports."""
    return {
        "net": figures["net"],
        "tax": add_up(figures.get(tax_place(tax_class), ZERO) for tax_class in ("", "A", "B")),
        "amount_payable": figures.get("amount payable", figures["total"]),
    }


class Bill(Record):
    office: Office
    number: str
    order_number: str | None
    dated: date
    supplier: Firm
    customer: Firm
    place_of_supply: str  # Empty outside India.
    terms: Terms | None
    charges: Charges
    printed: dict[str, Decimal]  # The computed figures, by place.

    @property
    def is_credit_note(self) -> bool:
        return all(line.goods.quantity < 0 for line in self.charges.lines)

    def sheet(self) -> Sheet:
        office, lines = self.office, self.charges.lines
        title = "credit_note" if self.is_credit_note else "invoice"
        heading: dict[str, str | date] = {f"{title}_number": self.number, f"{title}_date": self.dated}
        columns: dict[str, Sequence[str]] = {
            **office.goods_columns([line.goods for line in lines]),
            "tax_class": [line.tax_class for line in lines],
            "amount": [office.style.amount(self.printed[line_place(at)]) for at in range(len(lines))],
        }
        return Sheet(
            layout=office.layout,
            title=office.say(title),
            parties=[office.party("seller", self.supplier), office.party("customer", self.customer)],
            facts=office.facts(
                **heading,
                order_number=self.order_number,
                place_of_supply=self.place_of_supply,
                terms=self.terms.wording(office.style.language) if self.terms else None,
            ),
            table=office.table(columns),
            totals=self._sums(),
            notes=[office.say("small_print")],
        )

    def _sums(self) -> list[Pair]:
        office, charges, money = self.office, self.charges, self.office.style.money
        of_class_a = f"{office.say('tax_class')} A" if "A" in charges.rates else ""
        rows = [office.adjustment(each, of_class_a) for each in charges.adjustments]
        rows += [
            (office.say(place), money(self.printed[place])) for place in ("net", "excise") if place in self.printed
        ]
        names = charges.regime.split("+")
        for tax_class, rate in charges.rates.items():
            mark = f" [{tax_class}]" if tax_class else ""
            if tax_class:
                rows.append((office.say("taxable") + mark, money(self.printed[f"taxable {tax_class}"])))
            share = self.printed[tax_place(tax_class)] / len(names)
            rows += [
                (f"{office.say(name)} {office.style.percent(rate / len(names))}{mark}", money(share)) for name in names
            ]
        rows.append((office.say("total"), money(self.printed["total"])))
        return rows + (office.deposit(charges.prepaid, self.printed["amount payable"]) if charges.prepaid else [])
