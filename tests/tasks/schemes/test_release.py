"""What must hold over the 900 scheme episodes of a release's test split."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product
from statistics import mean

import pytest

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.errors import InputError
from clerkbench.env.older_environments import fixed_fields
from clerkbench.episodes.generate import draw_episode
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import get_task
from clerkbench.tasks.schemes.conditions import AllOf, AnyOf, FactComparison, comparisons
from clerkbench.tasks.schemes.evidence import age_on, established, value_of
from clerkbench.tasks.schemes.generate import LAYOUTS
from clerkbench.tasks.schemes.rulebook import rulebook

IDENTIFY, RANK, FILL = TASKS = ("scheme_identification", "scheme_ranking", "form_filling")


@cache
def episodes(task, difficulty, split="test"):
    draws = (
        Draw(task, difficulty, f"{key:03}", namespace=split, may_hold_out=split == "test")
        for key in range(100 if split == "test" else 10)
    )
    return [draw_episode(draw, split) for draw in draws]


@cache
def solutions(task, difficulty, split="test"):
    return [solution_of(episode) for episode in episodes(task, difficulty, split)]


@cache
def files(task):
    cases = [case_of(episode) for difficulty in DIFFICULTIES for episode in episodes(task, difficulty)]
    return [(case, established(case)) for case in cases]


def decisions():
    """Each scheme not yet held, with a citizen's facts, in the task that asks for every decision."""
    for case, facts in files(IDENTIFY):
        for scheme in rulebook().in_force(case.difficulty, case.amendments).values():
            if scheme.id not in case.holdings:
                yield scheme, facts


def fixing(condition, test, truth):
    if isinstance(condition, FactComparison):
        return replace(test, compare=lambda *_: truth) if condition is test else condition
    if isinstance(condition, AllOf | AnyOf):
        return replace(condition, parts=tuple(fixing(part, test, truth) for part in condition.parts))
    return replace(condition, part=fixing(condition.part, test, truth))


@cache
def mutants(scheme):
    """For each comparison, the rule with that comparison always true or always false."""
    return [AnyOf([fixing(scheme.rule, test, truth) for truth in (True, False)]) for test in comparisons(scheme.rule)]


def test_every_scheme_is_granted_and_narrowly_refused_and_every_comparison_decides_a_refusal():
    granted, narrowly_refused, deciding = set(), set(), set()
    for scheme, facts in decisions():
        if (failures := len(scheme.failures(facts))) == 0:
            granted.add(scheme.id)
        elif failures == 1:
            narrowly_refused.add(scheme.id)
            deciding |= {(scheme.id, place) for place, mutant in enumerate(mutants(scheme)) if mutant.holds(facts)}
    schemes = rulebook().schemes
    assert granted == narrowly_refused == set(schemes)
    idle = [
        (scheme.id, test.text)
        for scheme in schemes.values()
        for place, test in enumerate(comparisons(scheme.rule))
        if (scheme.id, place) not in deciding
    ]
    assert idle == []


def test_every_scheme_is_ranked_and_has_its_form_filled_somewhere():
    ranked = {award.scheme_id for tier in DIFFICULTIES for one in solutions(RANK, tier) for award in one.awards[:5]}
    assert ranked == set(rulebook().schemes) - {"E_SHRAM"}  # It is worth nothing.
    assert {case.target for case, _ in files(FILL)} == set(rulebook().schemes)


def test_every_layout_and_language_occurs():
    tags = {
        tag for task, tier in product(TASKS, DIFFICULTIES) for episode in episodes(task, tier) for tag in episode.tags
    }
    layouts = {f"layout:{kind}/{layout}" for kind in LAYOUTS for layout in LAYOUTS[kind]}
    assert tags >= layouts | {"language:hi", "language:hi-Latn"}


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_answers_have_the_promised_size(difficulty):
    assert min(len(solution.scheme_ids) for solution in solutions(IDENTIFY, difficulty)) >= 1
    assert min(len(solution.awards) for solution in solutions(RANK, difficulty)) >= 2
    assert sum(any(field.value is None for field in form.fields) for form in solutions(FILL, difficulty)) >= 30


@pytest.mark.parametrize("task", TASKS)
def test_citizens_are_coherent(task):
    for case, facts in files(task):
        if facts["age"] < 15:
            assert facts["occupation"] in ("student", "not_working")
            assert facts["annual_income_inr"] == facts["land_ownership_acres"] == 0
        assert facts["age"] >= 18 or facts["marital_status"] in (None, "unmarried")
        assert facts["age"] >= 50 or facts["occupation"] != "retired"
        assert facts["annual_income_inr"] <= facts["annual_family_income_inr"]
        assert facts["newborn"] == "no_birth" or (facts["gender"] == "female" and 20 <= facts["age"] < 45)
        assert (facts["bank_account_number"] is not None) == facts["has_bank_account"]
        assert len({case.name, *(relative.name for relative in case.relatives)}) == 1 + len(case.relatives)
        assert any(relative.resident and relative.age >= 18 for relative in case.relatives)
        assert all(relative.age > 0 for relative in case.relatives)


