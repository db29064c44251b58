"""A right answer passes in every task however it is wrapped, and a withdrawn one never does."""

import json
from json import dumps

import pytest

import clerkbench


@pytest.fixture(scope="module")
def episodes():
    return clerkbench.load(split="dev", limit=72)


def fenced(answer):
    return f"```json\n{dumps(answer, indent=2)}\n```\n\n"


def blank(answer):
    return {key: type(value)() if isinstance(value, list | dict) else None for key, value in answer.items()}


RIGHT = {
    "one wrapper": lambda a: dumps({"answer": a}),
    "beside reasoning": lambda a: dumps({"reasoning": "I checked.", "final_answer": a}),
    "tool call": lambda a: f"<tool_call>{dumps({'name': 'submit', 'arguments': a})}</tool_call>",
    "arguments as text": lambda a: dumps({"type": "function", "function": {"name": "f", "arguments": dumps(a)}}),
    "again in a wrapper": lambda a: f"{dumps(a)}\n{dumps({'final_answer': a})}",
    "outer key left off": lambda a: dumps(inner if len(a) == 1 and isinstance(inner := a[min(a)], dict) else a),
    "remark quotes a key": lambda a: f"{fenced(a)}Note that I report `{dumps(dict([a.popitem()]))}` here.",
    "remark quotes the format": lambda a: f"{fenced(a)}This follows the format {dumps(blank(a))}.",
    "blockquote": lambda a: "\n".join(f"> {line}" for line in fenced(a).splitlines()),
}


@pytest.mark.parametrize("shape", RIGHT)
def test_a_right_answer_passes(episodes, shape):
    assert [e.id for e in episodes if not clerkbench.grade(e, RIGHT[shape](json.loads(e.answer))).passed] == []


def test_the_answer_is_found_after_a_draft_that_broke_off_anywhere(episodes):
    for episode in episodes:
        for cut in range(3, len(episode.answer) - 1, len(episode.answer) // 12):
            reply = f"{episode.answer[:cut]}... wait, that's wrong. Final answer: {episode.answer}"
            assert clerkbench.grade(episode, reply).passed, reply


@pytest.mark.parametrize("lead_in", ["\nCorrection:\n", "\nCorrection: ", "\n```json\n"])
def test_a_broken_last_answer_withdraws_a_right_draft(episodes, lead_in):
    for episode in episodes:
        graded = clerkbench.grade(episode, f'{episode.answer}{lead_in}{episode.answer[:-1]}, "sum": 1,234.50}}')
        assert (graded.score, graded.parsed) == (0, False)
        assert "234.50" in graded.mistakes[0].got


@pytest.mark.parametrize("spelling", ["#{}", "Entry {}", "No. {}", "entry #{}", "S.No. {}"])
def test_an_entry_may_carry_its_label(spelling):
    episode = clerkbench.generate("register_recovery", "easy", 0)
    cards = {card: [spelling.format(n) for n in sales] for card, sales in json.loads(episode.answer)["cards"].items()}
    assert clerkbench.grade(episode, dumps({"cards": cards})).passed


def test_a_scheme_may_be_listed_as_an_object():
    episode = clerkbench.generate("scheme_identification", "medium", 0)
    listed = [{"scheme_id": name} for name in json.loads(episode.answer)["scheme_ids"]]
    assert clerkbench.grade(episode, dumps({"scheme_ids": listed})).passed
