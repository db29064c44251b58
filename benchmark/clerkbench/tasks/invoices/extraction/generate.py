"""Drawing a document to read: a plain invoice (easy), a billing statement (medium) or a purchase order (hard)."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks.invoices.arithmetic import ZERO, Invoice, Regime, percent_of
from clerkbench.tasks.invoices.extraction.case import Due, ExtractionCase, PlainInvoice, Statement
from clerkbench.tasks.invoices.extraction.generate_order import draw_purchase_order
from clerkbench.tasks.invoices.extraction.solve import absent_trap
from clerkbench.tasks.invoices.goods import draw_adjustments, draw_day, draw_lines, draw_money, draw_serials, regime_for
from clerkbench.tasks.invoices.house_style import HouseStyle
from clerkbench.tasks.invoices.office import draw_office
from clerkbench.tasks.invoices.office_circular import draw_circular, office_circular_trap
from clerkbench.tasks.invoices.parties import draw_firms
from clerkbench.tasks.invoices.terms import PaymentTerms, draw_terms


def generate_case(draw: Draw) -> Generated[ExtractionCase]:
    if draw.difficulty == "easy":
        return _draw_plain_invoice(draw)
    if draw.difficulty == "medium":
        return _draw_statement(draw)
    return draw_purchase_order(draw)


def _draw_plain_invoice(draw: Draw) -> Generated[ExtractionCase]:
    rng = draw.rng
    office = draw_office(draw, "invoice")
    country, dated = office.style.country, draw_day(rng)
    vendor, customer = draw_firms(rng, country, 2, one_town=rng.randrange(3) == 0)
    twist = rng.choices(("", "credit_note", "deposit", "no_terms"), (6, 1, 2, 1))[0]
    lines = draw_lines(rng, office.style, rng.randint(1, 5))
    terms = rng.choices((draw_terms(rng), draw_terms(rng, discount=True), PaymentTerms(days=0)), (7, 2, 1))[0]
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
    if not has_terms:
        planted.append(absent_trap("Terms"))
    return Generated(ExtractionCase(paper=paper), planted)


def _draw_statement(draw: Draw) -> Generated[ExtractionCase]:
    rng = draw.rng
    office = draw_office(draw, "statement")
    country, dated = office.style.country, draw_day(rng)
    seller, customer, consignee = draw_firms(rng, country, 3, one_town=rng.randrange(3) == 0)
    regime = regime_for(country, seller.state, customer.state)
    due, by_post = _draw_due(rng, dated), rng.randrange(3) > 0
    figures = {"standard_days": rng.choice((14, 20, 21, 40, 45)), "postal_days": rng.randint(3, 6)}
    circular, applies = draw_circular(draw, dated, figures)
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
        (absent_trap("DueDate"), due is None),
        (absent_trap("Tax"), taxes == "none"),
        (Trap("derived_field", "DueDate"), due and not isinstance(due, date)),
        (Trap("derived_field", paper.unprinted or ""), paper.unprinted),
        (Trap("tax_in_parts"), taxes == "mixed" or (taxes == "one" and regime == "CGST+SGST")),
        (Trap("arrears"), arrears),
        (Trap("consignee"), paper.consignee),
        (office_circular_trap(applies), due == "standard" or (by_post and isinstance(due, PaymentTerms))),
    ]
    return Generated(ExtractionCase(paper=paper), [trap for trap, present in planted if present])


def _draw_due(rng: Random, dated: date) -> Due:
    ways: list[Due] = [
        "standard",
        draw_terms(rng),
        draw_terms(rng, discount=True),
        PaymentTerms(days=rng.choice((10, 15, 30, 45)), from_month_end=True),
        dated + timedelta(rng.randint(10, 45)),
        None,
    ]
    return rng.choices(ways, (7, 3, 3, 3, 2, 2))[0]


def _draw_charges(rng: Random, style: HouseStyle, regime: Regime, taxes: str, owed: Decimal, paid: Decimal) -> Invoice:
    lines = draw_lines(rng, style, rng.randint(4, 8), mixed=taxes == "mixed")
    invoice = Invoice(regime=regime, lines=tuple(lines), adjustments=draw_adjustments(rng, style, lines), prepaid=paid)
    if taxes == "none":
        invoice = invoice.untaxed()
    balance = invoice.totals().payable + owed
    to_the_rupee = balance.to_integral_value(ROUND_HALF_UP) - balance
    return invoice.model_copy(update={"round_off": to_the_rupee if style.country == "IN" else ZERO})
