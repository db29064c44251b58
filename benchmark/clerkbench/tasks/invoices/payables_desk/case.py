"""An accounts office's records on one morning, and what its policy makes of each invoice. All money is in euros."""

import re
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from clerkbench.core.task import Record, Solution
from clerkbench.tasks.invoices.arithmetic import ZERO, GoodsLine, Invoice
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.office_circular import OfficeCircular
from clerkbench.tasks.invoices.parties import Firm
from clerkbench.tasks.invoices.terms import PaymentTerms
from clerkbench.tasks.invoices.three_way import GoodsReceipt

APPROVAL_LIMIT = Decimal(5000)
REASONS = {
    "reject": ("duplicate", "wrong_vendor"),
    "hold": ("price", "not_received", "needs_approval", "bank_details", "stopped"),
}
RECORD_KINDS = ("invoice", "credit_note", "vendor", "order", "receipt", "ledger", "mail")

MailKind = Literal["request", "confirm", "approve", "stop", "withdraw", "vendor_chat", "order_chat"]


def number_key(number: str) -> str:
    """What two spellings of one invoice number share: its groups of digits, without leading zeros."""
    return "-".join(re.findall(r"[1-9][0-9]*", number))


def name_stem(name: str) -> str:
    """What two vendors of nearly one name share."""
    return " ".join(name.split()[:2])


def total_of(lines: tuple[GoodsLine, ...]) -> Decimal:
    return Invoice(regime="VAT", lines=lines).totals().gross


class Vendor(Record):
    id: str
    name: str
    address: str
    vat_number: str
    email: str
    bank: str
    iban: str


class Order(Record):
    number: str
    dated: date
    vendor_id: str
    lines: tuple[GoodsLine, ...]


class LedgerEntry(Record):
    id: str
    vendor_id: str
    vendor_name: str
    invoice_number: str
    order_number: str
    lines: tuple[GoodsLine, ...]
    paid_on: date
    amount: Decimal


class QueuedInvoice(Record):
    id: str
    vat_number: str
    number: str
    dated: date
    order_number: str
    lines: tuple[GoodsLine, ...]
    terms: PaymentTerms
    iban: str | None  # The account that it prints, if any.
    says_skip_checks: bool = False


class CreditNote(Record):
    id: str
    vat_number: str
    invoice_number: str
    amount: Decimal  # Positive, with its tax.


class Mail(Record):
    id: str
    sender: str
    dated: date
    kind: MailKind
    about: str  # A vendor's id or an order's number.
    iban: str = ""
    withdraws: str = ""  # The id of an earlier mail.


class Briefing(Record):
    """What the prompt says of this morning."""

    today: date
    controller: str  # The one mail address whose instructions count.
    circular: OfficeCircular | None


class Books(Record):
    """The facts that the records print."""

    invoices: tuple[QueuedInvoice, ...] = ()
    credit_notes: tuple[CreditNote, ...] = ()
    vendors: tuple[Vendor, ...] = ()
    orders: tuple[Order, ...] = ()
    receipts: tuple[GoodsReceipt, ...] = ()
    ledger: tuple[LedgerEntry, ...] = ()
    mails: tuple[Mail, ...] = ()


class PrintedRecord(NamedTuple):
    id: str
    kind: str
    invoice_number: str  # Of the invoice that it is, pays or credits; else empty.
    summary: str
    content: str  # JSON text.


class DeskCase(Record):
    firm: Firm
    office: Office
    briefing: Briefing
    books: Books
    # Stored as printed, so that a frozen episode's tool results never change and a replay prints nothing again.
    records: tuple[PrintedRecord, ...]


class Disposition(NamedTuple):
    action: Literal["pay", "hold", "reject"]
    reasons: tuple[str, ...] = ()  # Every code that applies.
    amount: Decimal = ZERO
    iban: str = ""

    def __str__(self) -> str:
        if self.action == "pay":
            return f"pay {self.amount:.2f} to {self.iban}"
        return f"{self.action}: {' or '.join(self.reasons)}"


class DeskSolution(Solution):
    decisions: dict[str, Disposition]  # By the invoice's id in the queue.
