"""The rulebook against each scheme's published conditions, and the language in which it is written."""

from copy import deepcopy
from datetime import date
from decimal import Decimal

import pytest

from clerkbench.core.errors import InputError
from clerkbench.tasks.schemes.facts import defaults, read_data
from clerkbench.tasks.schemes.rulebook import Amendment, Rulebook, rulebook
from clerkbench.tasks.schemes.view import benefit_text

PLAIN = {
    "application_date": date(2023, 3, 1), "age": 30, "gender": "male", "caste": "General", "religion": "hindu",
    "state": "Bihar", "area_type": "rural", "house_type": "pucca", "annual_family_income_inr": 90_000,
    "spouse": (), "residents": (), "holdings": (),
}  # fmt: skip
TAXPAYER = defaults() | {"is_income_taxpayer": True}
OFFICER = defaults() | {"is_govt_employee": True}
VENTURE = {"new_venture": "manufacturing", "project_cost_inr": 400_000}


def citizen(*changes):
    return defaults() | PLAIN | {name: value for change in changes for name, value in change.items()}


def ages(youngest, oldest):
    return [{"age": youngest}, {"age": oldest}], [{"age": youngest - 1}, {"age": oldest + 1}]


def post_matric(caste, other):
    granted = [{"annual_family_income_inr": 250_000}, {"course": "class_11_12"}, {"age": 45}]
    refused = [{"annual_family_income_inr": 250_001}, {"course": "class_9_10"}, {"caste": other}, {"caste": "General"}]
    return {"caste": caste, "course": "degree"}, granted, refused


