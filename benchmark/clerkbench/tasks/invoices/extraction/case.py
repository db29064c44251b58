"""A document to read, and the right value of each field."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from clerkbench.core.task import Record, Solution
from clerkbench.grading.values import ValueKind
from clerkbench.tasks.invoices.arithmetic import Invoice
from clerkbench.tasks.invoices.change_notes import ChangeNote
from clerkbench.tasks.invoices.extraction.own import ItemList, OwnDocument, RightField, stored_if_set
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.office_circular import OfficeCircular
from clerkbench.tasks.invoices.parties import BankAccount, Firm
from clerkbench.tasks.invoices.terms import PaymentTerms

FieldKinds = Mapping[str, ValueKind]
Due = date | PaymentTerms | Literal["standard"] | None  # A day, the terms, the standard terms, or unstated.
Shipment = date | int | Literal["standard"] | None  # A day, days after the order, the standard lead time, or unfixed.


class PlainInvoice(Record):
    """Easy: a clearly labelled invoice or credit note."""

    FIELDS: ClassVar[FieldKinds] = {
        "InvoiceNumber": "identifier",
        "Date": "date",
        "Vendor": "name",
        "Total": "amount",
        "Terms": "terms",
    }

    office: Office
    form: Literal["invoice"] = "invoice"
    number: str
    order_number: str | None
    dated: date
    vendor: Firm
    customer: Firm
    terms: PaymentTerms | None
    invoice: Invoice


class Statement(Record):
    """Medium: a billing statement, with several dates and a balance that is not its total."""

    FIELDS: ClassVar[FieldKinds] = {
        "Customer": "name",
        "StatementDate": "date",
        "DueDate": "date",
        "Subtotal": "amount",
        "Tax": "amount",
        "Total": "amount",
    }

    office: Office
    form: Literal["statement"] = "statement"
    circular: OfficeCircular
    number: str
    dated: date
    period_end: date
    seller: Firm
    customer: Firm
    consignee: Firm | None
    due: Due
    by_post: bool
    invoice: Invoice  # Its `prepaid` is the payment received during the period.
    paid_on: date
    brought_forward: Decimal
    unprinted: Literal["Subtotal", "Total"] | None


class ListedAccount(Record):
    purpose: Literal["goods", "deposits", "refunds", "nothing"]
    account: BankAccount


class PurchaseOrder(Record):
    """Hard: a noisy purchase order, whose change notes supersede its printed figures."""

    FIELDS: ClassVar[FieldKinds] = {
        "RefNumber": "identifier",
        "Supplier": "name",
        "IssueDate": "date",
        "ShipmentDate": "date",
        "NetAmount": "amount",
        "VAT": "amount",
        "ExciseDuty": "amount",
        "Total": "amount",
        "SWIFT": "bic",
        "Account": "account",
    }

    office: Office
    form: Literal["order"] = "order"
    circular: OfficeCircular
    number: str
    replaces: str | None
    quotation: str
    quoted_on: date
    dated: date
    printed_on: date
    buyer: Firm
    supplier: Firm
    carrier: Firm
    shipment: Shipment
    invoice: Invoice
    rows_per_page: int
    budget: Decimal
    accounts: tuple[ListedAccount, ...]
    notes: tuple[ChangeNote, ...]


GeneratedDocument = PlainInvoice | Statement | PurchaseOrder


class ExtractionCase(Record):
    paper: Annotated[GeneratedDocument | OwnDocument, Field(discriminator="form")]

    @property
    def kinds(self) -> FieldKinds:
        if isinstance(self.paper, OwnDocument):
            return {name: kind for name, kind, _ in self.paper.fields}
        return self.paper.FIELDS


class ExtractionSolution(Solution):
    fields: tuple[RightField, ...]
    locale: str
    lists: tuple[ItemList, ...] = stored_if_set(())
    source: str | None = stored_if_set(None)
    ignores_unasked: bool = stored_if_set(False)  # Set where only some of the fields are graded.

    @property
    def is_imported(self) -> bool:
        """Only generated documents have fields with capitals in their names."""
        return all(name == name.lower() for name, _, _ in self.fields)
