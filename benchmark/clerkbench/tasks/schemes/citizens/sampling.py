"""Drawing a citizen's facts from the tables in facts.yaml, so that chosen conditions come out a chosen way.

`constrain` narrows what each fact may be. `propagate` then works backwards through the tables (a weaver must be an
adult), and `draw_facts` forwards. So a rare citizen costs no more to draw than a common one.
"""

from bisect import bisect
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from random import Random
from typing import Any

from clerkbench.tasks.schemes.conditions import AllOf, Condition, FactComparison, Not, Someone
from clerkbench.tasks.schemes.facts import Facts, Weights, branch_values, expand_range, known_facts, read_data
from clerkbench.tasks.schemes.parsing import Parser

Constraints = dict[str, int]  # For each narrowed fact, one bit per value that it may still take.
HELD, NOT_HELD = 0b10, 0b01  # The bits under a scheme's id: whether the citizen holds it.
_UNNARROWED = -1  # Every bit.


@dataclass(frozen=True, slots=True, eq=False)
class _Branch:
    """The odds of a fact's values, when a condition on earlier facts holds."""

    when: Condition
    weights: dict[int, int]  # By the value's place in its table.
    bits: int  # The values that this branch can give.


@dataclass(frozen=True, slots=True, eq=False)
class _FactTable:
    values: tuple[Any, ...]
    branches: tuple[_Branch, ...]


@cache
def _tables() -> dict[str, _FactTable]:
    written = {name: fact.branches for name, fact in known_facts().items() if fact.branches}
    tables: dict[str, _FactTable] = {}
    for name, branches in (written | read_data("facts.yaml")["relative"]).items():
        earlier = Parser({name: table.values for name, table in tables.items()})
        values = branch_values(branches)
        places = {value: place for place, value in enumerate(values)}
        parsed = tuple(_branch(earlier.condition(when), weights, places) for when, weights in branches.items())
        tables[name] = _FactTable(values, parsed)
    return tables


def _branch(when: Condition, written: Weights, places: dict[Any, int]) -> _Branch:
    weights: dict[int, int] = {}
    for entry, weight in written.items():
        values = expand_range(entry)
        for value in values:
            weights[places[value]] = weights.get(places[value], 0) + weight * 100_000 // len(values)
    return _Branch(when, weights, sum(1 << place for place in weights))


@lru_cache(maxsize=8192)
def _bits(test: FactComparison, truth: bool) -> int:
    values = _tables()[test.fact].values
    return sum(1 << place for place, value in enumerate(values) if test.compare(value, test.operand) == truth)


def constrain(allowed: Constraints, condition: Condition, truth: bool, rng: Random) -> bool:
    """Narrow `allowed` so that the condition comes out as `truth`. If it cannot: False, and `allowed` is spoilt."""
    if isinstance(condition, FactComparison):
        if condition.fact == "holdings":
            name, bits = condition.operand, HELD if truth else NOT_HELD
        else:
            name, bits = condition.fact, _bits(condition, truth)
        allowed[name] = allowed.get(name, _UNNARROWED) & bits
        return allowed[name] != 0
    if isinstance(condition, Not):
        return constrain(allowed, condition.part, not truth, rng)
    assert not isinstance(condition, Someone), "Constraints are about one person."
    if isinstance(condition, AllOf) == truth:  # A true "and" or a false "or" binds every part.
        return all(constrain(allowed, part, truth, rng) for part in condition.parts)
    # One part is enough. "A and B" mostly fails by A, as rules put the rare thing first.
    start = rng.randrange(len(condition.parts)) if truth or rng.randrange(5) == 0 else 0
    return any(try_constrain(allowed, part, truth, rng) for part in condition.parts[start:] + condition.parts[:start])


def try_constrain(allowed: Constraints, condition: Condition, truth: bool, rng: Random) -> bool:
    """As `constrain`, but on False `allowed` is as it was."""
    trial = allowed.copy()
    if possible := constrain(trial, condition, truth, rng):
        allowed.update(trial)
    return possible


def pin_to_limit(allowed: Constraints, test: FactComparison) -> None:
    """Leave the fact only the value that lies nearest to the figure it is compared with."""
    values, bits = _tables()[test.fact].values, allowed[test.fact]
    lowest, highest = (bits & -bits).bit_length() - 1, bits.bit_length() - 1
    nearest = min(lowest, highest, key=lambda place: abs(values[place] - test.operand))
    allowed[test.fact] = 1 << nearest


def propagate(allowed: Constraints, rng: Random) -> bool:
    """Narrow earlier facts until every later one can take an allowed value. On False, `allowed` is spoilt."""
    for name, table in reversed(_tables().items()):
        if name not in allowed:
            continue
        preconditions = _preconditions(table, allowed[name], rng)
        if not any(try_constrain(allowed, precondition, True, rng) for precondition in preconditions):
            return False
    return True


def _preconditions(table: _FactTable, bits: int, rng: Random) -> tuple[Condition, ...]:
    """Conditions on earlier facts, any one of which lets this fact take one of these values."""
    ways = _conditions_to_reach(table, tuple([bool(branch.bits & bits) for branch in table.branches]))
    # The last branch asks for least, so it goes first where it serves.
    start = 0 if table.branches[-1].bits & bits or len(ways) < 2 else rng.randrange(len(ways))
    return ways[start:] + ways[:start]


@cache
def _conditions_to_reach(table: _FactTable, serves: tuple[bool, ...]) -> tuple[Condition, ...]:
    """For each branch that serves, last first: it holds, and no useless branch before it does."""
    useless = [(place, Not(branch.when)) for place, branch in enumerate(table.branches) if not serves[place]]
    return tuple(
        AllOf((branch.when, *(unmet for earlier, unmet in useless if earlier < place)))
        for place, branch in reversed(list(enumerate(table.branches)))
        if serves[place]
    )


def draw_facts(allowed: Constraints, rng: Random) -> Facts:
    """`allowed` must have been propagated."""
    facts: Facts = {}
    for name, table in _tables().items():
        places, totals = _odds(_branch_for(table, facts), allowed.get(name, _UNNARROWED))
        drawn = bisect(totals, rng.randrange(totals[-1])) if len(places) > 1 else 0
        facts[name] = table.values[places[drawn]]
    return facts


def could_vary(name: str, facts: Facts) -> bool:
    """Whether this citizen might have had another value, so that a clerk would think to ask."""
    return len(_branch_for(_tables()[name], facts).weights) > 1


def _branch_for(table: _FactTable, facts: Facts) -> _Branch:
    for branch in table.branches[:-1]:
        if branch.when.holds(facts):
            return branch
    return table.branches[-1]


@lru_cache(maxsize=4096)
def _odds(branch: _Branch, bits: int) -> tuple[list[int], list[int]]:
    places = [place for place in branch.weights if bits >> place & 1]
    return places, list(accumulate(branch.weights[place] for place in places))