# For each scheme: someone who qualifies, changes that keep it so, and changes that each lose it.
BOUNDARIES = {
    "PM_KISAN": (
        {"land_ownership_acres": 1},
        [{"land_ownership_acres": 12}, {"monthly_pension_inr": 9_999}, {"residents": [TAXPAYER]},
         {"is_govt_employee": True, "is_group_d": True, "monthly_pension_inr": 12_000}, {"was_income_taxpayer": True}],
        [{"land_ownership_acres": 0}, {"monthly_pension_inr": 10_000}, {"is_govt_employee": True},
         {"spouse": [TAXPAYER]}, {"spouse": [OFFICER], "is_group_d": True}, {"occupation": "doctor"}],
    ),
    "AYUSHMAN_BHARAT": (
        {"is_secc_listed": True},
        [{"annual_family_income_inr": 900_000}, {"age": 70, "is_secc_listed": False},
         {"age": 70, "is_income_taxpayer": True, "has_four_wheeler": True, "residents": [OFFICER]}],
        [{"age": 69, "is_secc_listed": False}, {"age": 69, "has_four_wheeler": True}, {"residents": [OFFICER]},
         {"is_income_taxpayer": True}],
    ),
    "MGNREGA": (
        {"wants_manual_work": True},
        [{"age": 18}, {"application_date": date(2026, 6, 30)}],
        [{"age": 17}, {"area_type": "urban"}, {"wants_manual_work": False}, {"application_date": date(2026, 7, 1)}],
    ),
    "PM_AWAS_GRAMIN": (
        {"house_type": "kutcha"},
        [{"house_type": "houseless"}, {"annual_income_inr": 12 * 15_000}, {"land_ownership_acres": Decimal("4.99")},
         {"land_ownership_acres": Decimal("2.49"), "is_irrigated": True}],
        [{"house_type": "pucca"}, {"area_type": "urban"}, {"annual_income_inr": 180_012}, {"has_four_wheeler": True},
         {"land_ownership_acres": 5}, {"land_ownership_acres": Decimal("2.5"), "is_irrigated": True},
         {"residents": [OFFICER]}, {"is_income_taxpayer": True}],
    ),
    "NSP_SC_SCHOLARSHIP": post_matric("SC", "ST"),
    "NSP_OBC_SCHOLARSHIP": post_matric("OBC", "SC"),
    "SUKANYA_SAMRIDDHI": ({"gender": "female", "age": 9}, [{"age": 0}], [{"age": 10}, {"gender": "male"}]),
    "UJJWALA_YOJANA": (
        {"gender": "female", "is_bpl": True},
        [{"age": 18}],
        [{"age": 17}, {"gender": "male"}, {"is_bpl": False}, {"has_lpg": True},
         {"residents": [defaults() | {"has_lpg": True}]}],
    ),
    "KISAN_CREDIT_CARD": (
        {"occupation": "farmer"},
        [{"occupation": "tenant_farmer"}, {"age": 18}, {"age": 75}],
        [{"occupation": "farm_labourer"}, {"age": 17}, {"age": 76}, {"is_defaulter": True}],
    ),
    "PMSBY": ({"has_bank_account": True}, ages(18, 70)[0], [*ages(18, 70)[1], {"has_bank_account": False}]),
    "PMJJBY": ({"has_bank_account": True}, ages(18, 50)[0], [*ages(18, 50)[1], {"has_bank_account": False}]),
    "APY": (
        {"has_bank_account": True},
        [*ages(18, 40)[0], {"is_govt_employee": True}, {"spouse": [TAXPAYER]}],
        [*ages(18, 40)[1], {"has_bank_account": False}, {"is_income_taxpayer": True}, {"was_income_taxpayer": True}],
    ),
    "PMEGP": (
        VENTURE | {"classes_passed": 7},
        [{"annual_family_income_inr": 5_000_000}, {"project_cost_inr": 1_000_000},
         {"project_cost_inr": 500_000, "new_venture": "services"}, {"project_cost_inr": 10**7, "classes_passed": 8}],
        [{"age": 17}, {"new_venture": "no_venture"}, {"had_subsidy": True}, {"project_cost_inr": 1_000_001},
         {"project_cost_inr": 500_001, "new_venture": "services"}],
    ),
    "PMFBY": (
        {"occupation": "farmer", "notified_crop": "kharif"},
        [{"occupation": "tenant_farmer"}, {"notified_crop": "commercial"}, {"age": 85}],
        [{"notified_crop": "no_crop"}, {"occupation": "shopkeeper"}],
    ),
    "NSP_MINORITY_SCHOLARSHIP": (
        {"religion": "muslim", "course": "class_9_10", "last_exam_percent": 50, "annual_family_income_inr": 100_000},
        [{"religion": faith} for faith in ("christian", "sikh", "buddhist", "jain", "parsi")],
        [{"religion": "hindu"}, {"course": "class_1_8"}, {"course": "class_11_12"}, {"last_exam_percent": 49},
         {"annual_family_income_inr": 100_001}],
    ),
    "STAND_UP_INDIA": (
        VENTURE | {"gender": "female", "loan_inr": 1_000_000},
        [*({"caste": caste} for caste in ("OBC", "SC", "ST")), {"gender": "male", "caste": "ST"},
         {"application_date": date(2025, 3, 31)}],
        [{"gender": "male"}, {"gender": "male", "caste": "OBC"}, {"age": 17}, {"loan_inr": 999_999},
         {"is_defaulter": True}, {"new_venture": "no_venture"}, {"application_date": date(2025, 4, 1)}],
    ),
    "WEAVERS_MUDRA": ({"occupation": "weaver", "loan_inr": 50_000}, [], [{"occupation": "tailor"}, {"loan_inr": 0}]),
    "PMVVY": (
        {"age": 60},
        [{"application_date": date(2023, 3, 31)}],
        [{"age": 59}, {"application_date": date(2023, 4, 1)}],
    ),
}  # fmt: skip


def test_there_are_36_schemes_and_the_core_ones_all_have_boundaries():
    assert len(rulebook().schemes) == 36
    assert list(BOUNDARIES) == list(rulebook().in_force("easy"))


@pytest.mark.parametrize("scheme_id", BOUNDARIES)
def test_boundaries(scheme_id):
    scheme, (base, granted, refused) = rulebook().schemes[scheme_id], BOUNDARIES[scheme_id]
    assert [change for change in [{}, *granted] if not scheme.grants(citizen(base, change))] == []
    assert [change for change in refused if scheme.grants(citizen(base, change))] == []
    assert not scheme.grants(citizen(base, {"holdings": (scheme_id,)}))


