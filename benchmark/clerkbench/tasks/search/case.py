"""The solution of a search task."""

from clerkbench.core.task import Record, Solution


class Filled(Record):
    name: str
    items: tuple[int | str, ...]
    given_away: bool  # The papers name all its items, so it earns nothing.


class Allocation(Solution):
    groups: tuple[Filled, ...]
