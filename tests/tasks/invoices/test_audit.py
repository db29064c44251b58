"""invoice_audit: invoices worked on paper, what the generator promises, and grading."""

import json
from datetime import date, timedelta
from decimal import Decimal as D
from functools import cache

import pytest

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.episodes.generate import make_episode
from clerkbench.tasks.invoices.arithmetic import GoodsLine
from clerkbench.tasks.invoices.audit.bill import Bill, Charges
from clerkbench.tasks.invoices.audit.case import AuditCase
from clerkbench.tasks.invoices.audit.solve import audit
from clerkbench.tasks.invoices.audit.task import TASK
from clerkbench.tasks.invoices.change_notes import ChangeNote
from clerkbench.tasks.invoices.house_style import HouseStyle
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.office_circular import OfficeCircular
from clerkbench.tasks.invoices.parties import Firm
from clerkbench.tasks.invoices.three_way import Delivery, EarlierBilling, GoodsReceipt, OrderFile

DAY = date(2026, 3, 10)
STYLE = HouseStyle(country="IN", language="en", money_pattern="₹{}", date_pattern="{d} {month} {y}")
OFFICE = Office(style=STYLE, layout="markdown", voice=1)
FIRM = Firm(name="Amaltas Traders", street="1, Ring Road", town="Pune", state="Maharashtra", tax_id="27")
CIRCULAR = OfficeCircular(voice="memo", number=1, dated=DAY, effective=DAY, figures={"rate_B": 6, "price_tolerance": 1})
PLACES = ("line 1", "line 2", "net", "taxable A", "tax A", "taxable B", "tax B", "total")


def line(code, quantity, price, **more):
    return GoodsLine(code=code, description="Goods", unit="piece", quantity=quantity, price=price, rate=0, **more)


def case(first, second, printed=None, order=None, regime="CGST+SGST", rate_b=6):
    charges = Charges(regime=regime, lines=[(first, "A"), (second, "B")], rates={"A": 18, "B": rate_b})
    bill = Bill(
        office=OFFICE,
        number="1",
        order_number="PO-1",
        dated=DAY,
        supplier=FIRM,
        customer=FIRM,
        place_of_supply="Maharashtra",
        terms=None,
        charges=charges,
        printed=dict(zip(PLACES, printed, strict=True)) if printed else charges.work_out(),
    )
    return AuditCase(bill=bill, circular=CIRCULAR, order=order)


def findings(audited):
    return sorted(tuple(finding.values()) for finding in TASK.answer(TASK.solve(audited))["findings"])


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ((1000, 200, 1200, 1000, 180, 200, 12, 1392), []),
        ((1100, 200, 1300, 1100, 198, 200, 12, 1510), [("line 1", "wrong_amount", 1000)]),
        ((1000, 200, 1200, 1000, 180, 300, 18, 1398), [("taxable B", "wrong_sum", 200)]),
        ((1000, 200, 1200, 1000, 108, 200, 12, 1320), [("tax A", "wrong_tax", 180)]),
        (
            (1100, 200, 1300, 1100, 198, 200, 12, 1150),
            [("line 1", "wrong_amount", 1000), ("total", "wrong_sum", 1392)],
        ),
    ],
)
def test_a_figure_that_follows_from_a_wrong_one_is_no_finding(printed, expected):
    audited = case(line("A1", 10, 100), line("B1", 4, 50), printed)
    assert findings(audited) == expected
    assert TASK.solve(audited).amounts == {"net": 1200, "tax": 192, "amount_payable": 1392}


MISCHARGED = case(line("A1", 40, 10), line("B1", 4, 50), regime="IGST", rate_b=5)


def test_discount_rate_and_type_of_tax_follow_the_rules_in_force():
    expected = [
        ("line 1", "wrong_discount", 5),
        ("tax B", "wrong_rate", 6),
        ("tax type", "wrong_tax_type", "CGST+SGST"),
    ]
    assert findings(MISCHARGED) == expected
    assert TASK.solve(MISCHARGED).amounts == {"net": 580, "tax": D("80.40"), "amount_payable": D("660.40")}
    not_yet = CIRCULAR.model_copy(update={"effective": DAY + timedelta(1)})
    assert findings(MISCHARGED.model_copy(update={"circular": not_yet})) == [expected[0], expected[2]]


def receipt(order_number, days_late, *rows):
    deliveries = [
        Delivery(code=code, description="Goods", unit="piece", pack=pack, delivered=delivered, rejected=rejected)
        for code, pack, delivered, rejected in rows
    ]
    return GoodsReceipt(number="GR", order_number=order_number, dated=DAY + timedelta(days_late), deliveries=deliveries)


