"""An invoice as its supplier printed it, right or wrong, and the sums by which each figure follows from the last."""

from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from clerkbench.core.task import Record
from clerkbench.tasks.invoices.arithmetic import ZERO, Adjustment, GoodsLine, Regime, add_up, tax_rows
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.parties import Firm
from clerkbench.tasks.invoices.terms import PaymentTerms

TaxClass = Literal["", "A", "B"]  # An invoice with a single rate has no classes.
CarryOn = Callable[[str, Decimal], Decimal]  # From a figure's place and worked value to the one that later sums use.


class BilledLine(NamedTuple):
    goods: GoodsLine  # Its own rate is not printed: the class decides.
    tax_class: TaxClass


class Charges(Record):
    """What an invoice states, as opposed to what it works out."""

    regime: Regime
    lines: tuple[BilledLine, ...]
    rates: dict[TaxClass, Decimal]
    adjustments: tuple[Adjustment, ...] = ()  # Of class A.
    prepaid: Decimal = ZERO

    def work_out(self, carry_on: CarryOn = lambda place, value: value) -> dict[str, Decimal]:
        """Every computed figure by its place, in printed order; each is worked from those carried on before it."""
        figures: dict[str, Decimal] = {}

        def enter(place: str, value: Decimal) -> Decimal:
            figures[place] = carry_on(place, value)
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
    terms: PaymentTerms | None
    charges: Charges
    printed: dict[str, Decimal]  # The computed figures, by place.

    @property
    def is_credit_note(self) -> bool:
        return all(line.goods.quantity < 0 for line in self.charges.lines)
