"""A rule's conditions. Each both decides (`holds`) and prints (`text`), so that the two cannot drift apart."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from clerkbench.tasks.schemes.facts import Facts

SCOPES = {"family": "spouse", "household": "residents"}  # Who, besides the applicant, each scope takes in.


@dataclass(frozen=True, slots=True, eq=False)
class FactComparison:
    fact: str
    compare: Callable[[Any, Any], bool]
    operand: Any
    text: str

    def holds(self, facts: Facts) -> bool:
        return self.compare(facts[self.fact], self.operand)


@dataclass(frozen=True, slots=True, eq=False)
class Not:
    part: "Condition"
    text: str = ""

    def holds(self, facts: Facts) -> bool:
        return not self.part.holds(facts)


@dataclass(frozen=True, slots=True, eq=False)
class AllOf:
    parts: tuple["Condition", ...]
    text: str = ""

    def holds(self, facts: Facts) -> bool:
        for part in self.parts:  # noqa: SIM110 - all() takes three times as long, and this is the hottest loop.
            if not part.holds(facts):
                return False
        return True


@dataclass(frozen=True, slots=True, eq=False)
class AnyOf:
    parts: tuple["Condition", ...]
    text: str = ""

    def holds(self, facts: Facts) -> bool:
        return any(part.holds(facts) for part in self.parts)


@dataclass(frozen=True, slots=True, eq=False)
class Someone:
    """One person in the scope meets the whole of `part`."""

    scope: str
    part: "Condition"
    text: str

    def holds(self, facts: Facts) -> bool:
        return any(map(self.part.holds, (facts, *facts[SCOPES[self.scope]])))


Condition = FactComparison | Not | AllOf | AnyOf | Someone


def comparisons(condition: Condition) -> Iterator[FactComparison]:
    if isinstance(condition, FactComparison):
        yield condition
    else:
        for part in condition.parts if isinstance(condition, AllOf | AnyOf) else (condition.part,):
            yield from comparisons(part)
