"""The solution. The case is a `CitizenFile`, which the scheme tasks share."""

from decimal import Decimal
from typing import NamedTuple

from clerkbench.core.task import Solution
from clerkbench.grading.values import ValueKind

PLACES = 5


class Ground(NamedTuple):
    fact: str
    kind: ValueKind
    value: bool | int | str

    @property
    def plain(self) -> bool | int | str | Decimal:
        return Decimal(self.value) if self.kind == "amount" and isinstance(self.value, str) else self.value


class Award(NamedTuple):
    scheme_id: str
    rupees: int
    grounds: tuple[Ground, ...]


class Ranking(Solution):
    awards: tuple[Award, ...]  # Every scheme that is worth something, the best first.
