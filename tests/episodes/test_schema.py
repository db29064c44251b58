"""An answer's schema admits the right answer, and tells nothing of it."""

import json

import pytest
from jsonschema import Draft202012Validator

import clerkbench
from clerkbench.tasks import ONE_CALL_TASK_NAMES


@pytest.mark.parametrize("task", ONE_CALL_TASK_NAMES)
def test_every_right_answer_validates_and_an_empty_one_does_not(task):
    for episode in clerkbench.load(task):
        validator = Draft202012Validator(clerkbench.schema(episode))
        validator.validate(json.loads(episode.answer))
        assert not validator.is_valid({})
    validator.check_schema(validator.schema)


@pytest.mark.parametrize("task", ["ration_reconciliation", "scheme_identification", "scheme_ranking", "invoice_audit"])
def test_a_schema_does_not_depend_on_the_answer(task):
    assert len({json.dumps(clerkbench.schema(episode)) for episode in clerkbench.load(task, "hard", "dev")}) == 1


def test_a_field_is_nullable_whether_or_not_it_is_null():
    for episode in clerkbench.load("invoice_extraction", split="dev"):
        assert all("null" in field["type"] for field in clerkbench.schema(episode)["properties"].values())
