"""The reset/step loop, with no server around it."""

import dataclasses
import json
import subprocess
import sys
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clerkbench
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.jsontext import to_json
from clerkbench.env.live_episode import OutOfTurnError
from clerkbench.env.loop import reset
from clerkbench.env.older_environments import ACTION_TYPES
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import ONE_CALL_TASK_NAMES, get_task

VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8)


def invoice(seed=1, difficulty="easy"):
    """A started episode, and its right answer."""
    answer = clerkbench.generate("invoice_extraction", difficulty, seed).answer
    return reset(task_id=difficulty, seed=seed), json.loads(answer)


def field(name, value):
    return {"field_name": name, "value": value}


@pytest.mark.parametrize("name", ONE_CALL_TASK_NAMES)
@pytest.mark.parametrize("difficulty", ["easy", "medium"])
def test_a_try_scores_as_the_benchmark_does_in_every_shape(name, difficulty):
    episode = clerkbench.generate(name, difficulty, 5)
    for text in (episode.answer, to_json(get_task(name).naive(case_of(episode))), "{}"):
        expected, answer = clerkbench.grade(episode, text), json.loads(text)
        typed = answer | {"action_type": ACTION_TYPES.get(name), "metadata": {}}
        for action in (typed, {"action": answer}, {"reply": f"So:\n```json\n{text}\n```"}):
            seen, reward, done = reset(task_name=name, difficulty=difficulty, seed=5).step(action)
            assert (reward, seen["score"], seen["last_score"]) == (expected.score,) * 3
            assert (seen["part_scores"], seen["passed"], done) == (expected.parts, expected.passed, expected.passed)


@pytest.mark.parametrize("name", ONE_CALL_TASK_NAMES)
def test_the_player_is_told_nothing_that_depends_on_the_solution_but_scores(name):
    """The same case under another episode's solution must look the same."""
    plays = [reset(task_name=name, seed=7, episode_id="mine") for _ in range(2)]
    episode = plays[0]._episode
    other = clerkbench.generate(name, episode.difficulty, 8)
    plays[1]._episode = dataclasses.replace(episode, id="", tags=(), answer="", solution=other.solution)
    honest, swapped = ([play.observation, play.step({}), play.step({"reply": "?"}), play.state] for play in plays)
    assert honest == swapped


def test_a_try_earns_its_gain_over_the_best_so_far():
    play, answer = invoice()
    tries = [dict(list(answer.items())[:count]) for count in (2, 1, 4)]
    steps = [play.step(action) for action in tries]
    assert [step.reward for step in steps] == pytest.approx([0.4, 0, 0.4])
    assert [step.observation["last_score"] for step in steps] == [0.4, 0.2, 0.8]
    assert [step.done for step in steps] == [False, False, True]
    assert (play.state["score"], play.state["cumulative_reward"], play.state["step_count"]) == (0.8, 0.8, 3)
    with pytest.raises(OutOfTurnError, match="over"):
        play.step(answer)


def test_single_fields_earn_their_rewards_and_each_is_answered_once():
    play, answer = invoice()
    actions = [
        field("total", answer["Total"]),
        field("Vendor", "Nobody"),
        field("Colour", "red"),
        field("Total", answer["Total"]),
        field("Vendor", answer["Vendor"]),
    ]
    assert [play.step(action).reward for action in actions] == [0.99, -0.51, -1.01, -1.01, -1.01]
    assert play.observation["remaining_fields"] == ["InvoiceNumber", "Date", "Terms"]
    assert (play.score, play.state["cumulative_reward"]) == (0.2, -2.55)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_single_fields_end_when_none_remains(difficulty):
    for seed in range(5):
        play, answer = invoice(seed, difficulty)
        steps = [play.step(field(*item)) for item in answer.items()]
        assert [(step.reward, step.done) for step in steps] == [(0.99, False)] * (len(answer) - 1) + [(0.99, True)]
        assert (play.score, play.observation["passed"]) == (1, True)


def test_single_fields_end_after_twice_as_many_steps():
    play, _ = invoice()
    assert [play.step(field("Colour", "red")).done for _ in range(10)] == [False] * 9 + [True]


@pytest.mark.parametrize("first", [{}, field("Total", 1), field("Colour", "red")])
def test_single_fields_and_whole_answers_do_not_mix(first):
    play, answer = invoice()
    play.step(first)
    with pytest.raises(OutOfTurnError, match="began with"):
        play.step(answer if first else field("Total", answer["Total"]))
    assert play.score == 0


