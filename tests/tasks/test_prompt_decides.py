"""Change one fact of a case: if the answer changes, so must the printed text."""

import json
import re
from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

import clerkbench
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.jsontext import to_json
from clerkbench.episodes.render import shipped_templates
from clerkbench.tasks import ONE_CALL_TASK_NAMES, get_task

EPISODES, CHANGES_PER_EPISODE = 4, 40


def leaves(node):
    for index, child in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(child, dict | list):
            yield from leaves(child)
        elif child is not None:
            yield node, index


def changed(value, rng):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice([value + 1, value * 3 + 7, value // 2])
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return str(date.fromisoformat(value) + timedelta(rng.choice([-4000, -40, 1, 40])))
    if re.fullmatch(r"-?\d+\.\d+", value):
        return str(Decimal(value) + rng.choice([1, 50]))
    return value[:-1] + ("7" if value[-1:] != "7" else "3")


def hidden_facts(episode, changes):
    """For each change that moves the answer: the fact's name if the text stays the same, else None."""
    task, facts, rng = get_task(episode.task), json.loads(episode.case), Random(episode.id)
    spots = list(leaves(facts))
    for container, index in rng.sample(spots, min(changes, len(spots))):
        original, container[index] = container[index], changed(container[index], rng)
        text = json.dumps(facts)
        container[index] = original
        try:
            case = task.case_type.model_validate_json(text)
            printed = shipped_templates().print_case(task.name, case)
        except Exception:  # The change made nonsense, such as a layout that doesn't exist.
            continue
        try:
            answer = to_json(task.answer(task.solve(case)))
        except (ValueError, LookupError, ArithmeticError, StopIteration):
            answer = None  # To have no answer any more is a change too.
        if answer != episode.answer:
            yield index if printed == (episode.instructions, episode.documents) else None


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("name", ONE_CALL_TASK_NAMES)
def test_no_fact_that_decides_the_answer_is_left_unprinted(name, difficulty):
    if get_task(name).kind == "search" and difficulty == "hard":
        episodes = sorted(clerkbench.load(name, difficulty, "dev"), key=lambda episode: episode.size)[:1]
    else:
        episodes = clerkbench.load(name, difficulty, limit=EPISODES)
    assert {fact for episode in episodes for fact in hidden_facts(episode, CHANGES_PER_EPISODE)} == {None}