@pytest.mark.parametrize("task", TASKS)
def test_a_misstated_date_of_birth_is_believable(task):
    for case, facts in files(task):
        for entry in (entry for paper in case.papers for entry in paper.entries if entry.fact == "date_of_birth"):
            stated = age_on(case.applied, value_of(entry))
            assert abs(stated - facts["age"]) <= 3
            assert stated >= 18 or facts["marital_status"] in (None, "unmarried")


def test_citizens_come_from_all_over():
    seen = {
        name: len({facts[name] for task in TASKS for _, facts in files(task)})
        for name in ("state", "caste", "occupation")
    }
    assert seen["state"] == 16 and seen["caste"] == 4 and seen["occupation"] >= 22


def results(task, difficulty, answers):
    grades = [
        get_task(task).grade(one, answer) for one, answer in zip(solutions(task, difficulty), answers, strict=True)
    ]
    return mean(grade.score for grade in grades), sum(grade.passed for grade in grades)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_listing_everything_loses_and_so_does_the_best_fixed_list_even_with_hindsight(difficulty):
    everything = {"scheme_ids": list(rulebook().in_force(difficulty))}
    assert results(IDENTIFY, difficulty, [everything] * 100)[0] <= 0.4
    # At a given length a list's score is a sum over its schemes, so the best of each length can be read off.
    for length in range(1, len(everything["scheme_ids"]) + 1):
        worth = Counter()
        for solution in solutions(IDENTIFY, difficulty):
            for scheme_id in solution.scheme_ids:
                worth[scheme_id] += 1 / (2.25 * len(solution.scheme_ids) + length)
        best = {"scheme_ids": [scheme_id for scheme_id, _ in worth.most_common(length)]}
        assert results(IDENTIFY, difficulty, [best] * 100)[0] <= 0.4


@pytest.mark.parametrize(("task", "difficulty"), list(product(TASKS, DIFFICULTIES)))
def test_answers_made_without_the_file_lose(task, difficulty):
    answers = [json.loads(episode.answer) for episode in episodes(task, difficulty)]
    blind = get_task(task).blind(solutions(task, difficulty, "dev"))
    for guesses in ([blind] * 100, answers[1:] + answers[:1]):
        score, passes = results(task, difficulty, guesses)
        assert score <= 0.35 and passes <= 2


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_a_form_of_nulls_loses(difficulty):
    nulls = [{"form_data": {field.name: None for field in form.fields}} for form in solutions(FILL, difficulty)]
    assert results(FILL, difficulty, nulls)[0] <= 0.15


@pytest.mark.parametrize("task", TASKS)
def test_trusting_the_paper_does_worse_at_each_tier(task):
    easy, medium, hard = (
        results(task, tier, [get_task(task).naive(case) for case, _ in files(task) if case.difficulty == tier])
        for tier in DIFFICULTIES
    )
    assert easy[0] > medium[0] + 0.03 and medium[0] > hard[0] + 0.1 and hard[1] <= 5


@pytest.mark.parametrize("citizen_id", ["CIT_001", "CIT_002", "x"])
def test_a_citizen_id_picks_one_citizen_whatever_the_task_tier_and_key(citizen_id):
    people = set()
    for key, (task, difficulty) in enumerate(product(TASKS, DIFFICULTIES)):
        case = case_of(clerkbench.generate(task, difficulty, key, options={"citizen_id": citizen_id}))
        facts = established(case)
        own = [facts[name] for name in ("date_of_birth", "aadhaar_number", "caste", "annual_family_income_inr")]
        people.add((case.citizen_id, case.name, case.applied, case.relatives, *own))
    assert len(people) == 1


@pytest.mark.parametrize("citizen_id", ["", "CIT\n001", "C" * 41])
def test_an_odd_citizen_id_is_refused(citizen_id):
    with pytest.raises(InputError, match="such as CIT_001"):
        clerkbench.generate(IDENTIFY, "easy", 0, options={"citizen_id": citizen_id})


@pytest.mark.parametrize(("task", "difficulty"), list(product(TASKS, DIFFICULTIES)))
def test_an_observation_holds_only_what_is_printed(task, difficulty):
    for episode in episodes(task, difficulty)[:10]:
        seen = fixed_fields(task, case_of(episode), episode.documents)
        texts = [value for value in seen["citizen_profile"].values() if isinstance(value, str)]
        assert all(text in episode.documents for text in [*texts, *seen["form_template"], *seen["identified_schemes"]])
        assert all(s["scheme_id"] in episode.instructions + episode.documents for s in seen["available_schemes"])
        assert any(s["annual_benefit_inr"] for s in seen["available_schemes"]) == (task == IDENTIFY)
        assert bool(seen["identified_schemes"]) == ((task, difficulty) == (RANK, "easy"))
