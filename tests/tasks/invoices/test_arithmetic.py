"""Sums small enough to work on paper."""

from datetime import date
from decimal import Decimal as D

import pytest

from clerkbench.tasks.invoices.arithmetic import Adjustment, GoodsLine, Invoice
from clerkbench.tasks.invoices.terms import PaymentTerms


def line(quantity, price, rate, **more):
    return GoodsLine(code="X1", description="Goods", unit="piece", quantity=quantity, price=price, rate=rate, **more)


def test_tax_is_rounded_once_a_rate_and_halves_go_up():
    totals = Invoice(regime="VAT", lines=[line(1, "0.35", 10)] * 3).totals()
    assert (totals.net, totals.tax) == (D("1.05"), D("0.11"))


def test_excise_is_taxed_but_not_discounted():
    totals = Invoice(regime="VAT", lines=[line(100, "12.50", 20, discount=20, duty=1)]).totals()
    assert (totals.net, totals.excise, totals.tax, totals.gross) == (1000, 100, 220, 1320)


def test_allowances_and_charges_move_the_base_of_their_own_rate():
    adjustments = [Adjustment(reason="freight", amount=20, rate=19), Adjustment(reason="rebate", amount=-10, rate=7)]
    invoice = Invoice(
        regime="VAT", lines=[line(2, 50, 19), line(3, 20, 7)], adjustments=adjustments, prepaid=50, round_off="-0.30"
    )
    totals = invoice.totals()
    assert [(row.base, row.amount) for row in totals.taxes] == [(50, D("3.50")), (120, D("22.80"))]
    assert (totals.net, totals.gross, totals.payable) == (170, D("196.30"), 146)


@pytest.mark.parametrize(("regime", "tax"), [("IGST", "18.01"), ("CGST+SGST", "18.02")])
def test_the_two_halves_of_gst_are_rounded_apart(regime, tax):
    assert Invoice(regime=regime, lines=[line(1, "100.06", 18)]).totals().tax == D(tax)


def test_a_credit_note_undoes_its_invoice_even_on_a_half():
    sold = line(1, "10.00", "8.25")
    totals = [Invoice(regime="sales tax", lines=[each]).totals().gross for each in (sold, sold.returned())]
    assert totals == [D("10.83"), D("-10.83")]


@pytest.mark.parametrize(
    ("terms", "issued", "due"),
    [
        (PaymentTerms(days=30), date(2026, 1, 31), date(2026, 3, 2)),
        (PaymentTerms(days=30, discount_percent=2, discount_days=10), date(2026, 1, 1), date(2026, 1, 31)),
        (PaymentTerms(days=10, from_month_end=True), date(2028, 2, 1), date(2028, 3, 10)),
        (PaymentTerms(days=10, from_month_end=True), date(2026, 12, 31), date(2027, 1, 10)),
    ],
)
def test_due_dates(terms, issued, due):
    assert terms.due_date(issued) == due


@pytest.mark.parametrize(("day", "payable"), [(11, "98.24"), (12, "100.25")])
def test_an_early_payment_discount_lasts_through_its_last_day(day, payable):
    terms = PaymentTerms(days=30, discount_percent=2, discount_days=10)
    assert terms.payable(D("100.25"), date(2026, 1, 1), date(2026, 1, day)) == D(payable)