# Of A1, 24 + 48 were accepted and 24 billed, which leaves 4 cases of 12 at 12 x 10. All of B1 has been billed.
ORDER = OrderFile(
    office=OFFICE,
    stores=OFFICE,
    dated=DAY - timedelta(30),
    lines=[line("A1", 120, 9), line("B1", 5, 50)],
    notes=[
        ChangeNote(number="1", dated=DAY, agreed=True, kind="price", item="A1", figure=10),
        ChangeNote(number="2", dated=DAY + timedelta(1), agreed=True, kind="price", item="A1", figure=11),
    ],
    receipts=[
        receipt("PO-1", -20, ("A1", 1, 24, 0), ("B1", 1, 5, 0)),
        receipt("PO-1", 0, ("A1", 12, 5, 1)),
        receipt("PO-1", 1, ("A1", 12, 3, 0)),
        receipt("PO-2", -1, ("A1", 12, 3, 0)),
    ],
    ledger=[
        EarlierBilling(invoice_number="0", dated=DAY, code=code, description="Goods", unit="piece", quantity=quantity)
        for code, quantity in (("A1", 24), ("B1", 5))
    ],
)


@pytest.mark.parametrize(
    ("cases", "price", "code", "expected", "net"),
    [
        (4, "121.20", "B1", [("line 2", "already_billed", 0)], "484.80"),
        (4, "121.21", "B1", [("line 1", "wrong_price", 120), ("line 2", "already_billed", 0)], "480"),
        (5, "120.00", "Z9", [("line 1", "wrong_quantity", 4), ("line 2", "not_ordered", 0)], "480"),
    ],
)
def test_the_three_way_match(cases, price, code, expected, net):
    audited = case(line("A1", cases, price, pack=12), line(code, 5, 50), order=ORDER)
    assert (findings(audited), TASK.solve(audited).amounts["net"]) == (expected, D(net))


@cache
def generated(difficulty):
    return [TASK.generate(Draw(TASK.name, difficulty, str(key))) for key in range(100)]


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_a_fifth_are_clean_and_no_error_is_within_rounding(difficulty):
    clean = 0
    for each in generated(difficulty):
        found, right = audit(each.case)
        printed = each.case.bill.printed
        assert list(TASK.solve(each.case).traps) == sorted(each.planted)
        assert found or printed == right
        assert all(abs(printed[where] - right[where]) >= 1 for where, _, _ in found if where != "tax type")
        clean += not found
    assert clean == 20


def test_trusting_the_paper_pays_less_at_each_tier():
    means = [
        sum(TASK.grade(TASK.solve(each.case), TASK.naive(each.case)).score for each in generated(difficulty))
        for difficulty in DIFFICULTIES
    ]
    assert means[0] > means[1] > means[2]


DISCOUNT = {"where": "line 1", "kind": "wrong_discount", "correct_value": 5}
RATE = {"where": "tax B", "kind": "wrong_rate", "correct_value": 6}
TYPE = {"where": "tax type", "kind": "wrong_tax_type", "correct_value": "CGST+SGST"}
RESPELT = [
    {"Where": "Tax_Type", "Kind": "Wrong tax type", "Correct Value": "SGST and CGST"},
    RATE | {"where": "tax [B]", "correct_value": "6%"},
    DISCOUNT | {"where": 1},
]


@pytest.mark.parametrize(
    ("given", "f1", "kinds"),
    [
        (RESPELT, 1, []),
        ([DISCOUNT], 1 / 2, ["missing"] * 2),
        ([DISCOUNT, RATE, TYPE, RATE], 6 / 7, ["extra"]),
        ([DISCOUNT, RATE | {"correct_value": 5}, RATE, TYPE], 6 / 7, ["wrong_value"]),
        ([DISCOUNT, RATE, TYPE | {"correct_value": "CGST"}], 2 / 3, ["wrong_value"]),
        ([DISCOUNT, RATE | {"kind": "wrong_tax"}, TYPE], 2 / 3, ["wrong_kind"]),
        (None, 0, ["wrong_type"]),
    ],
)
def test_findings_earn_half_by_their_f1(given, f1, kinds):
    episode = make_episode("paper", TASK, "medium", MISCHARGED)
    grade = clerkbench.grade(episode, json.dumps({"findings": given, "net": 580, "tax": 80.4, "amountPayable": 660.4}))
    assert (grade.score, [mistake.kind for mistake in grade.mistakes]) == (pytest.approx((f1 + 1) / 2), kinds)


@pytest.mark.parametrize(("reply", "score"), [('{"findings": []}', 1 / 2), ('{"net": 1200}', 1 / 6)])
def test_a_clean_invoice_needs_an_explicit_empty_list(reply, score):
    episode = make_episode("paper", TASK, "medium", case(line("A1", 10, 100), line("B1", 4, 50)))
    assert clerkbench.grade(episode, reply).score == score
