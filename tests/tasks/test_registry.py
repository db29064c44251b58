"""What must hold for every task."""

import json
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.episodes.conversation import reference_turns
from clerkbench.episodes.render import shipped_templates
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import TASK_NAMES, get_task

pytestmark = [pytest.mark.parametrize("name", TASK_NAMES), pytest.mark.parametrize("difficulty", DIFFICULTIES)]

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=6,
)


def keys(name, difficulty):
    slow = get_task(name).kind == "search" and difficulty == "hard"
    return range(3 if slow else 25)


@cache
def episodes(name, difficulty):
    return [clerkbench.generate(name, difficulty, key) for key in keys(name, difficulty)]


def grade_last_words(episode, text):
    """Of the reference conversation, with this text as its last message."""
    return clerkbench.grade(episode, [*reference_turns(episode)[:-1], {"role": "assistant", "content": text}])


def places(node):
    """Every (container, index) in a JSON value."""
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for index, child in children:
        yield node, index
        yield from places(child)


def test_solve_finds_exactly_the_planted_traps(name, difficulty):
    task = get_task(name)
    for key in keys(name, difficulty):
        generated = task.generate(Draw(name, difficulty, str(key), may_hold_out=True))
        assert list(task.solve(generated.case).traps) == sorted(generated.planted)


def test_the_right_answer_scores_one_and_an_empty_one_zero(name, difficulty):
    for episode in episodes(name, difficulty):
        right, empty = clerkbench.grade(episode, clerkbench.reference(episode)), clerkbench.grade(episode, "{}")
        assert (right.score, right.passed, right.mistakes) == (1, True, ())
        assert (empty.score, empty.passed) == (0, False)


def test_a_key_always_gives_the_same_episode_and_no_other_key_does(name, difficulty):
    made = episodes(name, difficulty)
    assert clerkbench.generate(name, difficulty, 0) == made[0]
    assert len({episode.documents for episode in made}) == len(made)


def test_a_stored_case_solves_and_prints_the_same(name, difficulty):
    for episode in episodes(name, difficulty):
        case = case_of(episode)
        assert get_task(name).solve(case) == solution_of(episode)
        assert shipped_templates().print_case(name, case) == (episode.instructions, episode.documents)


def test_episodes_share_their_instructions(name, difficulty):
    assert len({episode.instructions for episode in episodes(name, difficulty)}) == 1


@given(data=st.data())
def test_any_value_anywhere_in_an_answer_is_graded_and_a_loss_is_explained(name, difficulty, data):
    episode = data.draw(st.sampled_from(episodes(name, difficulty)))
    answer = json.loads(episode.answer)
    spots = list(places(answer))
    if not spots:
        pytest.skip("The task grades no answer, only what its tools did.")
    container, index = spots[data.draw(st.integers(0, len(spots) - 1))]
    container[index] = data.draw(JSON_VALUES)
    grade = grade_last_words(episode, json.dumps(answer))
    assert grade.score == 1 or grade.mistakes


def test_a_right_answer_passes_in_latex_and_before_a_remark_that_quotes_json(name, difficulty):
    for episode in episodes(name, difficulty)[:3]:
        escaped = episode.answer.replace("{", r"\{").replace("}", r"\}").replace("_", r"\_")
        assert grade_last_words(episode, rf"$\boxed{{{escaped}}}$").passed
        assert grade_last_words(episode, f'{episode.answer}\nI went by `{{"page": 1}}`.').passed
