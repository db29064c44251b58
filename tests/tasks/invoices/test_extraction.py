"""invoice_extraction: cases worked on paper, grading, and users' own documents."""

import json
import re
from datetime import date, timedelta
from decimal import Decimal as D
from functools import cache

import pytest

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.env.older_environments import changing_fields, fixed_fields, single_fields
from clerkbench.episodes.generate import draw_episode, make_episode
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks.invoices.arithmetic import Adjustment, GoodsLine, Invoice
from clerkbench.tasks.invoices.change_notes import ChangeNote
from clerkbench.tasks.invoices.extraction.case import ExtractionCase
from clerkbench.tasks.invoices.extraction.own import OwnDocument
from clerkbench.tasks.invoices.extraction.solve import right_values
from clerkbench.tasks.invoices.extraction.task import TASK
from clerkbench.tasks.invoices.terms import PaymentTerms

DAY = date(2026, 3, 10)


@cache
def episodes(difficulty):
    return [draw_episode(Draw(TASK.name, difficulty, str(key), may_hold_out=True), "t") for key in range(150)]


def paper(difficulty, figures, effective, **facts):
    """A generated paper dated DAY, with these facts and this circular in place of its own."""
    base = case_of(episodes(difficulty)[0]).paper
    circular = base.circular.model_copy(update={"figures": figures, "effective": effective})
    return base.model_copy(update={"dated": DAY, "circular": circular, **facts})


@pytest.mark.parametrize(
    ("due", "by_post", "effective", "expected"),
    [
        ("standard", False, DAY + timedelta(1), date(2026, 4, 9)),
        ("standard", True, DAY + timedelta(1), date(2026, 4, 11)),
        ("standard", True, DAY, date(2026, 3, 29)),
        (PaymentTerms(days=10, from_month_end=True), True, DAY, date(2026, 4, 15)),
        (date(2026, 4, 1), True, DAY, date(2026, 4, 1)),
        (None, True, DAY, None),
    ],
)
def test_a_statements_due_date(due, by_post, effective, expected):
    figures = {"standard_days": D(14), "postal_days": D(5)}
    assert right_values(paper("medium", figures, effective, due=due, by_post=by_post))["DueDate"] == expected


@pytest.mark.parametrize(
    ("effective", "expected"),
    [
        # 20 x 10 + 5 x 4 + 15 freight; excise 20 x 2; VAT 20% of 255 and 5% of 20.
        (DAY + timedelta(1), (date(2026, 3, 31), 235, 40, 52, 327)),
        # The longer window lets in note 5, which takes the gin to 20 x 9.
        (DAY, (date(2026, 4, 9), 215, 40, 48, 303)),
    ],
)
def test_an_order_stands_as_its_counting_notes_leave_it(effective, expected):
    def note(number, day, kind, item, figure=0, agreed=True):
        return ChangeNote(number=number, dated=DAY + timedelta(day), agreed=agreed, kind=kind, item=item, figure=figure)

    gin = GoodsLine(code="G", description="Gin", unit="bottle", quantity=10, price=10, rate=20, duty=2)
    tea = GoodsLine(code="T", description="Tea", unit="bag", quantity=5, price=4, rate=5)
    invoice = Invoice(regime="VAT", lines=[gin, tea], adjustments=[Adjustment(reason="freight", amount=15, rate=20)])
    notes = [
        note("1", 10, "quantity", "G", 20),
        note("2", 3, "quantity", "G", 12),
        note("3", 2, "cancel", "T"),
        note("4", 4, "withdraw", "3"),
        note("5", 11, "price", "G", 9),
        note("6", 5, "price", "T", 1, agreed=False),
        note("7", 16, "withdraw", "1"),
    ]
    figures = {"change_days": D(15), "lead_days": D(30)}
    values = right_values(paper("hard", figures, effective, invoice=invoice, notes=notes, shipment="standard"))
    assert tuple(values[name] for name in ("ShipmentDate", "NetAmount", "ExciseDuty", "VAT", "Total")) == expected


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_values_are_right_in_the_documents_own_spelling(difficulty):
    for episode in episodes(difficulty):
        case = case_of(episode)
        style = case.paper.office.style
        spellings = {date: style.day, D: style.money}
        given = {
            name: spellings.get(type(value), lambda same: same)(value)
            for name, value in right_values(case.paper).items()
        }
        if given.get("Terms"):
            given["Terms"] = dict(TASK.view(case)["sheet"].facts)[case.paper.office.phrase("terms")]
        assert clerkbench.grade(episode, json.dumps(given)).mistakes == ()


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_every_layout_prints_the_names_and_numbers_asked_for_and_its_date_order(difficulty):
    layouts = set()
    for episode in episodes(difficulty):
        office, text = case_of(episode).paper.office, episode.documents
        layouts.add(office.layout)
        for _, kind, value in solution_of(episode).fields:
            if value and kind in ("name", "identifier", "account", "bic"):
                assert value.replace(" ", "") in text.replace(" ", "")
        if re.search(r"\b\d\d[-./]\d\d[-./]\d{4}\b", text):
            assert office.style.date_order in text
    assert len(layouts) == 9


