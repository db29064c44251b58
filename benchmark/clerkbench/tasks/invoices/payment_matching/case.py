"""A customer's open items, and the lump payments that the bank has received from them."""

from datetime import date
from decimal import Decimal

from clerkbench.core.task import Record
from clerkbench.tasks.circulars import Circular
from clerkbench.tasks.invoices.house_style import HouseStyle
from clerkbench.tasks.invoices.parties import Firm
from clerkbench.tasks.invoices.terms import PaymentTerms

SERIAL_DIGITS = 5  # Every document number ends in a running number, which no other document shares.


class Allowances(Record):
    grace_days: int  # How late a payment may be and still earn its discount.
    bank_charge: Decimal  # What the bank keeps of a payment marked SHA.


STANDING_ALLOWANCES = Allowances(grace_days=2, bank_charge=Decimal("15.00"))


class OpenItem(Record):
    number: str
    issued: date
    amount: Decimal  # Negative on a credit note.
    terms: PaymentTerms | None  # A credit note has none.
    disputed: bool = False


class Payment(Record):
    id: str
    paid: date
    amount: Decimal
    references: tuple[str, ...] = ()  # As the bank prints them, with ? for a lost digit.
    order: str = ""  # The customer's own order number, which says nothing of what is paid.
    charged: bool = False


class CreditCircular(Circular):
    allowances: Allowances


class PaymentCase(Record):
    style: HouseStyle
    items_layout: str
    statement_layout: str
    supplier: Firm
    customer: Firm
    bank: str
    fewest: int  # Documents that one payment settles.
    most: int
    items: tuple[OpenItem, ...]
    payments: tuple[Payment, ...]
    circular: CreditCircular | None = None
