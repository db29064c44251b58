"""The puzzle that a search task's case comes down to, and its solution."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clerkbench.core.task import Record, Solution

Assignment = list[tuple[int, ...]]  # Each group's items in rising order. An item is a small whole number.


@dataclass(frozen=True)
class Group:
    total: int
    counts: range  # How many items it may hold.
    values: Mapping[int, int]  # The items that it may hold, and what each would add to its total.
    clues: Sequence[tuple[int, ...]] = ()  # It holds at least one item of each clue.

    @property
    def named(self) -> set[int]:
        """The items that a clue singles out."""
        return {clue[0] for clue in self.clues if len(clue) == 1}


class Puzzle(NamedTuple):
    """A case reduced to whole numbers. An item is its place in `labels`."""

    names: Sequence[str]
    groups: Sequence[Group]
    labels: Sequence[int | str]


class FilledGroup(Record):
    name: str
    items: tuple[int | str, ...]
    given_away: bool  # The papers name all its items, so it earns nothing.


class Allocation(Solution):
    groups: tuple[FilledGroup, ...]
