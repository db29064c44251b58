"""An exact search, which finds the assignment that fits and proves that no other does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import comb

import numpy as np
from numpy.typing import NDArray

from clerkbench.core.task import UnsolvableError
from clerkbench.tasks.search.case import Assignment, Group

MAX_STEPS = 1_000_000  # Subsets that one search may examine. A count, so that every machine gives up alike.


class UnprovenError(UnsolvableError):
    """A second assignment fits, or the search ran out of steps before it could rule one out."""


def only_assignment(groups: Sequence[Group], max_steps: int = MAX_STEPS) -> Assignment:
    """Give each group items that make its total, and no item to two groups. Items may be left over."""
    search = _Search(max_steps)
    found = list(islice(search.disjoint_choices(search.candidates(groups)), 2))
    if not found:
        raise UnsolvableError("No assignment fits.")
    if len(found) > 1:
        raise UnprovenError("More than one assignment fits.")
    return [_items(found[0][index]) for index in range(len(groups))]


@dataclass
class _Search:
    """A set of items is held as the bits of an integer."""

    steps_left: int

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise UnprovenError("The search ran out of steps before it could prove that one assignment fits.")

    def candidates(self, groups: Sequence[Group]) -> dict[int, list[int]]:
        """Every way to fill each group. Small groups go first, since what they settle shrinks the larger searches."""
        taken = {item for group in groups for item in group.named}
        found = {}
        open_places = [group.counts[-1] - len(group.named) for group in groups]
        for index in sorted(range(len(groups)), key=lambda index: open_places[index]):
            ways = list(self.fillings(groups[index], taken))
            if ways:
                taken |= set.intersection(*ways)  # An item in every way is this group's for certain.
            found[index] = [sum(1 << item for item in way) for way in ways]
        return found

    def fillings(self, group: Group, taken: set[int]) -> Iterator[set[int]]:
        named = group.named
        if not named <= group.values.keys():
            return
        free = [item for item in group.values if item not in taken]
        values = np.array([group.values[item] for item in free], dtype=np.int64)
        rest = group.total - sum(group.values[item] for item in named)
        for count in group.counts:
            for places in self.subsets_with_sum(values, count - len(named), rest):
                way = named | {free[place] for place in places}
                if all(way.intersection(clue) for clue in group.clues):
                    yield way

    def subsets_with_sum(self, values: NDArray[np.int64], count: int, total: int) -> list[list[int]]:
        """Meet in the middle: sort the sums of all first halves, and look up what each second half lacks."""
        if not 0 <= count <= len(values):
            return []
        firsts = _subsets(len(values), count - count // 2)
        seconds = _subsets(len(values), count // 2)
        sums = values[firsts].sum(axis=0)
        lacking = total - values[seconds].sum(axis=0)
        first_order = sums.argsort()
        second_order = lacking.argsort()  # Look-ups in rising order are several times as fast.
        sums, lacking = sums[first_order], lacking[second_order]

        # Each second half matches one run of the sorted sums.
        starts = sums.searchsorted(lacking, "left")
        ends = sums.searchsorted(lacking, "right")
        matches = ends - starts
        self.spend(int(matches.sum()))

        # Unroll the runs into one matching pair of halves a column.
        second = np.repeat(np.arange(len(lacking)), matches)
        pairs_before = matches.cumsum() - matches
        place_in_run = np.arange(len(second)) - pairs_before[second]
        first = starts[second] + place_in_run
        joined = np.vstack([firsts[:, first_order[first]], seconds[:, second_order[second]]])

        # A subset turns up once for each way to halve it; only one of those is in rising order.
        rising = (np.diff(joined, axis=0) > 0).all(axis=0)
        subsets: list[list[int]] = joined[:, rising].T.tolist()
        return sorted(subsets)

    def disjoint_choices(self, candidates: dict[int, list[int]]) -> Iterator[dict[int, int]]:
        """Every way to pick one candidate per group with no item twice, trying the tightest group first."""
        if not candidates:
            yield {}
            return
        tightest = min(candidates, key=lambda index: len(candidates[index]))
        others = {index: ways for index, ways in candidates.items() if index != tightest}
        for chosen in candidates[tightest]:
            self.spend(sum(map(len, others.values())))
            remaining = {index: [way for way in ways if not way & chosen] for index, ways in others.items()}
            for choice in self.disjoint_choices(remaining):
                yield {tightest: chosen, **choice}


@lru_cache(maxsize=8)
def _subsets(size: int, count: int) -> NDArray[np.intp]:
    """A column for each `count` of the numbers under `size`, with the subsets of smaller numbers first."""
    if count == 0:
        return np.empty((0, 1), dtype=np.intp)
    shorter = _subsets(size, count - 1)
    widths = [comb(last, count - 1) for last in range(size)]
    return np.vstack([np.hstack([shorter[:, :width] for width in widths]), np.repeat(np.arange(size), widths)])


def _items(bits: int) -> tuple[int, ...]:
    return tuple(item for item in range(bits.bit_length()) if bits >> item & 1)
