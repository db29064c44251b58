"""The interview's tools, and its judgement of questions and decisions."""

import json
from functools import cache
from itertools import count
from random import Random

import pytest

import clerkbench
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.task import Move
from clerkbench.episodes.conversation import next_request, reference_turns, scripted_turns
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import get_task
from clerkbench.tasks.schemes import facts, rulebook
from clerkbench.tasks.schemes.evidence import established
from clerkbench.tasks.schemes.interview.scope import scope_of
from interview_clerk import play

TASK = get_task("scheme_interview")
every_difficulty = pytest.mark.parametrize("difficulty", DIFFICULTIES)


@cache
def episode(difficulty, key):
    return clerkbench.generate(TASK.name, difficulty, key)


def first(difficulty, wanted):
    return next(found for key in count() if wanted(found := episode(difficulty, key)))


def truth(found):
    return established(case_of(found).file)


def ask(fact, person="applicant"):
    return Move("ask", {"person": person, "fact": fact})


def reference_moves(found):
    return [move for turn in TASK.reference(case_of(found), solution_of(found)) for move in turn]


def graded(found, moves, **changes):
    return clerkbench.grade(found, scripted_turns([moves], json.dumps(json.loads(found.answer) | changes)))


def results(found, *moves):
    request = next_request(found, [*clerkbench.render(found), scripted_turns([moves], "")[0]])
    return [json.loads(message["content"]) for message in request.messages if message["role"] == "tool"]


def kinds(grade):
    return [mistake.kind for mistake in grade.mistakes]


@every_difficulty
@pytest.mark.parametrize("hopeless_too", [True, False])
def test_a_reader_of_the_prompt_passes_with_questions_in_any_order(difficulty, hopeless_too):
    for key in range(10):
        found = episode(difficulty, key)
        grade = clerkbench.grade(found, play(found, Random(key).choice, hopeless_too))
        assert grade.mistakes == ()
        assert grade.score == 1
        assert 3 * grade.figures["calls"] <= case_of(found).max_calls


def test_no_cleverness_about_ranges_settles_a_scheme_that_is_called_open():
    def check(clerk):
        for scheme, rule in clerk.rules.items():
            if clerk.truth(rule, clerk.known) is None:
                assert all(clerk.could_end(rule, end, clerk.known, ()) for end in (True, False)), scheme

    for key in range(4):
        play(episode("hard", key), Random(key).choice, after_each=check)


@every_difficulty
def test_leaving_out_the_last_question_makes_a_guess(difficulty):
    for key in range(10):
        found = episode(difficulty, key)
        if not solution_of(found).undecided:
            assert set(kinds(graded(found, reference_moves(found)[:-1]))) == {"guessed"}


def test_undecided_is_a_guess_until_somebody_was_asked():
    found = first("hard", lambda e: solution_of(e).undecided)
    unknown = [ask(*reversed(question.split("."))) for question in solution_of(found).nobody_knows]
    grade = graded(found, [move for move in reference_moves(found) if move not in unknown])
    assert [(m.where, m.got, m.kind) for m in grade.mistakes] == [
        ("undecided", scheme, "guessed") for scheme in solution_of(found).undecided
    ]


def test_a_repeat_is_idle_and_a_bad_call_is_nothing():
    found = episode("easy", 0)
    moves = reference_moves(found)
    assert graded(found, [ask("star_sign"), *moves, Move("see_paper", {})]).passed
    grade = graded(found, [*moves, moves[0], ask("star_sign")])
    assert (kinds(grade), grade.figures["idle_questions"]) == (["idle_question"], 1)
    assert grade.score == pytest.approx(0.9 * len(moves) / (len(moves) + 1))


def test_a_question_is_idle_once_an_earlier_call_of_the_same_turn_settles_its_schemes():
    found = first("medium", lambda e: truth(e)["occupation"] == "shopkeeper")
    assert graded(found, [ask("notified_crop"), ask("occupation")]).figures["idle_questions"] == 0
    assert graded(found, [ask("occupation"), ask("notified_crop")]).figures["idle_questions"] == 1


