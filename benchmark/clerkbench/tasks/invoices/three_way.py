"""The three-way match: an invoice's line against the order, the goods receipts and earlier invoices."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from clerkbench.core.task import Record, UnsolvableError
from clerkbench.tasks.invoices.arithmetic import ZERO, GoodsLine, add_up
from clerkbench.tasks.invoices.change_notes import ChangeNote, amended, notes_that_count
from clerkbench.tasks.invoices.office import Office


class Delivery(Record):
    code: str
    description: str
    unit: str
    pack: int
    delivered: int
    rejected: int


class GoodsReceipt(Record):
    number: str
    order_number: str
    dated: date
    deliveries: tuple[Delivery, ...]


class EarlierBilling(Record):
    invoice_number: str
    dated: date
    code: str
    description: str
    unit: str
    quantity: int  # In single units.


class Match(NamedTuple):
    """What the papers allow for one invoice line, in that line's own unit."""

    open_quantity: Decimal
    billed_before: bool
    price: Decimal


class OrderFile(Record):
    office: Office
    dated: date
    lines: tuple[GoodsLine, ...]
    notes: tuple[ChangeNote, ...]
    stores: Office
    receipts: tuple[GoodsReceipt, ...]
    ledger: tuple[EarlierBilling, ...]

    def match(self, line: GoodsLine, order_number: str | None, billed_on: date) -> Match | None:
        """For a line of an invoice with this order number and date. None if the goods were never ordered."""
        ordered = amended(self.lines, notes_that_count(self.notes, billed_on))
        receipts = (each for each in self.receipts if each.order_number == order_number and each.dated <= billed_on)
        return match_line(line, ordered, receipts, sum(each.quantity for each in self.ledger if each.code == line.code))


def match_line(
    line: GoodsLine, ordered: Iterable[GoodsLine], receipts: Iterable[GoodsReceipt], billed: int
) -> Match | None:
    """`billed` is how many single units of these goods earlier invoices took. None if they were never ordered."""
    agreed = {each.code: each.price for each in ordered}
    if line.code not in agreed:
        return None
    deliveries = (each for receipt in receipts for each in receipt.deliveries if each.code == line.code)
    accepted = add_up(Decimal((each.delivered - each.rejected) * each.pack) for each in deliveries)
    if billed > accepted:
        raise UnsolvableError(f"Earlier invoices billed more of {line.code} than was accepted.")
    return Match((accepted - billed) / line.pack, billed > 0, agreed[line.code] * line.pack)


class LineFault(NamedTuple):
    kind: Literal["wrong_discount", "wrong_price", "wrong_quantity", "already_billed", "not_ordered"]
    column: str  # The field of the line that is wrong.
    right_value: Decimal


def match_faults(line: GoodsLine, match: Match | None, price_tolerance: Decimal) -> Iterator[LineFault]:
    """Where a billed line departs from what the papers allow. The tolerance is in per cent."""
    if match is None:
        yield LineFault("not_ordered", "quantity", ZERO)
        return
    if line.quantity > match.open_quantity:
        duplicate = match.billed_before and not match.open_quantity
        yield LineFault("already_billed" if duplicate else "wrong_quantity", "quantity", match.open_quantity)
    if abs(line.price - match.price) * 100 > match.price * price_tolerance:
        yield LineFault("wrong_price", "price", match.price)