@given(st.lists(st.dictionaries(st.sampled_from(["Total", "Date", "reply", "field_name", "value"]), VALUES)))
def test_any_actions_are_refused_without_trace_or_add_up(actions):
    play, _ = invoice()
    earned = 0
    for action in actions:
        before = play.observation
        try:
            earned += play.step(action).reward
        except clerkbench.InputError:
            assert play.observation == before
        json.dumps(play.observation, allow_nan=False, ensure_ascii=False).encode()
    assert earned == pytest.approx(play.state["cumulative_reward"])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"reply": {"Total": 1}}, "must be text"),
        ({"reply": "{}", "Total": 1}, "'Total' cannot stand beside"),
        ({"action": "{}"}, "must be a JSON object"),
        ({"action": {}, "episodeid": "x"}, "'episodeid' cannot stand beside"),
        ({"field_name": "Total"}, "needs"),
        ({"action_type": "fill_form"}, "takes no action_type"),
        ({"episode_id": "another"}, "another episode"),
    ],
)
def test_a_malformed_action_is_explained_and_costs_no_try(action, message):
    play, _ = invoice()
    with pytest.raises(clerkbench.InputError, match=message):
        play.step(action)
    assert play.steps == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sead": 1}, "Did you mean seed"),
        ({"Seed": "1"}, "as seed"),
        ({"seed": "abc"}, "whole number"),
        ({"seed": -1}, "whole number"),
        ({"seed": True}, "whole number"),
        ({"task_name": ["invoice_audit"]}, "must be text"),
        ({"task_name": "invoice_audits"}, "Did you mean invoice_audit"),
        ({"task_id": "easy", "difficulty": "hard"}, "Pass one of them"),
        ({"citizen_id": "CIT_001"}, "Unknown reset argument for invoice_extraction"),
        ({"task_name": "form_filling", "citizen_id": "CIT_001", "split": "test"}, "frozen"),
        ({"split": "dev", "seed": 10}, "0 to 9"),
        ({"size": 3}, "no size"),
    ],
)
def test_a_bad_reset_is_explained(arguments, message):
    with pytest.raises(clerkbench.InputError, match=message):
        reset(**arguments)


def test_defaults_and_aliases():
    started = [reset(), reset(task_id="hard"), reset(task_id="scheme_ranking"), reset(task_name="form_filling")]
    assert [(play.state["task_name"], play.state["difficulty"]) for play in started] == [
        ("invoice_extraction", "easy"),
        ("invoice_extraction", "hard"),
        ("scheme_ranking", "medium"),
        ("form_filling", "hard"),
    ]
    assert reset().observation["prompt"] != started[0].observation["prompt"]


def test_a_citizen_id_picks_one_citizen_in_every_scheme_task():
    tasks = [name for name in ONE_CALL_TASK_NAMES if "citizen_id" in get_task(name).reset_options]
    seen = [reset(task_name=name, difficulty="easy", citizen_id="CIT_001").observation for name in tasks]
    assert len(tasks) == 3
    assert len({observation["citizen_profile"]["name"] for observation in seen}) == 1


def test_the_seed_is_a_position_in_a_frozen_split():
    episode = clerkbench.load("invoice_extraction", "easy", "dev")[3]
    assert reset(split="dev", seed=3).step({"reply": episode.answer}).reward == 1


def test_the_loop_needs_no_extra_and_the_server_names_its_own():
    script = (
        "import sys; sys.modules['openenv'] = sys.modules['fastapi'] = None\n"
        "from clerkbench.env.loop import reset; print(reset().step({}).reward)\n"
        "from clerkbench.cli.app import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "serve"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "0.0\n")
    assert 'pip install ".[env]"' in done.stderr


def test_in_process_actions_take_decimals_and_refuse_bare_text():
    answer = json.loads(clerkbench.generate("invoice_extraction", "easy", 1).answer, parse_float=Decimal)
    assert isinstance(answer["Total"], Decimal)
    assert reset(seed=1).step(answer).reward == 1
    assert reset(seed=1).step({"field_name": "Total", "value": answer["Total"]}).reward == 0.99
    with pytest.raises(clerkbench.InputError, match="To send text"):
        reset(seed=1).step("{}")


def test_one_try_ends_the_episode_whatever_it_scores():
    play = reset(task_name="scheme_identification", tries=1)
    assert play.observation["max_steps"] == 1
    assert play.step({"scheme_ids": ["NO_SUCH_SCHEME"]}).done
    for tries in (0, 4, "1", True):
        with pytest.raises(clerkbench.InputError, match="from 1 to 3"):
            reset(tries=tries)
