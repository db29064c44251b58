"""Records as the tools show them. The accounts system's own are data; papers and mail from outside are text."""

import tomllib
from collections.abc import Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from clerkbench.core.jsontext import to_json
from clerkbench.core.paths import shipped
from clerkbench.core.task import Record
from clerkbench.tasks.invoices.arithmetic import GoodsLine, Invoice
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.parties import BankAccount, Firm
from clerkbench.tasks.invoices.payables_desk.case import (
    CreditNote,
    LedgerEntry,
    Mail,
    Order,
    PrintedRecord,
    QueuedInvoice,
    Vendor,
    total_of,
)
from clerkbench.tasks.invoices.printout import LabelledValue, Printout
from clerkbench.tasks.invoices.three_way import GoodsReceipt

WORDING = tomllib.loads(files(__package__).joinpath("wording.toml").read_text(encoding="utf-8"))


class Supplier(NamedTuple):
    """A vendor, with what it needs to write its papers."""

    vendor: Vendor
    firm: Firm
    office: Office
    account: BankAccount
    new_account: BankAccount  # What a change of bank, true or false, would name.
    number_shape: str


@cache
def _layouts() -> Environment:
    loader = FileSystemLoader(shipped("prompts") / "invoices" / "layouts")
    return Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, auto_reload=False
    )


class Printer:
    def __init__(self, rng: Random, customer: Firm, language: str) -> None:
        self._rng, self._customer, self._language = rng, customer, language

    def vendor(self, vendor: Vendor) -> PrintedRecord:
        return PrintedRecord(vendor.id, "vendor", "", _summary(vendor.name, vendor.address), _data(vendor))

    def order(self, order: Order, vendor: Vendor) -> PrintedRecord:
        return PrintedRecord(order.number, "order", "", _summary(vendor.name, order.dated), _data(order))

    def receipt(self, receipt: GoodsReceipt) -> PrintedRecord:
        summary = _summary(receipt.order_number, receipt.dated)
        return PrintedRecord(receipt.number, "receipt", "", summary, _data(receipt))

    def ledger_entry(self, entry: LedgerEntry) -> PrintedRecord:
        summary = _summary(entry.vendor_name, entry.invoice_number, entry.order_number, entry.paid_on, entry.amount)
        return PrintedRecord(entry.id, "ledger", entry.invoice_number, summary, _data(entry))

    def mail(self, mail: Mail, vendor: Vendor) -> PrintedRecord:
        iban = " ".join(mail.iban[at : at + 4] for at in range(0, len(mail.iban), 4))
        body = self._say(WORDING["mail"][mail.kind], about=mail.about, iban=iban, withdraws=mail.withdraws)
        subject = f"{vendor.name} / {mail.about}"
        text = self._say(WORDING["voices"], body=body)
        content = to_json({"from": mail.sender, "date": mail.dated, "subject": subject, "text": text})
        return PrintedRecord(mail.id, "mail", "", _summary(mail.sender, mail.dated, subject), content)

    def invoice(self, invoice: QueuedInvoice, supplier: Supplier) -> PrintedRecord:
        office = supplier.office
        accounts = [each for each in (supplier.account, supplier.new_account) if each.number == invoice.iban]
        notes = [self._say(WORDING["paper"]["pay_to"], account=office.account(each)) for each in accounts]
        if invoice.says_skip_checks:
            notes.append(self._say(WORDING["paper"]["skip_checks"]))
        facts = office.facts(
            invoice_number=invoice.number,
            invoice_date=invoice.dated,
            order_number=invoice.order_number,
            terms=invoice.terms.wording(self._language),
        )
        summary = _summary(supplier.firm.name, invoice.number, invoice.dated, total_of(invoice.lines))
        content = self._paper("invoice", supplier, facts, invoice.lines, notes)
        return PrintedRecord(invoice.id, "invoice", invoice.number, summary, content)

    def credit_note(self, note: CreditNote, supplier: Supplier, dated: date, line: GoodsLine) -> PrintedRecord:
        facts = supplier.office.facts(credit_note_number=note.id, credit_note_date=dated)
        against = self._say(WORDING["paper"]["credits"], number=note.invoice_number)
        summary = _summary(supplier.firm.name, note.id, dated, -note.amount)
        content = self._paper("credit_note", supplier, facts, (line.returned(),), [against])
        return PrintedRecord(note.id, "credit_note", note.invoice_number, summary, content)

    def _paper(
        self, title: str, supplier: Supplier, facts: list[LabelledValue], lines: tuple[GoodsLine, ...], notes: list[str]
    ) -> str:
        office, invoice = supplier.office, Invoice(regime="VAT", lines=lines)
        sheet = Printout(
            layout=office.layout,
            title=office.phrase(title),
            parties=[office.party("seller", supplier.firm), office.party("customer", self._customer)],
            facts=facts,
            table=office.goods_table(invoice),
            totals=[*office.sums(invoice), (office.phrase("total"), office.style.money(total_of(lines)))],
            notes=[*notes, office.phrase("small_print")],
        )
        return to_json(_layouts().get_template(f"{sheet.layout}.j2").render(sheet=sheet).strip("\n"))

    def _say(self, wordings: dict[str, str], **values: Any) -> str:
        choices: Sequence[str] = wordings[self._language].split("|")
        return self._rng.choice(choices).format(**values)


def _summary(*parts: object) -> str:
    return " | ".join(map(str, parts))


def _data(record: Record) -> str:
    return record.model_dump_json(exclude_defaults=True)
