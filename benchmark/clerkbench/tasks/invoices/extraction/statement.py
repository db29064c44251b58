"""Medium extraction: a billing statement, with several dates and a balance that is not its total."""

from collections.abc import Mapping
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from typing import Any, ClassVar, Literal

from clerkbench.core.draw import Draw
from clerkbench.core.task import Trap
from clerkbench.tasks.invoices.arithmetic import ZERO, Invoice, Regime, percent_of
from clerkbench.tasks.invoices.circular import STANDING, Circular, circular_trap, draw_circular
from clerkbench.tasks.invoices.extraction.paper import Kinds, Paper, Values, absent
from clerkbench.tasks.invoices.goods import draw_adjustments, draw_day, draw_lines, draw_money, draw_serials, regime_for
from clerkbench.tasks.invoices.office import draw_office
from clerkbench.tasks.invoices.parties import Firm, draw_firms
from clerkbench.tasks.invoices.sheet import Pair, Sheet
from clerkbench.tasks.invoices.style import Style
from clerkbench.tasks.invoices.terms import Terms, draw_terms

Due = date | Terms | Literal["standard"] | None
_PERIOD = timedelta(30)


class Statement(Paper):
    FIELDS: ClassVar[Kinds] = {
        "Customer": "name",
        "StatementDate": "date",
        "DueDate": "date",
        "Subtotal": "amount",
        "Tax": "amount",
        "Total": "amount",
    }

    form: Literal["statement"] = "statement"
    circular: Circular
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

    def values(self) -> Values:
        return self._values(self.circular.figures_on(self.dated))

    def face_values(self) -> Values:
        return self._values(STANDING)

    def _values(self, figures: Mapping[str, Decimal]) -> Values:
        totals = self.invoice.totals()
        return {
            "Customer": self.customer.name,
            "StatementDate": self.dated,
            "DueDate": self._due_date(figures),
            "Subtotal": totals.net,
            "Tax": totals.tax if totals.taxes else None,
            "Total": totals.gross,
        }

    def _due_date(self, figures: Mapping[str, Decimal]) -> date | None:
        if self.due is None or isinstance(self.due, date):
            return self.due
        terms = self.due if isinstance(self.due, Terms) else Terms(days=int(figures["standard_days"]))
        return terms.due_date(self.dated) + timedelta(int(figures["postal_days"]) if self.by_post else 0)

    def traps(self) -> list[Trap]:
        found = {
            Trap("derived_field", "DueDate"): isinstance(self.due, Terms | str),
            Trap("derived_field", self.unprinted or ""): self.unprinted,
            Trap("tax_in_parts"): len(self.invoice.totals().taxes) > 1,
            Trap("arrears"): self.brought_forward != self.invoice.prepaid,
            Trap("consignee"): self.consignee,
            self.circular.trap(self.dated): self._due_date(STANDING)
            != self._due_date(STANDING | self.circular.figures),
        }
        return [trap for trap, present in found.items() if present]

    def view(self) -> dict[str, Any]:
        office, day = self.office, self.office.style.day
        consignee = [office.party("ship_to", self.consignee)] if self.consignee else []
        sheet = Sheet(
            layout=office.layout,
            title=office.say("statement"),
            parties=[office.party("seller", self.seller), *consignee, office.party("customer", self.customer)],
            facts=office.facts(
                statement_number=self.number,
                period=f"{day(self.period_end - _PERIOD + timedelta(1))} – {day(self.period_end)}",
                last_statement=self.dated - _PERIOD,
                statement_date=self.dated,
                due_date=self.due if isinstance(self.due, date) else None,
                next_statement=self.period_end + _PERIOD + timedelta(3),
                terms=self._printed_terms(),
                sent_by=office.say("post" if self.by_post else "email"),
            ),
            table=office.goods_table(self.invoice),
            totals=self._sums(),
            notes=[office.say("small_print" if self.invoice.totals().taxes else "untaxed")],
        )
        return {"sheet": sheet, "circular": self.circular.view(office, "statements")}

    def _printed_terms(self) -> str | None:
        if isinstance(self.due, Terms):
            return self.due.wording(self.office.style.language)
        return self.office.say("standard_terms") if self.due == "standard" else None

    def _sums(self) -> list[Pair]:
        office, invoice, totals = self.office, self.invoice, self.invoice.totals()
        rows = [
            (office.say("period_total"), None if self.unprinted == "Total" else totals.gross),
            (office.say("brought_forward"), self.brought_forward),
            (office.say("paid_on", day=office.style.day(self.paid_on)), -invoice.prepaid),
            (office.say("round_off"), invoice.round_off or None),
            (office.say("balance"), totals.payable + self.brought_forward),
        ]
        printed = [(label, office.style.money(amount)) for label, amount in rows if amount is not None]
        return office.sums(invoice, show_net=self.unprinted != "Subtotal") + printed


