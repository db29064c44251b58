"""The one invoice model and its arithmetic, for GST, VAT and sales tax. A credit note has negative quantities."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal, NamedTuple, Self

from clerkbench.core.task import Record

ZERO = Decimal(0)

# CGST and SGST take half the rate each; every other tax takes all of it.
Regime = Literal["VAT", "sales tax", "IGST", "CGST+SGST"]


def to_cents(value: Decimal) -> Decimal:
    """Halves go away from zero, so that a credit note undoes its invoice exactly."""
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP)


def percent_of(base: Decimal, rate: Decimal | int) -> Decimal:
    return to_cents(base * rate / 100)


def add_up(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, ZERO)


class GoodsLine(Record):
    code: str
    description: str
    quantity: Decimal
    unit: str
    pack: int = 1  # Quantity, price and duty are for packs of this many units.
    price: Decimal
    rate: Decimal  # Of tax, in per cent.
    discount: Decimal = ZERO  # In per cent.
    duty: Decimal = ZERO  # Excise per unit.

    @property
    def amount(self) -> Decimal:
        return percent_of(self.quantity * self.price, 100 - self.discount)

    @property
    def excise(self) -> Decimal:
        return to_cents(self.quantity * self.duty)

    def returned(self) -> Self:
        return self.model_copy(update={"quantity": -self.quantity})


class Adjustment(Record):
    """A charge on the whole document or, if negative, an allowance."""

    reason: str
    amount: Decimal
    rate: Decimal


class TaxRow(NamedTuple):
    name: str
    rate: Decimal
    base: Decimal
    amount: Decimal


@dataclass(frozen=True, slots=True)
class Totals:
    net: Decimal
    excise: Decimal
    taxes: tuple[TaxRow, ...]
    tax: Decimal
    gross: Decimal
    payable: Decimal


class Invoice(Record):
    regime: Regime
    lines: tuple[GoodsLine, ...]
    adjustments: tuple[Adjustment, ...] = ()
    prepaid: Decimal = ZERO
    round_off: Decimal = ZERO

    def untaxed(self) -> "Invoice":
        lines = tuple(line.model_copy(update={"rate": ZERO}) for line in self.lines)
        adjustments = tuple(each.model_copy(update={"rate": ZERO}) for each in self.adjustments)
        return self.model_copy(update={"lines": lines, "adjustments": adjustments})

    def totals(self) -> Totals:
        net = add_up(line.amount for line in self.lines) + add_up(each.amount for each in self.adjustments)
        excise = add_up(line.excise for line in self.lines)
        taxed = [(line.rate, line.amount + line.excise) for line in self.lines]
        taxes = tax_rows(self.regime, [*taxed, *((each.rate, each.amount) for each in self.adjustments)])
        tax = add_up(row.amount for row in taxes)
        gross = net + excise + tax
        return Totals(net, excise, taxes, tax, gross, gross - self.prepaid + self.round_off)


def tax_rows(regime: Regime, taxed: Iterable[tuple[Decimal, Decimal]]) -> tuple[TaxRow, ...]:
    """From (rate, amount) pairs. Tax is rounded once a row, not once a line; a zero rate has no row."""
    bases: dict[Decimal, Decimal] = {}
    for rate, amount in taxed:
        bases[rate] = bases.get(rate, ZERO) + amount
    names = regime.split("+")
    return tuple(
        TaxRow(name, rate / len(names), base, percent_of(base, rate / len(names)))
        for rate, base in sorted(bases.items())
        if rate
        for name in names
    )
