"""What must hold for every task that is played with tools. perf/agents.py checks the same on many more episodes."""

import json
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clerkbench
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.messages import Request
from clerkbench.core.task import Move
from clerkbench.episodes.cheats import cheat_scores
from clerkbench.episodes.conversation import next_request, reference_turns, scripted_turns
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import AGENT_TASK_NAMES, get_task

pytestmark = [pytest.mark.parametrize("name", AGENT_TASK_NAMES), pytest.mark.parametrize("difficulty", DIFFICULTIES)]

ODD_VALUES = st.sampled_from([None, True, -1, 1.5, 10**40, "", " ", "\0", "x" * 100_000, [], {}, [[1]]]) | st.text()


@cache
def episodes(name, difficulty):
    return [clerkbench.generate(name, difficulty, key) for key in range(20)]


def test_the_reference_passes_within_a_third_of_the_limit_and_makes_no_bad_call(name, difficulty):
    for episode in episodes(name, difficulty):
        conversation = clerkbench.reference(episode)
        grade, limit = clerkbench.grade(episode, conversation), get_task(name).max_calls(case_of(episode))
        assert grade.passed
        assert 0 < 3 * grade.figures["calls"] <= limit
        assert str(limit) in episode.instructions + episode.documents
        assert not any(m["content"].startswith('{"error"') for m in conversation if m["role"] == "tool")


def test_doing_nothing_scores_nothing_even_with_the_right_last_words(name, difficulty):
    for episode in episodes(name, difficulty):
        assert [clerkbench.grade(episode, text).score for text in (None, "Done.", episode.answer)] == [0, 0, 0]


def test_cheats_stay_under_their_ceilings(name, difficulty):
    scores = cheat_scores(episodes(name, difficulty))
    assert scores
    assert [cheat for cheat in scores if cheat.mean > cheat.ceiling] == []


def test_own_templates_leave_the_tools_and_the_grade_alone(name, difficulty, tmp_path):
    (tmp_path / f"{name}.j2").write_text(
        f'{{% extends "shipped/{name}.j2" %}}{{% block instructions %}}Be brief. {{{{ super() }}}}{{% endblock %}}'
    )
    episode = episodes(name, difficulty)[0]
    prompt = clerkbench.render(episode, tmp_path)
    assert prompt[0]["content"].startswith("Be brief.")
    assert next_request(episode, prompt) == Request(prompt, clerkbench.tools(episode))
    assert clerkbench.grade(episode, [*prompt, *reference_turns(episode)]).passed


@given(data=st.data())
def test_any_arguments_get_a_short_result(name, difficulty, data):
    episode = episodes(name, difficulty)[0]
    tool = data.draw(st.sampled_from(clerkbench.tools(episode)))["function"]
    keys = st.sampled_from([*tool.get("parameters", {}).get("properties", ()), "unheard_of"])
    call, _ = scripted_turns([[Move(tool["name"], data.draw(st.dictionaries(keys, ODD_VALUES)))]], "")
    result = next_request(episode, [*clerkbench.render(episode), call]).messages[-1]
    assert result["role"] == "tool"
    assert len(result["content"]) < 20_000
    json.loads(result["content"])
