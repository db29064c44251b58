"""An account small enough to work on paper."""

import json
from datetime import date
from decimal import Decimal
from random import Random

import pytest

import clerkbench
from clerkbench.core.task import UnsolvableError
from clerkbench.env.older_environments import fixed_fields
from clerkbench.episodes.generate import make_episode
from clerkbench.tasks.invoices.house_style import draw_house_style
from clerkbench.tasks.invoices.parties import draw_firms
from clerkbench.tasks.invoices.payment_matching.case import Allowances, CreditCircular, OpenItem, Payment, PaymentCase
from clerkbench.tasks.invoices.payment_matching.task import TASK
from clerkbench.tasks.invoices.terms import PaymentTerms

NET, TWO_TEN = PaymentTerms(days=30), PaymentTerms(days=30, discount_percent=2, discount_days=10)
RIGHT = {"TX1": ["INV-10001", "INV-10002"], "TX2": ["INV-10003", "CN-10004", "INV-10015"]}


def item(number, day, amount, terms=NET, **marks):
    return OpenItem(number=number, issued=date(2026, 3, day), amount=Decimal(amount), terms=terms, **marks)


SUPPLIER, CUSTOMER = draw_firms(Random(0), "GB", 2)
CASE = PaymentCase(
    style=draw_house_style(Random(0), "GB"),
    items_layout="table",
    statement_layout="table",
    supplier=SUPPLIER,
    customer=CUSTOMER,
    bank="Wealdstoke Bank",
    fewest=2,
    most=3,
    items=(
        item("INV-10001", 2, "100.25", TWO_TEN),  # Paid on the last day of grace; 2.005 off rounds to 2.01.
        item("INV-10002", 1, "200.00", TWO_TEN),  # Paid a day too late.
        item("INV-10003", 5, "1000.00", TWO_TEN),  # Paid on the last of the circular's 5 days of grace.
        item("CN-10004", 6, "-50.00", None),
        item("INV-10015", 7, "400.00"),
        item("INV-10026", 7, "400.00"),  # Only the garbled reference rules this one out.
        item("INV-10027", 8, "200.00", disputed=True),
        item("INV-10028", 15, "200.00"),  # Dated after TX1.
    ),
    payments=(
        # 98.24 + 200.00 - 15.00
        Payment(id="TX1", paid=date(2026, 3, 14), amount=Decimal("283.24"), charged=True, order="10026"),
        # 980.00 - 50.00 + 400.00 - 22.50
        Payment(id="TX2", paid=date(2026, 3, 20), amount=Decimal("1307.50"), charged=True, references=("inv 1001?",)),
    ),
    circular=CreditCircular(
        layout="policy",
        number=1,
        issued=date(2026, 3, 10),
        effective=date(2026, 3, 20),
        allowances=Allowances(grace_days=5, bank_charge=Decimal("22.50")),
    ),
)
EPISODE = make_episode("paper", TASK, "medium", CASE)


def test_the_paper_case():
    assert json.loads(EPISODE.answer) == {"payments": RIGHT}
    assert TASK.solve(CASE).traps == (
        ("bank_charge", "TX1"),
        ("circular_charge", "TX2"),
        ("circular_grace", "INV-10003"),
        ("credit_note", "CN-10004"),
        ("discount_in_grace", "INV-10001"),
        ("discount_lapsed", "INV-10002"),
        ("disputed_twin", "INV-10027"),
        ("garbled_reference", "TX2"),
        ("later_twin", "INV-10026"),
        ("later_twin", "INV-10028"),
        ("order_number", "TX1"),
    )


def test_without_the_reference_two_allocations_fit():
    payments = tuple(payment.model_copy(update={"references": ()}) for payment in CASE.payments)
    with pytest.raises(UnsolvableError, match="More than one"):
        TASK.solve(CASE.model_copy(update={"payments": payments}))


@pytest.mark.parametrize(
    ("payments", "score", "mistakes"),
    [
        ({"tx 1": ["inv 10002", 10001], "TX2": ["10015", "CN10004", "Invoice No. INV-10003"]}, 1, []),
        (RIGHT | {"TX1": ["INV-10001", "INV-10027"]}, 0.5, ["wrong_items"]),
        (RIGHT | {"TX1": ["INV-10001", "INV-10027 or INV-10002"]}, 0.5, ["wrong_items"]),
        (RIGHT | {"TX1": ["INV-10001", "INV-10002", "10002"]}, 0.5, ["repeated"]),
        (RIGHT | {"TX2": ["INV-10003", "INV-10015"]}, 0.5, ["wrong_items"]),
        (RIGHT | {"TX2": RIGHT["TX1"]}, 0, ["repeated", "wrong_items"]),
        ({"TX1": RIGHT["TX1"]}, 0.5, ["missing"]),
        ({name: [item.number for item in CASE.items] for name in RIGHT}, 0, ["wrong_items"] * 2),
    ],
)
def test_scores_worked_on_paper(payments, score, mistakes):
    graded = clerkbench.grade(EPISODE, json.dumps({"Payments": payments}))
    assert (graded.score, [mistake.kind for mistake in graded.mistakes]) == (score, mistakes)


def test_a_payment_whose_references_name_everything_earns_nothing():
    first, second = CASE.payments
    case = CASE.model_copy(update={"payments": (first.model_copy(update={"references": ("10001", "10002")}), second)})
    assert TASK.grade(TASK.solve(case), {"payments": {"TX1": RIGHT["TX1"]}}).score == 0


def test_the_observation_is_the_printed_account():
    assert fixed_fields(TASK.name, CASE, EPISODE.documents) == {"raw_text": EPISODE.documents}
