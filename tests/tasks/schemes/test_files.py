"""Weighing a file's papers as the prompt says they are to be weighed."""

from datetime import date
from decimal import Decimal

import pytest

from clerkbench.episodes.render import shipped_templates
from clerkbench.tasks import get_task
from clerkbench.tasks.schemes.case import CitizenFile, CitizenPaper, Relative, SchemeCircular, StatedFact
from clerkbench.tasks.schemes.evidence import established
from clerkbench.tasks.schemes.rulebook import Amendment

APPLIED, NAME = date(2025, 6, 10), "Sita Yadav"
INCOME = "annual_family_income_inr"


def paper(kind, month, income, holder=NAME, **more):
    return CitizenPaper(
        kind=kind, holder=holder, issued=date(2025, month, 1), entries=[StatedFact(INCOME, income)], **more
    )


def file(*entries, papers=(), born="1985-06-10", **more):
    own = [
        StatedFact("date_of_birth", born),
        StatedFact("gender", "female"),
        StatedFact("has_bank_account", True),
        *entries,
    ]
    statement = CitizenPaper(kind="statement", holder=NAME, issued=APPLIED, entries=own)
    layouts = {"interview": "paragraph", "paper": "plain", "circular": "order"}
    fixed = {"difficulty": "hard", "citizen_id": "C", "name": NAME, "applied": APPLIED, "layouts": layouts}
    return CitizenFile(**fixed | {"papers": [statement, *papers], "relatives": [], "holdings": []} | more)


def schemes(case):
    return set(get_task("scheme_identification").solve(case).scheme_ids)


@pytest.mark.parametrize(
    ("papers", "income"),
    [
        ([], 1),
        ([paper("ration_card", 1, 2)], 2),
        ([paper("income_certificate", 1, 3), paper("ration_card", 5, 2)], 3),
        ([paper("income_certificate", 4, 4), paper("income_certificate", 1, 3)], 4),
        ([paper("income_certificate", 4, 4, cancelled=True), paper("income_certificate", 1, 3)], 3),
        ([paper("income_certificate", 4, 4, holder="Ram Yadav")], 1),
    ],
)
def test_precedence(papers, income):
    assert established(file(StatedFact(INCOME, 1), papers=papers))[INCOME] == income


def test_units_are_converted_and_printed_as_stated():
    case = file(StatedFact(INCOME, 9_500, "monthly"), StatedFact("land_ownership_acres", "0.9", "hectares"))
    facts, (_, printed) = established(case), shipped_templates().print_case("scheme_identification", case)
    assert (facts[INCOME], facts["land_ownership_acres"]) == (114_000, Decimal("2.25"))
    assert "Family income is Rs 9,500 a month." in printed and "Owns 0.9 hectares of farmland." in printed


def test_a_birthday_on_the_application_date_counts():
    assert "APY" in schemes(file(born="1984-06-11"))
    assert "APY" not in schemes(file(born="1984-06-10"))


@pytest.mark.parametrize(("effective", "granted"), [(date(2025, 6, 10), False), (date(2025, 6, 11), True)])
def test_a_circular_applies_from_its_day(effective, granted):
    circular = SchemeCircular(
        number=1, issued=date(2025, 5, 1), effective=effective, amendments=[Amendment("APY", 40, 35)]
    )
    assert ("APY" in schemes(file(circular=circular))) == granted


@pytest.mark.parametrize(
    ("relation", "resident", "kept"),
    [("husband", True, set()), ("brother", True, {"PM_KISAN"}), ("brother", False, {"PM_KISAN", "AYUSHMAN_BHARAT"})],
)
def test_family_is_the_spouse_and_household_whoever_lives_there(relation, resident, kept):
    taxed = [StatedFact("is_income_taxpayer", True)]
    relative = Relative(name="Ram Yadav", relation=relation, age=44, resident=resident, entries=taxed)
    case = file(StatedFact("land_ownership_acres", "1"), StatedFact("is_secc_listed", True), relatives=[relative])
    assert schemes(case) & {"PM_KISAN", "AYUSHMAN_BHARAT"} == kept
