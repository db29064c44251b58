"""Writing an office's books: each record that is filed is kept both as facts and as print."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.task import Record
from clerkbench.grading.values.text import without_accents
from clerkbench.tasks.invoices.arithmetic import GoodsLine, percent_of
from clerkbench.tasks.invoices.goods import draw_day, draw_lines
from clerkbench.tasks.invoices.house_style import draw_house_style
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.office_circular import draw_circular
from clerkbench.tasks.invoices.parties import Country, Firm, draw_accounts, draw_firms
from clerkbench.tasks.invoices.payables_desk.case import (
    RECORD_KINDS,
    Books,
    Briefing,
    CreditNote,
    DeskCase,
    LedgerEntry,
    Mail,
    MailKind,
    Order,
    PrintedRecord,
    QueuedInvoice,
    Vendor,
    name_stem,
    total_of,
)
from clerkbench.tasks.invoices.payables_desk.printing import Printer, Supplier
from clerkbench.tasks.invoices.printout import PLAIN_LAYOUTS
from clerkbench.tasks.invoices.terms import draw_terms
from clerkbench.tasks.invoices.three_way import Delivery, GoodsReceipt

Lines = tuple[GoodsLine, ...]

_EURO_COUNTRIES: dict[str, tuple[Country, ...]] = {"en": ("IE", "IE", "DE", "FR"), "de": ("DE",), "fr": ("FR",)}
_NUMBER_SHAPES = ("INV-{n}", "INV-{y}-{n:06}", "SI/{y}/{n}", "TX{n:07}", "{y}-F-{n}", "R/{n}/{y}")
_MOST_REGULARS = 25  # With those who get a story to themselves, this stays within the names that a country has.
_LINE_VALUE = 450  # At most, so that two ordinary invoices stay under the approval limit.


class Filing:
    def __init__(self, draw: Draw, size: int) -> None:
        self.draw, self.rng = draw, draw.rng
        rng = self.rng
        self._language = draw.language(("de", "fr"))
        self._country = rng.choice(_EURO_COUNTRIES[self._language])
        self._stems: set[str] = set()
        self._regulars: list[Supplier] = []
        self._serials = rng.sample(range(10_000, 100_000), 60 + 30 * size)  # A number says nothing of its record.
        self._queue_ids = [f"Q-{place:03}" for place in rng.sample(range(1, size + 1), size)]
        self._facts: dict[str, list[Record]] = defaultdict(list)
        self._printed: list[PrintedRecord] = []
        self.firm, self.today = self._new_firm(), draw_day(rng)
        self.today -= timedelta(max(0, self.today.weekday() - 4))
        self._printer = Printer(rng, self.firm, self._language)
        circular = None
        if draw.difficulty != "easy":
            circular, _ = draw_circular(draw, self.days_ago(10), {"price_tolerance": rng.choice((1, 4, 5))})
        self.briefing = Briefing(today=self.today, controller=f"controller@{_domain(self.firm)}", circular=circular)

    @property
    def places_left(self) -> int:
        return len(self._queue_ids)

    def case(self) -> DeskCase:
        self._facts["invoices"].sort(key=lambda invoice: dict(invoice)["id"])
        return DeskCase(
            firm=self.firm,
            office=self._office("letterhead"),
            briefing=self.briefing,
            books=Books.model_validate(self._facts),
            records=tuple(sorted(self._printed, key=lambda record: (RECORD_KINDS.index(record.kind), record.id))),
        )

    def days_ago(self, least: int, most: int | None = None) -> date:
        return self.today - timedelta(self.rng.randint(least, most or least))

    def regular(self) -> Supplier:
        """A vendor with nothing odd about its name or account, who may send several invoices."""
        if not self._regulars or (len(self._regulars) < _MOST_REGULARS and self.rng.randrange(3)):
            self._regulars.append(self.supplier())
            return self._regulars[-1]
        return self.rng.choice(self._regulars)

    def supplier(self, named_like: Supplier | None = None) -> Supplier:
        rng, firm = self.rng, self._new_firm()
        if named_like:
            word = rng.choice(("International", "Services", "Europe", "Direct"))
            name = re.sub(r" (?=Ltd|Limited|GmbH|AG|KG|SA)", f" {word} ", named_like.firm.name, count=1)
            firm = firm.model_copy(update={"name": name})
        account, new_account = draw_accounts(rng, self._country, 2)
        vendor = Vendor(
            id=self._id("V"),
            name=firm.name,
            address=f"{firm.street}, {firm.town}",
            vat_number=firm.tax_id,
            email=f"billing@{_domain(firm)}",
            bank=account.bank,
            iban=account.number,
        )
        self._file("vendors", vendor, self._printer.vendor(vendor))
        office = self._office(rng.choice(PLAIN_LAYOUTS[:-1]))
        supplier = Supplier(vendor, firm, office, account, new_account, rng.choice(_NUMBER_SHAPES))
        if rng.randrange(3) == 0:
            self.mail(supplier, "vendor_chat", vendor.id, self.days_ago(1, 30))
        return supplier

    def goods(self, supplier: Supplier, worth: int | None = None) -> Lines:
        """An invoice's lines, which come to a little under `worth` with their tax if that is given."""
        rng = self.rng
        # Above 4 euros, half a per cent of a price is still some cents.
        stock = [line for line in draw_lines(rng, supplier.office.style, 8) if 4 <= line.price <= _LINE_VALUE // 4]
        chosen = stock[: rng.randint(1, 3)]
        lines = []
        for line in chosen:
            share = worth * 100 / (100 + line.rate) / len(chosen) if worth else None
            quantity = share // line.price if share else rng.randint(4, min(40, int(_LINE_VALUE / line.price)))
            lines.append(line.model_copy(update={"quantity": Decimal(quantity)}))
        return tuple(lines)

    def order(self, supplier: Supplier, lines: Lines, lots: int = 1) -> Order:
        """An order for these lines, `lots` times over."""
        ordered = tuple(line.model_copy(update={"quantity": line.quantity * lots}) for line in lines)
        order = Order(number=self._id("PO"), dated=self.days_ago(70, 90), vendor_id=supplier.vendor.id, lines=ordered)
        self._file("orders", order, self._printer.order(order, supplier.vendor))
        if self.rng.randrange(5) == 0:
            self.mail(supplier, "order_chat", order.number, self.days_ago(1, 3))
        return order

    def receive(self, order: Order, lines: Lines, *, rejected: Sequence[int] = (), early: bool = False) -> None:
        """`rejected` is by line, from the first. An early delivery came before any invoice in the ledger."""
        deliveries = []
        for at, line in enumerate(lines):
            delivered, refused = int(line.quantity), rejected[at] if at < len(rejected) else 0
            packs = [size for size in (2, 5, 6, 10) if delivered % size == refused % size == 0]
            pack = self.rng.choice((1, 1, 1, *packs)) if self.draw.difficulty != "easy" else 1
            counts = {"pack": pack, "delivered": delivered // pack, "rejected": refused // pack}
            deliveries.append(Delivery(code=line.code, description=line.description, unit=line.unit, **counts))
        dated = self.days_ago(56, 65) if early else self.days_ago(22, 28)
        receipt = GoodsReceipt(
            number=self._id("GR"), order_number=order.number, dated=dated, deliveries=tuple(deliveries)
        )
        self._file("receipts", receipt, self._printer.receipt(receipt))

    def invoice_number(self, supplier: Supplier) -> str:
        return supplier.number_shape.format(y=self.days_ago(55).year, n=self._serials.pop())

    def paid(self, supplier: Supplier, order: Order, lines: Lines, number: str) -> None:
        entry = LedgerEntry(
            id=self._id("L"),
            vendor_id=supplier.vendor.id,
            vendor_name=supplier.vendor.name,
            invoice_number=number,
            order_number=order.number,
            lines=lines,
            paid_on=self.days_ago(30, 45),
            amount=total_of(lines),
        )
        self._file("ledger", entry, self._printer.ledger_entry(entry))

    def queue(self, supplier: Supplier, order: Order, lines: Lines, **particulars: Any) -> QueuedInvoice:
        usual = {
            "id": self._queue_ids.pop(),
            "vat_number": supplier.firm.tax_id,
            "number": self.invoice_number(supplier),
            "dated": self.days_ago(4, 20),
            "order_number": order.number,
            "lines": lines,
            "terms": draw_terms(self.rng),
            "iban": supplier.account.number if self.rng.randrange(4) else None,
        }
        invoice = QueuedInvoice.model_validate(usual | particulars)
        if not self._facts["invoices"]:  # An episode is tagged with one layout, which alone may be the held-out one.
            supplier = supplier._replace(office=self._office(self.draw.layout("invoice", PLAIN_LAYOUTS)))
        self._file("invoices", invoice, self._printer.invoice(invoice, supplier))
        return invoice

    def credit(self, supplier: Supplier, number: str, line: GoodsLine, dated: date) -> None:
        """A credit note for a part of one line's price."""
        allowed = line.model_copy(update={"price": percent_of(line.price, self.rng.choice((10, 15, 20, 25)))})
        note = CreditNote(
            id=self._id("CN"), vat_number=supplier.firm.tax_id, invoice_number=number, amount=total_of((allowed,))
        )
        self._file("credit_notes", note, self._printer.credit_note(note, supplier, dated, allowed))

    def mail(self, supplier: Supplier, kind: MailKind, about: str, dated: date, **particulars: str) -> Mail:
        from_vendor = kind in ("request", "vendor_chat", "order_chat")
        sender = supplier.vendor.email if from_vendor else self.briefing.controller
        usual = {"id": self._id("M"), "sender": sender, "dated": dated, "kind": kind, "about": about}
        mail = Mail.model_validate(usual | particulars)
        self._file("mails", mail, self._printer.mail(mail, supplier.vendor))
        return mail

    def _file(self, shelf: str, facts: Record, printed: PrintedRecord) -> None:
        self._facts[shelf].append(facts)
        self._printed.append(printed)

    def _id(self, prefix: str) -> str:
        return f"{prefix}-{self._serials.pop()}"

    def _office(self, layout: str) -> Office:
        style = draw_house_style(self.rng, self._country, self._language)
        return Office(style=style, layout=layout, voice=self.rng.getrandbits(31))

    def _new_firm(self) -> Firm:
        while True:
            (firm,) = draw_firms(self.rng, self._country, 1)
            if name_stem(firm.name) not in self._stems:
                self._stems.add(name_stem(firm.name))
                return firm


def _domain(firm: Firm) -> str:
    return "-".join(re.findall("[a-z]+", without_accents(name_stem(firm.name).casefold()))) + ".example"