@pytest.mark.parametrize(
    ("scheme_id", "facts", "rupees"),
    [
        ("PM_KISAN", {}, 6_000),
        ("PMJJBY", {}, 2_000 - 436),
        ("UJJWALA_YOJANA", {}, 2_700),
        ("PM_AWAS_GRAMIN", {"state": "Assam"}, 130_000 // 5),
        ("PMEGP", VENTURE | {"project_cost_inr": 6_000_000, "gender": "female"}, 1_750_000 // 5),
        ("PMEGP", {"new_venture": "services", "project_cost_inr": 3_000_000, "area_type": "urban"}, 300_000 // 5),
        ("PMVVY", {"deposit_inr": 2_000_000}, 111_000 // 4),
        ("WEAVERS_MUDRA", {"loan_inr": 200_000}, 25_000 // 5),
        ("PMFBY", {"notified_crop": "rabi", "crop_value_inr": 15_500}, 1_008),  # 1,240 less 232.50, half up.
        ("IGNOAPS", {"age": 80}, 6_000),
        ("E_SHRAM", {}, 0),
    ],
)
def test_yearly_values(scheme_id, facts, rupees):
    assert rulebook().schemes[scheme_id].yearly_value(citizen(facts)) == rupees


def test_an_amendment_changes_the_decision_and_the_text_and_leaves_the_rulebook_alone():
    amended, sixty_six = (
        rulebook().in_force("hard", [Amendment("PMSBY", 70, 65)]),
        {"age": 66, "has_bank_account": True},
    )
    assert amended["PMSBY"].needs[0].text == "18 <= age <= 65"
    assert not amended["PMSBY"].grants(citizen(sixty_six))
    assert rulebook().in_force("hard")["PMSBY"].grants(citizen(sixty_six))


def with_scheme(**changes):
    data = deepcopy(read_data("rulebook.yaml"))
    entry = {
        "name": "Looms for widows",
        "needs": ["occupation == weaver", "marital_status == widowed or age >= 58"],
        "bars": ["household(has_lpg and not is_govt_employee)"],
        "benefit": {"kind": "grant", "amount": "min(percent(50, loan_inr), 30000)"},
        "form": ["loan_inr"],
        "source": "Invented",
    }
    return Rulebook(data | {"schemes": {"LOOMS": entry | changes}}).schemes["LOOMS"]


def test_a_new_scheme_takes_no_code():
    looms, weaver = with_scheme(), citizen({"occupation": "weaver", "age": 58, "loan_inr": 40_000})
    assert (looms.grants(weaver), looms.yearly_value(weaver)) == (True, 4_000)
    assert looms.cited == ("occupation", "marital_status", "age")
    assert looms.bars[0].text == "household[has_lpg and not is_govt_employee]"
    assert benefit_text(looms) == "Benefit (grant): (50% of loan_inr) capped at 30,000"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"needs": ["aeg >= 18"]}, "no fact `aeg`"),
        ({"needs": ["occupation == waever"]}, "never `waever`"),
        ({"needs": ["age >="]}, "invalid syntax"),
        ({"needs": ["age"]}, "not a condition"),
        ({"needs": ["caste > 3"]}, "caste cannot be tested"),
        ({"needs": ["print(1)"]}, "not a condition"),
        ({"bars": ["holds(NOTHING)"]}, "`NOTHING` is not defined"),
        ({"form": ["shoe_size"]}, "`shoe_size` is not defined"),
        ({"benefit": {"kind": "luck", "amount": 1}}, "no valuation"),
        ({"amendable": {59: [60]}}, "exactly once"),
        ({"amendable": {58: [50], 50: [40]}}, "read two ways"),
        ({"bars": ["family(age > 60)"]}, "a relative's age"),
    ],
)
def test_a_slip_in_a_new_scheme_is_named(changes, cause):
    with pytest.raises(InputError, match=f"LOOMS.*{cause}"):
        with_scheme(**changes)
