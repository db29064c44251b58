"""Changing a case one fact at a time, to find facts that decide its answer and that a model is never shown."""

import json
import re
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from clerkbench.core.jsontext import to_json
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import get_task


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


def hidden_facts(episode, changes, show):
    """For each change that moves the answer: the fact's name if `show(case)` stays the same, else None."""
    task, facts, rng = get_task(episode.task), json.loads(episode.case), Random(episode.id)
    spots, before = list(leaves(facts)), show(case_of(episode))
    for container, index in rng.sample(spots, min(changes, len(spots))):
        original, container[index] = container[index], changed(container[index], rng)
        text = json.dumps(facts)
        container[index] = original
        try:
            case = task.case_type.model_validate_json(text)
            shown = show(case)
        except Exception:  # The change made nonsense, such as a layout that doesn't exist.
            continue
        try:
            answer = to_json(task.answer(task.solve(case)))
        except (ValueError, LookupError, ArithmeticError, StopIteration):
            answer = None  # To have no answer any more is a change too.
        if answer != episode.answer:
            yield index if shown == before else None
