"""What the template prints of each kind of document."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from clerkbench.tasks.invoices.arithmetic import add_up
from clerkbench.tasks.invoices.change_notes import view_notes
from clerkbench.tasks.invoices.extraction.case import (
    ExtractionCase,
    PlainInvoice,
    PurchaseOrder,
    Statement,
)
from clerkbench.tasks.invoices.extraction.own import OwnDocument
from clerkbench.tasks.invoices.office_circular import STANDING
from clerkbench.tasks.invoices.printout import LabelledValue, PrintedTable, Printout
from clerkbench.tasks.invoices.terms import PaymentTerms

_PERIOD = timedelta(30)  # What one statement covers.


def view_case(case: ExtractionCase) -> dict[str, Any]:
    paper = case.paper
    view: dict[str, Any] = {"form": paper.form, "fields": case.kinds}
    if isinstance(paper, OwnDocument):
        lists = {items.name: dict(items.columns) for items in paper.lists}
        return view | {"text": paper.text, "lists": lists, "descriptions": paper.descriptions}
    view["standing"] = STANDING
    if isinstance(paper, PlainInvoice):
        view["sheet"] = _invoice_printout(paper)
    elif isinstance(paper, Statement):
        view["sheet"] = _statement_printout(paper)
        view["circular"] = paper.circular.view(paper.office, "statements")
    else:
        view["sheet"] = _order_printout(paper)
        view["circular"] = paper.circular.view(paper.office, "orders")
        view["changes"] = view_notes(paper.office, paper.notes)
    return view


def _invoice_printout(paper: PlainInvoice) -> Printout:
    office, money, totals = paper.office, paper.office.style.money, paper.invoice.totals()
    title = "credit_note" if totals.gross < 0 else "invoice"
    heading: dict[str, str | date] = {f"{title}_number": paper.number, f"{title}_date": paper.dated}
    sums = [*office.sums(paper.invoice), (office.phrase("total"), money(totals.gross))]
    if paper.invoice.prepaid:
        sums += office.deposit(paper.invoice.prepaid, totals.payable)
    return Printout(
        layout=office.layout,
        title=office.phrase(title),
        parties=[office.party("seller", paper.vendor), office.party("customer", paper.customer)],
        facts=office.facts(**heading, order_number=paper.order_number, terms=_invoice_terms(paper)),
        table=office.goods_table(paper.invoice),
        totals=sums,
        notes=[office.phrase("small_print")],
    )


def _invoice_terms(paper: PlainInvoice) -> str | None:
    if paper.terms and paper.terms.days and paper.terms == PaymentTerms(days=paper.terms.days):
        return paper.office.phrase("net_terms", days=paper.terms.days)
    return paper.terms.wording() if paper.terms else None


def _statement_printout(statement: Statement) -> Printout:
    office, day = statement.office, statement.office.style.day
    consignee = [office.party("ship_to", statement.consignee)] if statement.consignee else []
    return Printout(
        layout=office.layout,
        title=office.phrase("statement"),
        parties=[office.party("seller", statement.seller), *consignee, office.party("customer", statement.customer)],
        facts=office.facts(
            statement_number=statement.number,
            period=f"{day(statement.period_end - _PERIOD + timedelta(1))} – {day(statement.period_end)}",
            last_statement=statement.dated - _PERIOD,
            statement_date=statement.dated,
            due_date=statement.due if isinstance(statement.due, date) else None,
            next_statement=statement.period_end + _PERIOD + timedelta(3),
            terms=_statement_terms(statement),
            sent_by=office.phrase("post" if statement.by_post else "email"),
        ),
        table=office.goods_table(statement.invoice),
        totals=_statement_sums(statement),
        notes=[office.phrase("small_print" if statement.invoice.totals().taxes else "untaxed")],
    )


def _statement_terms(statement: Statement) -> str | None:
    if isinstance(statement.due, PaymentTerms):
        return statement.due.wording(statement.office.style.language)
    return statement.office.phrase("standard_terms") if statement.due == "standard" else None


def _statement_sums(statement: Statement) -> list[LabelledValue]:
    office, invoice, totals = statement.office, statement.invoice, statement.invoice.totals()
    rows = [
        (office.phrase("period_total"), None if statement.unprinted == "Total" else totals.gross),
        (office.phrase("brought_forward"), statement.brought_forward),
        (office.phrase("paid_on", day=office.style.day(statement.paid_on)), -invoice.prepaid),
        (office.phrase("round_off"), invoice.round_off or None),
        (office.phrase("balance"), totals.payable + statement.brought_forward),
    ]
    printed = [(label, office.style.money(amount)) for label, amount in rows if amount is not None]
    return office.sums(invoice, show_net=statement.unprinted != "Subtotal") + printed


def _order_printout(order: PurchaseOrder) -> Printout:
    office, totals = order.office, order.invoice.totals()
    roles = {"buyer": order.buyer, "carrier": order.carrier, "seller": order.supplier}
    return Printout(
        layout=office.layout,
        title=office.phrase("order"),
        parties=[office.party(role, firm) for role, firm in roles.items()],
        facts=office.facts(
            quotation=order.quotation,
            quoted_on=order.quoted_on,
            replaces=order.replaces,
            order_number=order.number,
            printed_on=order.printed_on,
            order_date=order.dated,
            shipment=_order_shipment(order),
            valid_until=order.quoted_on + timedelta(120),
        ),
        table=_paged_table(order),
        totals=[
            *office.sums(order.invoice),
            (office.phrase("total" if totals.taxes else "untaxed_total"), office.style.money(totals.gross)),
        ],
        notes=[
            office.phrase("budget", money=office.style.money(order.budget)),
            *(office.phrase(f"for_{each.purpose}", account=office.account(each.account)) for each in order.accounts),
            office.phrase("small_print" if totals.taxes else "untaxed"),
        ],
    )


def _order_shipment(order: PurchaseOrder) -> str | date:
    if isinstance(order.shipment, date):
        return order.shipment
    if isinstance(order.shipment, int):
        return order.office.phrase("days_after_order", days=order.shipment)
    return order.office.phrase("standard_lead" if order.shipment else "to_be_advised")


def _paged_table(order: PurchaseOrder) -> PrintedTable:
    office, lines = order.office, order.invoice.lines
    breaks = {
        row: [
            f"{office.phrase('carried')}: {office.style.money(add_up(line.amount for line in lines[:row]))}",
            *([office.phrase("smudge")] if page == 2 else []),
            f"- - - - - {office.phrase('page', page=page)} - {order.buyer.name} - - - - -",
        ]
        for page, row in enumerate(range(order.rows_per_page, len(lines), order.rows_per_page), 2)
    }
    return replace(office.goods_table(order.invoice), breaks=breaks)
