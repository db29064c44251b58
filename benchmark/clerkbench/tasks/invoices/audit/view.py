"""What the template prints: the invoice and, on the harder tiers, the papers to check it against."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from clerkbench.tasks.invoices.audit.bill import Bill, line_place, tax_place
from clerkbench.tasks.invoices.audit.case import AuditCase
from clerkbench.tasks.invoices.change_notes import view_notes
from clerkbench.tasks.invoices.goods import TAX_RATES
from clerkbench.tasks.invoices.office_circular import STANDING
from clerkbench.tasks.invoices.printout import LabelledValue, Printout
from clerkbench.tasks.invoices.three_way import GoodsReceipt, OrderFile


def view_case(case: AuditCase) -> dict[str, Any]:
    view: dict[str, Any] = {"sheet": _invoice_printout(case.bill)}
    if case.circular:
        view |= {
            "circular": case.circular.view(case.bill.office, "invoices"),
            "standing": STANDING,
            "rates": TAX_RATES,
        }
    if case.order:
        view |= {
            "enclosures": _enclosures(case.order, case.bill),
            "changes": view_notes(case.order.office, case.order.notes),
        }
    return view


def _invoice_printout(bill: Bill) -> Printout:
    office, lines = bill.office, bill.charges.lines
    title = "credit_note" if bill.is_credit_note else "invoice"
    heading: dict[str, str | date] = {f"{title}_number": bill.number, f"{title}_date": bill.dated}
    columns: dict[str, Sequence[str]] = {
        **office.goods_columns([line.goods for line in lines]),
        "tax_class": [line.tax_class for line in lines],
        "amount": [office.style.amount(bill.printed[line_place(at)]) for at in range(len(lines))],
    }
    return Printout(
        layout=office.layout,
        title=office.phrase(title),
        parties=[office.party("seller", bill.supplier), office.party("customer", bill.customer)],
        facts=office.facts(
            **heading,
            order_number=bill.order_number,
            place_of_supply=bill.place_of_supply,
            terms=bill.terms.wording(office.style.language) if bill.terms else None,
        ),
        table=office.table(columns),
        totals=_invoice_sums(bill),
        notes=[office.phrase("small_print")],
    )


def _invoice_sums(bill: Bill) -> list[LabelledValue]:
    office, charges, money = bill.office, bill.charges, bill.office.style.money
    of_class_a = f"{office.phrase('tax_class')} A" if "A" in charges.rates else ""
    rows = [office.adjustment(each, of_class_a) for each in charges.adjustments]
    rows += [(office.phrase(place), money(bill.printed[place])) for place in ("net", "excise") if place in bill.printed]
    names = charges.regime.split("+")
    for tax_class, rate in charges.rates.items():
        mark = f" [{tax_class}]" if tax_class else ""
        if tax_class:
            rows.append((office.phrase("taxable") + mark, money(bill.printed[f"taxable {tax_class}"])))
        share = bill.printed[tax_place(tax_class)] / len(names)
        rows += [
            (f"{office.phrase(name)} {office.style.percent(rate / len(names))}{mark}", money(share)) for name in names
        ]
    rows.append((office.phrase("total"), money(bill.printed["total"])))
    if charges.prepaid:
        rows += office.deposit(charges.prepaid, bill.printed["amount payable"])
    return rows


def _enclosures(order: OrderFile, bill: Bill) -> list[Printout]:
    office = order.office
    purchase_order = Printout(
        layout=office.layout,
        title=office.phrase("order"),
        parties=[office.party("buyer", bill.customer), office.party("seller", bill.supplier)],
        facts=office.facts(order_number=bill.order_number, order_date=order.dated),
        table=office.table(office.goods_columns(order.lines)),
    )
    receipts = [_receipt_printout(order, bill, receipt) for receipt in order.receipts]
    return [purchase_order, *receipts, _ledger_printout(order, bill)]


def _receipt_printout(order: OrderFile, bill: Bill, receipt: GoodsReceipt) -> Printout:
    stores, rows = order.stores, receipt.deliveries
    columns = {
        "code": [row.code for row in rows],
        "description": [row.description for row in rows],
        "unit": [stores.unit(row.unit, row.pack) for row in rows],
        "delivered": [str(row.delivered) for row in rows],
        "rejected": [str(row.rejected) for row in rows],
    }
    return Printout(
        layout=stores.layout,
        title=stores.phrase("receipt"),
        parties=[(stores.phrase("buyer"), [bill.customer.name, bill.customer.street])],
        facts=stores.facts(
            receipt_number=receipt.number, receipt_date=receipt.dated, order_number=receipt.order_number
        ),
        table=stores.table(columns),
    )


def _ledger_printout(order: OrderFile, bill: Bill) -> Printout:
    office, rows = order.office, order.ledger
    columns = {
        "code": [row.code for row in rows],
        "description": [row.description for row in rows],
        "invoice_number": [row.invoice_number for row in rows],
        "invoice_date": [office.style.day(row.dated) for row in rows],
        "quantity": [str(row.quantity) for row in rows],
        "unit": [office.unit(row.unit) for row in rows],
    }
    return Printout(
        layout=office.layout,
        title=office.phrase("ledger"),
        parties=[(office.phrase("buyer"), [bill.customer.name, bill.customer.street])],
        facts=office.facts(order_number=bill.order_number),
        table=office.table(columns),
    )
