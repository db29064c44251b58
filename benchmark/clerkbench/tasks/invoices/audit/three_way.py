"""The papers against which a hard audit matches an invoice: the order, goods receipts and earlier invoices."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from clerkbench.core.task import Record, UnsolvableError
from clerkbench.tasks.invoices.arithmetic import Line, add_up
from clerkbench.tasks.invoices.audit.bill import Bill
from clerkbench.tasks.invoices.changes import ChangeNote, amended, counting
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.sheet import Sheet


class Delivery(Record):
    code: str
    description: str
    unit: str
    pack: int
    delivered: int
    rejected: int


class Receipt(Record):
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
    lines: tuple[Line, ...]
    notes: tuple[ChangeNote, ...]
    stores: Office
    receipts: tuple[Receipt, ...]
    ledger: tuple[EarlierBilling, ...]

    def match(self, bill: Bill, line: Line) -> Match | None:
        """None if the goods were never ordered."""
        agreed = {each.code: each.price for each in amended(self.lines, counting(self.notes, bill.dated))}
        if line.code not in agreed:
            return None
        receipts = (
            each for each in self.receipts if each.order_number == bill.order_number and each.dated <= bill.dated
        )
        deliveries = (each for receipt in receipts for each in receipt.deliveries if each.code == line.code)
        accepted = add_up(Decimal((each.delivered - each.rejected) * each.pack) for each in deliveries)
        billed = sum(each.quantity for each in self.ledger if each.code == line.code)
        if billed > accepted:
            raise UnsolvableError(f"Earlier invoices billed more of {line.code} than was accepted.")
        return Match((accepted - billed) / line.pack, billed > 0, agreed[line.code] * line.pack)

    def sheets(self, bill: Bill) -> list[Sheet]:
        office = self.office
        order = Sheet(
            layout=office.layout,
            title=office.say("order"),
            parties=[office.party("buyer", bill.customer), office.party("seller", bill.supplier)],
            facts=office.facts(order_number=bill.order_number, order_date=self.dated),
            table=office.table(office.goods_columns(self.lines)),
        )
        return [order, *(self._receipt(bill, each) for each in self.receipts), self._ledger(bill)]

    def _receipt(self, bill: Bill, receipt: Receipt) -> Sheet:
        stores, rows = self.stores, receipt.deliveries
        columns = {
            "code": [row.code for row in rows],
            "description": [row.description for row in rows],
            "unit": [stores.unit(row.unit, row.pack) for row in rows],
            "delivered": [str(row.delivered) for row in rows],
            "rejected": [str(row.rejected) for row in rows],
        }
        return Sheet(
            layout=stores.layout,
            title=stores.say("receipt"),
            parties=[(stores.say("buyer"), [bill.customer.name, bill.customer.street])],
            facts=stores.facts(
                receipt_number=receipt.number, receipt_date=receipt.dated, order_number=receipt.order_number
            ),
            table=stores.table(columns),
        )

    def _ledger(self, bill: Bill) -> Sheet:
        office, rows = self.office, self.ledger
        columns = {
            "code": [row.code for row in rows],
            "description": [row.description for row in rows],
            "invoice_number": [row.invoice_number for row in rows],
            "invoice_date": [office.style.day(row.dated) for row in rows],
            "quantity": [str(row.quantity) for row in rows],
            "unit": [office.unit(row.unit) for row in rows],
        }
        return Sheet(
            layout=office.layout,
            title=office.say("ledger"),
            parties=[(office.say("buyer"), [bill.customer.name, bill.customer.street])],
            facts=office.facts(order_number=bill.order_number),
            table=office.table(columns),
        )
