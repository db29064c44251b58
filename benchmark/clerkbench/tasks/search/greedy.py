"""A guess that never goes back on a choice: the naive baseline."""

from collections.abc import Sequence
from itertools import combinations

from clerkbench.tasks.search.case import Assignment, Group


def greedy_assignment(groups: Sequence[Group]) -> Assignment:
    taken = {item for group in groups for item in group.named}
    guesses = []
    for group in groups:
        ways = [_fill(group, count, taken) for count in group.counts]
        _, best = min(ways)
        taken.update(best)
        guesses.append(best)
    return guesses


def _fill(group: Group, count: int, taken: set[int]) -> tuple[int, tuple[int, ...]]:
    """Take items of average size, then the pair that comes closest. Gives the miss and the items."""
    held = sorted(group.named)
    free = {item: value for item, value in group.values.items() if item not in taken}
    rest = group.total - sum(group.values.get(item, 0) for item in held)
    while free and (wanted := count - len(held)) > 2:
        # The item nearest to an equal share of what is still lacking.
        _, item = min((abs(value * wanted - rest), item) for item, value in free.items())
        held.append(item)
        rest -= free.pop(item)
    places_left = min(max(count - len(held), 0), len(free))
    endings = combinations(free, places_left)
    misses = [abs(rest - sum(values)) for values in combinations(free.values(), places_left)]
    miss, ending = min(zip(misses, endings, strict=True))
    return miss, tuple(sorted([*held, *ending]))