def test_a_fact_that_follows_is_needless_but_not_idle():
    found = first("hard", lambda e: truth(e)["gender"] == "male")
    assert graded(found, [ask("gender"), ask("newborn"), ask("delivery")]).figures["idle_questions"] == 0
    assert graded(found, [ask("gender"), ask("newborn"), ask("newborn")]).figures["idle_questions"] == 1


def test_a_fact_from_which_an_open_one_could_follow_is_not_idle():
    def only_scholarships_are_open(found):
        schemes = set(case_of(found).schemes)
        by_occupation = {s.id for s in rulebook.rulebook().schemes.values() if "occupation" in s.rule_names}
        return "NSP_SC_SCHOLARSHIP" in schemes - set(case_of(found).file.holdings) and not schemes & by_occupation

    assert graded(first("easy", only_scholarships_are_open), [ask("occupation")]).figures["idle_questions"] == 0


def test_it_is_idle_to_ask_what_no_rule_tests_of_a_relative():
    found = episode("medium", 0)
    relative = case_of(found).file.relatives[0].relation
    assert graded(found, [ask("caste", relative), ask("age", relative)]).figures["idle_questions"] == 2


def test_a_paper_opens_only_once_a_reply_has_named_it():
    found = first("hard", lambda e: "land_record" in solution_of(e).papers)
    look = Move("see_paper", {"paper": "Land record"})
    early, reply, paper = results(found, look, ask("land_ownership_acres"), look)
    assert "error" in early
    assert reply["paper"] == "land_record"
    assert list(paper) == ["Name", "Issued", "Area owned"]


def test_reasonable_spellings_ask_the_same_question():
    found = first("medium", lambda e: case_of(e).file.relatives[0].relation == "wife")
    wife = case_of(found).file.relatives[0].name
    for moves in (
        [ask("age"), ask("Date of birth", "Self"), Move("ask", {"Fact": "AGE"}), ask("age", case_of(found).file.name)],
        [ask("is_income_taxpayer", "wife"), ask("income taxpayer", "Spouse"), ask("is-income-taxpayer", wife)],
    ):
        assert all("answer" in result for result in results(found, *moves))
        assert graded(found, moves).figures["idle_questions"] == len(moves) - 1


@pytest.mark.parametrize(
    "arguments",
    [{}, {"fact": ["age"]}, {"fact": "income"}, {"fact": "age", "person": "uncle"}, {"fact": "age", "why": "to know"}],
)
def test_a_bad_question_gets_an_error(arguments):
    assert list(*results(episode("medium", 0), Move("ask", arguments))) == ["error"]


def test_hedging_and_padding_the_answer_never_gain():
    found = episode("medium", 0)
    moves, right, schemes = reference_moves(found), list(solution_of(found).scheme_ids), list(case_of(found).schemes)
    assert graded(found, moves, scheme_ids=[scheme.lower() for scheme in reversed(right)]).passed
    assert kinds(graded(found, moves, scheme_ids=[*right, right[0], 7])) == ["repeated", "extra"]
    assert kinds(graded(found, moves, undecided=None)) == ["wrong_type"]
    assert graded(found, moves, undecided=right).score == graded(found, moves, scheme_ids=[]).score == 0.25
    assert graded(found, moves, scheme_ids=schemes).score == pytest.approx(0.75 * len(right) / len(schemes))


@every_difficulty
def test_the_tools_betray_nothing_of_the_case(difficulty):
    assert len({json.dumps(clerkbench.tools(episode(difficulty, key))) for key in range(10)}) == 1


def test_a_stored_episode_is_played_and_graded_without_the_rulebook(monkeypatch):
    found = episode("hard", 0)
    before = clerkbench.reference(found)
    with monkeypatch.context() as patch:
        for module in (facts, rulebook):
            patch.setattr(module, "read_data", None)
        for cached in (rulebook.rulebook, facts.known_facts, facts.defaults, scope_of):
            cached.cache_clear()
        assert clerkbench.reference(found) == before
        assert clerkbench.grade(found, reference_turns(found)).passed
