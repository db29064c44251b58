"""How many items each group gets when a case is drawn."""

from collections.abc import Mapping
from math import ceil
from random import Random


def counts_at(size: int, steps: Mapping[int, range]) -> range:
    """The items per group at this size. `steps` is keyed by the size from which each range holds."""
    return steps[max(start for start in steps if start <= size)]


def draw_counts(rng: Random, items: int, allowed: range) -> list[int]:
    """Share out the items among groups, each of an allowed size."""
    fewest, most = allowed[0], allowed[-1]
    # As many groups as gives them a middling size, but enough to hold every item.
    groups = max(2 * items // (fewest + most), ceil(items / most))
    spare_places = [group for group in range(groups) for _ in range(most - fewest)]
    extra = rng.sample(spare_places, items - groups * fewest)
    return [fewest + extra.count(group) for group in range(groups)]
