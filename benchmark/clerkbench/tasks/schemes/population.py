"""Drawing a citizen's facts from the tables in facts.yaml, so that chosen conditions come out as wished.

A wish narrows what each fact may be. `settle` then works backwards through the tables (a weaver must be an adult),
and `draw_facts` forwards. So a rare citizen costs no more to draw than a common one.
"""

from bisect import bisect
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from random import Random
from typing import Any

from clerkbench.tasks.schemes.conditions import AllOf, Comparison, Condition, Not, Someone
from clerkbench.tasks.schemes.facts import Facts, Weights, known_facts, read_data, spread, values_in
from clerkbench.tasks.schemes.parsing import Parser

Room = dict[str, int]  # For each narrowed fact, one bit per value that it may still take.
HELD, NOT_HELD = 0b10, 0b01  # The room of a scheme's id: whether the citizen holds it.
_UNNARROWED = -1


@dataclass(frozen=True, slots=True, eq=False)
class _Line:
    when: Condition
    weights: dict[int, int]  # By the value's place in its table.
    bits: int


@dataclass(frozen=True, slots=True, eq=False)
class _Table:
    values: tuple[Any, ...]
    lines: tuple[_Line, ...]


@cache
def _tables() -> dict[str, _Table]:
    written = {name: fact.lines for name, fact in known_facts().items() if fact.lines}
    tables: dict[str, _Table] = {}
    for name, lines in (written | read_data("facts.yaml")["relative"]).items():
        earlier, values = Parser({name: table.values for name, table in tables.items()}), values_in(lines)
        places = {value: place for place, value in enumerate(values)}
        tables[name] = _Table(values, tuple(_line(earlier.condition(when), lines[when], places) for when in lines))
    return tables


def _line(when: Condition, written: Weights, places: dict[Any, int]) -> _Line:
    weights: dict[int, int] = {}
    for entry, weight in written.items():
        values = spread(entry)
        for value in values:
            weights[places[value]] = weights.get(places[value], 0) + weight * 100_000 // len(values)
    return _Line(when, weights, sum(1 << place for place in weights))


@lru_cache(maxsize=8192)
def _bits(test: Comparison, truth: bool) -> int:
    values = _tables()[test.fact].values
    return sum(1 << place for place, value in enumerate(values) if test.compare(value, test.operand) == truth)


def wish(room: Room, condition: Condition, truth: bool, rng: Random) -> bool:
    """Narrow the room so that the condition comes out so. On False, the room is spoilt."""
    if isinstance(condition, Comparison):
        holding = condition.fact == "holdings"
        name = condition.operand if holding else condition.fact
        room[name] = room.get(name, _UNNARROWED) & (
            (HELD if truth else NOT_HELD) if holding else _bits(condition, truth)
        )
        return room[name] != 0
    if isinstance(condition, Not):
        return wish(room, condition.part, not truth, rng)
    assert not isinstance(condition, Someone), "A wish is about one person."
    if isinstance(condition, AllOf) == truth:
        return all(wish(room, part, truth, rng) for part in condition.parts)
    # One part is enough. "A and B" mostly fails by A, as rules put the rare thing first.
    start = rng.randrange(len(condition.parts)) if truth or rng.randrange(5) == 0 else 0
    return any(try_wish(room, part, truth, rng) for part in condition.parts[start:] + condition.parts[:start])


def try_wish(room: Room, condition: Condition, truth: bool, rng: Random) -> bool:
    """As `wish`, but on False the room is as it was."""
    trial = room.copy()
    if granted := wish(trial, condition, truth, rng):
        room.update(trial)
    return granted


def to_the_limit(room: Room, test: Comparison) -> None:
    """Leave the fact only the value that lies nearest to the figure it is compared with."""
    values, bits = _tables()[test.fact].values, room[test.fact]
    ends = ((bits & -bits).bit_length() - 1, bits.bit_length() - 1)
    room[test.fact] = 1 << min(ends, key=lambda place: abs(values[place] - test.operand))


def settle(room: Room, rng: Random) -> bool:
    """Narrow earlier facts until every later one can be drawn inside its room. On False, the room is spoilt."""
    for name, table in reversed(_tables().items()):
        if name in room and not any(try_wish(room, way, True, rng) for way in _ways(table, room[name], rng)):
            return False
    return True


def _ways(table: _Table, bits: int, rng: Random) -> tuple[Condition, ...]:
    ways = _ways_to(table, tuple([bool(line.bits & bits) for line in table.lines]))
    # The last line asks for least, so it goes first where it serves.
    start = 0 if table.lines[-1].bits & bits or len(ways) < 2 else rng.randrange(len(ways))
    return ways[start:] + ways[:start]


@cache
def _ways_to(table: _Table, serves: tuple[bool, ...]) -> tuple[Condition, ...]:
    """For each line that serves, last first: it holds, and no useless line before it does."""
    useless = [(place, Not(line.when)) for place, line in enumerate(table.lines) if not serves[place]]
    return tuple(
        AllOf((line.when, *(unmet for earlier, unmet in useless if earlier < place)))
        for place, line in reversed(list(enumerate(table.lines)))
        if serves[place]
    )


def draw_facts(room: Room, rng: Random) -> Facts:
    """The room must be settled."""
    facts: Facts = {}
    for name, table in _tables().items():
        places, totals = _odds(_line_for(table, facts), room.get(name, _UNNARROWED))
        facts[name] = table.values[places[bisect(totals, rng.randrange(totals[-1])) if len(places) > 1 else 0]]
    return facts


def could_vary(name: str, facts: Facts) -> bool:
    """Whether this citizen might have had another value, so that a clerk would think to ask."""
    return len(_line_for(_tables()[name], facts).weights) > 1


def _line_for(table: _Table, facts: Facts) -> _Line:
    for line in table.lines[:-1]:
        if line.when.holds(facts):
            return line
    return table.lines[-1]


@lru_cache(maxsize=4096)
def _odds(line: _Line, bits: int) -> tuple[list[int], list[int]]:
    places = [place for place in line.weights if bits >> place & 1]
    return places, list(accumulate(line.weights[place] for place in places))