def test_the_printed_figures_of_an_order_never_pass():
    assert not any(TASK.grade(solution_of(each), TASK.naive(case_of(each))).passed for each in episodes("hard"))


OWN_FIELDS = [("total", "amount", "-1529.870"), ("issue_date", "date", "2018-03-05"), ("iban", "account", None)]
OWN_PAPER = OwnDocument(text="Total: -1.529,87\n{{ text }}", fields=OWN_FIELDS, locale="de_DE")
OWN = make_episode("own-1", TASK, "easy", ExtractionCase(paper=OWN_PAPER))


def test_an_own_document_is_shown_as_it_is_and_its_values_are_not():
    assert OWN.documents == "Total: -1.529,87\n{{ text }}"
    assert "total, issue_date, iban" in OWN.instructions
    assert "2018" not in repr(TASK.view(case_of(OWN)))
    assert clerkbench.grade(OWN, OWN.answer).passed
    assert TASK.naive(case_of(OWN)) == {"total": "-1.529,87", "issue_date": None, "iban": None}


@pytest.mark.parametrize(
    ("change", "score", "kinds"),
    [
        ({}, 1, []),
        ({"Total": "1.529,87"}, 2 / 3, ["wrong_value"]),
        ({"Issue Date": "03.05.2018"}, 2 / 3, ["wrong_value"]),
        ({"Total": None, "IBAN": "DE89"}, 1 / 3, ["left_blank", "invented"]),
        ({"Vendor": "Acme"}, 3 / 4, ["extra"]),
        ({"total": 1}, 2 / 3, ["wrong_value"]),
    ],
)
def test_the_score_is_the_share_of_fields_right(change, score, kinds):
    given = {"Total": "-1.529,87 €", "Issue Date": "05.03.2018", "IBAN": None} | change
    grade = clerkbench.grade(OWN, json.dumps(given))
    assert (grade.score, [mistake.kind for mistake in grade.mistakes]) == (score, kinds)


def test_an_omitted_field_is_not_a_null():
    grade = clerkbench.grade(OWN, '{"total": -1529.87, "issue_date": "2018-03-05"}')
    assert [(mistake.where, mistake.kind) for mistake in grade.mistakes] == [("iban", "missing")]


def test_the_observation_tracks_the_fields_given_so_far():
    seen = fixed_fields(TASK.name, case_of(OWN), OWN.documents) | changing_fields(
        TASK.name, case_of(OWN), {"IBAN": None, "other": 1}, None
    )
    assert seen == {
        "raw_text": OWN.documents,
        "extracted_fields": [{"name": "iban", "value": ""}],
        "remaining_fields": ["total", "issue_date"],
    }
    assert single_fields(case_of(OWN)) == ("total", "issue_date", "iban")
