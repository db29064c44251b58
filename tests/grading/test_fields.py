"""The one comparison of fields, and the one list of mistakes."""

import json
from pathlib import Path

import pytest

import clerkbench
from clerkbench.grading.fields import GivenFields
from clerkbench.grading.keys import CONFLICT
from clerkbench.grading.mistakes import MistakeKind
from clerkbench.tasks import ONE_CALL_TASK_NAMES


@pytest.mark.parametrize(
    ("expected", "given", "kinds"),
    [
        ("1234.5", {"Net Total": "1.234,50 €"}, []),
        (None, {"net_total": "N/A"}, []),
        ("5", {"net_total": 6}, ["wrong_value"]),
        ("5", {"net_total": 5, "NET-TOTAL": 6}, ["wrong_value"]),
        ("5", {"net_total": None}, ["left_blank"]),
        (None, {"net_total": 0}, ["invented"]),
        (None, {}, ["missing"]),
        ("5", [5], ["missing"]),
    ],
)
def test_each_way_to_get_a_field_wrong_has_its_kind(expected, given, kinds):
    mistakes = GivenFields(given).compare([("net_total", "amount", expected)], "de_DE", "row.")
    assert [(mistake.where, mistake.kind) for mistake in mistakes] == [("row.net_total", kind) for kind in kinds]


def test_an_unasked_key_counts_once_and_keeps_its_spelling():
    given = GivenFields({"Due Date": 1, "Vendor Name": "A", "my_note": 1, "My Note": 2})
    assert given.unasked(["due_date"]) == {"Vendor Name": "A", "my_note": CONFLICT}


@pytest.mark.parametrize(("task", "outer"), [("invoice_extraction", None), ("form_filling", "form_data")])
def test_a_grade_names_an_unasked_key_as_the_model_spelt_it(task, outer):
    episode = clerkbench.load(task, limit=1)[0]
    answer = json.loads(episode.answer)
    (answer[outer] if outer else answer)["My Note"] = None
    mistakes = clerkbench.grade(episode, json.dumps(answer)).mistakes
    assert [(mistake.where, mistake.kind) for mistake in mistakes] == [("My Note", "extra")]


@pytest.mark.parametrize("task", ONE_CALL_TASK_NAMES)
def test_every_task_takes_its_mistakes_from_the_one_list(task):
    episode, *others = clerkbench.load(task, limit=6)
    replies = ["", "{}", *(other.answer for other in others)]
    assert {type(m.kind) for reply in replies for m in clerkbench.grade(episode, reply).mistakes} == {MistakeKind}


def test_the_manual_gives_each_kind_its_meaning():
    manual = (Path(__file__).parents[2] / "docs/grading.md").read_text(encoding="utf-8")
    assert "\n".join(f"| `{kind}` | {kind.meaning} |" for kind in MistakeKind) in manual
