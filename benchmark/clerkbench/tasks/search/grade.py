"""Grading a search task: the share of its groups that an answer has exactly right."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

from clerkbench.core.episode import Grade, Mistake
from clerkbench.grading.keys import MISSING
from clerkbench.grading.mistakes import MistakeKind, extra, misshapen
from clerkbench.grading.values import read_value
from clerkbench.tasks.search.case import Allocation

Reader = Callable[[Any], Hashable]  # Gives all spellings of a name one form; None if it is unreadable.


def grade_groups(part: str, solution: Allocation, given: object, read_item: Reader) -> Grade:
    """`given` should map each group's name to a list of its items."""
    if not isinstance(given, dict):
        return Grade(0.0, {part: 0.0}, (misshapen(part, "an object of lists", given),))
    names = {_read_name(group.name): group.name for group in solution.groups}
    lists: dict[str, list[Any]] = {}
    mistakes = []
    for key, value in given.items():
        name = names.get(_read_name(key))
        if name is None:
            mistakes.append(extra(f"{part}.{key}", value))
        else:
            lists.setdefault(name, []).extend(value if isinstance(value, list) else [value])

    read = {name: [read_item(item) for item in items] for name, items in lists.items()}
    uses = Counter(item for items in read.values() for item in items)
    right = 0
    for group in solution.groups:
        if fault := _fault({read_item(item) for item in group.items}, read.get(group.name), uses):
            got: object = lists.get(group.name, MISSING)
            if fault == MistakeKind.REPEATED:  # The list alone may look right.
                again = [item for item in lists[group.name] if uses[read_item(item)] > 1]
                got = {"listed": got, "used_more_than_once": again}
            mistakes.append(Mistake(f"{part}.{group.name}", list(group.items), got, fault))
        elif not group.given_away:
            right += 1
    share = right / sum(not group.given_away for group in solution.groups)
    return Grade(share, {part: share}, tuple(mistakes))


def _read_name(given: object) -> Hashable:
    return read_value("account", given, "en_IN")


def _fault(expected: set[Hashable], listed: list[Hashable] | None, uses: Counter[Hashable]) -> MistakeKind | None:
    if listed is None:
        return MistakeKind.MISSING
    if set(listed) != expected:
        return MistakeKind.WRONG_ITEMS
    # Otherwise one good guess could be offered for every group at once.
    return MistakeKind.REPEATED if any(uses[item] > 1 for item in listed) else None
