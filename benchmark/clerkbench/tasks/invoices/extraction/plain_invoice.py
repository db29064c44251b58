"""Easy extraction: a clearly labelled invoice or credit note."""

from datetime import date
from typing import Any, ClassVar, Literal

from clerkbench.core.draw import Draw
from clerkbench.core.task import Trap
from clerkbench.tasks.invoices.arithmetic import ZERO, Invoice, percent_of
from clerkbench.tasks.invoices.extraction.paper import Kinds, Paper, Values, absent
from clerkbench.tasks.invoices.goods import draw_day, draw_lines, draw_serials, regime_for
from clerkbench.tasks.invoices.office import draw_office
from clerkbench.tasks.invoices.parties import Firm, draw_firms
from clerkbench.tasks.invoices.sheet import Sheet
from clerkbench.tasks.invoices.terms import Terms, draw_terms


class PlainInvoice(Paper):
    FIELDS: ClassVar[Kinds] = {
        "InvoiceNumber": "identifier",
        "Date": "date",
        "Vendor": "name",
        "Total": "amount",
        "Terms": "terms",
    }

    form: Literal["invoice"] = "invoice"
    number: str
    order_number: str | None
    dated: date
    vendor: Firm
    customer: Firm
    terms: Terms | None
    invoice: Invoice

    def values(self) -> Values:
        return {
            "InvoiceNumber": self.number,
            "Date": self.dated,
            "Vendor": self.vendor.name,
            "Total": self.invoice.totals().gross,
            "Terms": self.terms.wording() if self.terms else None,
        }

    def traps(self) -> list[Trap]:
        found = {"credit_note": self.invoice.totals().gross < 0, "deposit": self.invoice.prepaid}
        return [Trap(kind) for kind, present in found.items() if present]

    def view(self) -> dict[str, Any]:
        office, money, totals = self.office, self.office.style.money, self.invoice.totals()
        title = "credit_note" if totals.gross < 0 else "invoice"
        heading: dict[str, str | date] = {f"{title}_number": self.number, f"{title}_date": self.dated}
        sums = [*office.sums(self.invoice), (office.say("total"), money(totals.gross))]
        if self.invoice.prepaid:
            sums += office.deposit(self.invoice.prepaid, totals.payable)
        sheet = Sheet(
            layout=office.layout,
            title=office.say(title),
            parties=[office.party("seller", self.vendor), office.party("customer", self.customer)],
            facts=office.facts(**heading, order_number=self.order_number, terms=self._printed_terms()),
            table=office.goods_table(self.invoice),
            totals=sums,
            notes=[office.say("small_print")],
        )
        return {"sheet": sheet}

    def _printed_terms(self) -> str | None:
        if self.terms and self.terms.days and self.terms == Terms(days=self.terms.days):
            return self.office.say("net_terms", days=self.terms.days)
        return self.terms.wording() if self.terms else None


def draw_plain_invoice(draw: Draw) -> tuple[PlainInvoice, list[Trap]]:
    rng = draw.rng
    office = draw_office(draw, "invoice")
    country, dated = office.style.country, draw_day(rng)
    vendor, customer = draw_firms(rng, country, 2, one_town=rng.randrange(3) == 0)
    twist = rng.choices(("", "credit_note", "deposit", "no_terms"), (6, 1, 2, 1))[0]
    lines = draw_lines(rng, office.style, rng.randint(1, 5))
    terms = rng.choices((draw_terms(rng), draw_terms(rng, discount=True), Terms(days=0)), (7, 2, 1))[0]
    has_terms = twist not in ("credit_note", "no_terms")
    paper = PlainInvoice(
        office=office,
        number=draw_serials(rng, "CN" if twist == "credit_note" else rng.choice(("INV", "SI", "TX", "B")), dated)[0],
        order_number=draw_serials(rng, "PO", dated)[0] if rng.randrange(2) else None,
        dated=dated,
        vendor=vendor,
        customer=customer,
        terms=terms if has_terms else None,
        invoice=Invoice(
            regime=regime_for(country, vendor.state, customer.state),
            lines=tuple(line.returned() if twist == "credit_note" else line for line in lines),
            prepaid=percent_of(lines[0].amount, 50) if twist == "deposit" else ZERO,
        ),
    )
    planted = [Trap(twist)] if twist in ("credit_note", "deposit") else []
    return paper, planted if has_terms else [*planted, absent("Terms")]