def draw_statement(draw: Draw) -> tuple[Statement, list[Trap]]:
    rng = draw.rng
    office = draw_office(draw, "statement")
    country, dated = office.style.country, draw_day(rng)
    seller, customer, consignee = draw_firms(rng, country, 3, one_town=rng.randrange(3) == 0)
    regime = regime_for(country, seller.state, customer.state)
    due, by_post = _draw_due(rng, dated), rng.randrange(3) > 0
    figures = {"standard_days": rng.choice((14, 20, 21, 40, 45)), "postal_days": rng.randint(3, 6)}
    circular, in_force = draw_circular(draw, dated, figures)
    taxes = rng.choices(("none", "one", "mixed"), (1, 3, 5))[0]
    brought_forward, arrears = draw_money(rng, office.style, 20_000, 300_000), rng.randrange(3) > 0
    paid = percent_of(brought_forward, rng.randint(30, 90)) if arrears else brought_forward
    paper = Statement(
        office=office,
        circular=circular,
        number=draw_serials(rng, "ST", dated)[0],
        dated=dated,
        period_end=dated - timedelta(rng.randint(1, 5)),
        seller=seller,
        customer=customer,
        consignee=consignee if rng.randrange(2) else None,
        due=due,
        by_post=by_post,
        invoice=_draw_charges(rng, office.style, regime, taxes, brought_forward, paid),
        paid_on=dated - timedelta(rng.randint(6, 25)),
        brought_forward=brought_forward,
        unprinted=rng.choice((None, None, "Subtotal", "Total")),
    )
    planted = [
        (absent("DueDate"), due is None),
        (absent("Tax"), taxes == "none"),
        (Trap("derived_field", "DueDate"), due and not isinstance(due, date)),
        (Trap("derived_field", paper.unprinted or ""), paper.unprinted),
        (Trap("tax_in_parts"), taxes == "mixed" or (taxes == "one" and regime == "CGST+SGST")),
        (Trap("arrears"), arrears),
        (Trap("consignee"), paper.consignee),
        (circular_trap(in_force), due == "standard" or (by_post and isinstance(due, Terms))),
    ]
    return paper, [trap for trap, present in planted if present]


def _draw_due(rng: Random, dated: date) -> Due:
    ways: list[Due] = [
        "standard",
        draw_terms(rng),
        draw_terms(rng, discount=True),
        Terms(days=rng.choice((10, 15, 30, 45)), from_month_end=True),
        dated + timedelta(rng.randint(10, 45)),
        None,
    ]
    return rng.choices(ways, (7, 3, 3, 3, 2, 2))[0]


def _draw_charges(rng: Random, style: Style, regime: Regime, taxes: str, owed: Decimal, paid: Decimal) -> Invoice:
    lines = draw_lines(rng, style, rng.randint(4, 8), mixed=taxes == "mixed")
    invoice = Invoice(regime=regime, lines=tuple(lines), adjustments=draw_adjustments(rng, style, lines), prepaid=paid)
    if taxes == "none":
        invoice = invoice.untaxed()
    balance = invoice.totals().payable + owed
    to_the_rupee = balance.to_integral_value(ROUND_HALF_UP) - balance
    return invoice.model_copy(update={"round_off": to_the_rupee if style.country == "IN" else ZERO})
