"""The three graders, on answers whose scores were worked out from the formulas."""

import json
from decimal import Decimal
from functools import cache
from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clerkbench
from clerkbench.core.jsontext import to_json
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import get_task
from clerkbench.tasks.schemes.identification.case import Eligibility
from clerkbench.tasks.schemes.ranking.case import Award, Ground, Ranking
from clerkbench.tasks.schemes.view import profile

GROUNDS = (Ground("age", "amount", 30), Ground("land_ownership_acres", "amount", "2.5"))
RUPEES = {"A": 9000, "B": 6000, "C": 6000, "D": 3000, "E": 2000, "F": 2000, "G": 100}


def identify(*scheme_ids):
    return get_task("scheme_identification").grade(
        Eligibility(scheme_ids=("PM_KISAN", "APY")), {"scheme_ids": list(scheme_ids)}
    )


def rank(names, eligible="ABCDEFG", **changes):
    facts = {"age": 30, "land_ownership_acres": Decimal("2.5")}
    entries = [{"scheme_id": name, "benefit_inr": RUPEES.get(name, 1), "based_on": facts} | changes for name in names]
    solution = Ranking(awards=[Award(name, RUPEES[name], GROUNDS) for name in eligible])
    return get_task("scheme_ranking").grade(solution, {"ranked_schemes": entries})


@cache
def form():
    """A hard form with a null, a mobile number and a relative's mobile number."""
    for key in range(100):
        episode = clerkbench.generate("form_filling", "hard", key)
        solution, right = solution_of(episode), json.loads(episode.answer, parse_float=Decimal)["form_data"]
        if None in right.values() and right["mobile_number"] and len(solution.on_file["phone"]) > 1:
            return solution, right
    raise AssertionError


def fill(only=False, **changes):
    solution, right = form()
    return get_task("form_filling").grade(solution, {"form_data": changes if only else right | changes})


def test_identification_is_f_beta():
    assert identify("apy", "PM-Kisan").passed
    assert identify("APY").score == pytest.approx(3.25 * 0.5 / (2.25 + 0.5))
    assert identify("APY", "PM_KISAN", "PMSBY").score == pytest.approx(3.25 * (2 / 3) / (2.25 * 2 / 3 + 1))
    assert identify("APY", "APY").score < identify("APY").score
    assert [mistake.kind for mistake in identify("APY", "APY", 7).mistakes] == ["repeated", "not_eligible", "missing"]


@pytest.mark.parametrize("names", ["ABCDE", "ACBDE", "ABCDF"])
def test_equal_benefits_tie_for_fifth_place_too(names):
    assert rank(names).passed


def test_ranking_follows_its_formula():
    ndcg = (6000 + 9000 / log2(3)) / (9000 + 6000 / log2(3))
    assert rank("BA", "AB").score == pytest.approx(0.5 * ndcg + 0.5)
    assert rank("AB", "AB", based_on={"age": 30}).score == pytest.approx(0.8 + 0.2 * 2 / 3)
    assert rank("ABCDG").parts["amounts"] == rank("ABCEF").parts["amounts"] == 0.8


@pytest.mark.parametrize(("amount", "credit"), [(8100, 1), ("Rs 9,900", 1), (8099, 0), (9901, 0), (None, 0)])
def test_an_amount_within_a_tenth_scores_but_does_not_pass(amount, credit):
    grade = rank("A", "A", benefit_inr=amount)
    assert (grade.parts["amounts"], grade.passed) == (credit, False)


@given(names=st.lists(st.sampled_from("ABCDEFGX"), min_size=1, max_size=7), place=st.integers(1, 7))
def test_repeating_the_top_scheme_never_gains(names, place):
    assert rank([*names[:place], names[0], *names[place:]]).score <= rank(names).score


@given(extra=st.integers(1, 40))
def test_citing_more_than_the_needs_name_loses(extra):
    facts = {"age": 30, "land_ownership_acres": "2.50"}
    assert rank("AB", "AB", based_on=facts).passed
    assert rank("AB", "AB", based_on=facts | {f"fact{number}": 0 for number in range(extra)}).score < 1


def test_one_scheme_five_times_and_a_padded_list_lose():
    assert rank("AAAAA").score == rank("A").score < 0.4
    assert rank("ABXYZ", "AB").score < rank("AB", "AB").score


def test_a_form_with_one_right_field_scores_little_whatever_fills_the_rest():
    right = form()[1]
    for name, value in right.items():
        assert 0 < fill(only=True, **{name: value}).score <= 0.2
    assert fill(**dict.fromkeys(right, right["applicant_name"])).score <= 0.2
    assert fill(**dict.fromkeys(right, "unknown 1") | {"gender": right["gender"]}).score <= 0.2


def test_an_invented_value_scores_under_a_null_which_scores_under_a_decoy():
    solution, right = form()
    size, decoy = len(right), next(number for number in solution.on_file["phone"] if number != right["mobile_number"])
    assert fill(mobile_number="9000000001").score == pytest.approx(1 - 1 / size - 0.1)
    assert fill(mobile_number=None).score == pytest.approx(1 - 1 / size)
    assert fill(mobile_number=decoy).score == pytest.approx(1 - 4 / 9 / size)


def test_any_value_where_null_is_right_earns_nothing_and_an_omitted_null_is_wrong():
    right = form()[1]
    empty = next(name for name, value in right.items() if value is None)
    assert fill(**{empty: right["mobile_number"]}).score == pytest.approx(1 - 1 / len(right))
    assert fill(**{empty: "12345678901"}).score == pytest.approx(1 - 1 / len(right) - 0.1)
    assert not fill(only=True, **{name: value for name, value in right.items() if name != empty}).passed


def test_a_right_value_in_the_wrong_format_loses_only_the_format():
    right = form()[1]
    grade = fill(mobile_number=f"+91 {right['mobile_number']}", gender=right["gender"].upper())
    assert grade.score == pytest.approx(1 - 3 / 9 / len(right))
    assert [(mistake.where, mistake.kind) for mistake in grade.mistakes] == [("mobile_number", "wrong_format")]


def test_the_penalty_stops_at_three_and_reaches_fields_that_the_form_lacks():
    assert fill(**{f"extra{number}": f"made up {number}" for number in range(9)}).score == pytest.approx(0.7)
    assert not fill(extra=None).passed


def test_copying_the_whole_record_onto_the_form_invents_nothing():
    for episode in clerkbench.load("form_filling", "easy"):
        form_data = profile(case_of(episode)) | json.loads(episode.answer)["form_data"]
        grade = clerkbench.grade(episode, to_json({"form_data": form_data}))
        assert [mistake for mistake in grade.mistakes if mistake.kind != "extra"] == []
        assert not grade.passed
