"""Steering a citizen at one comparison in one scheme, so that it alone grants or refuses the scheme."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, zip_longest
from random import Random
from typing import NamedTuple

from clerkbench.tasks.schemes.conditions import AllOf, AnyOf, Comparison, Condition, Not, Someone
from clerkbench.tasks.schemes.facts import KIN
from clerkbench.tasks.schemes.population import Room, settle, to_the_limit, try_wish, wish
from clerkbench.tasks.schemes.rulebook import Amendment, Scheme, rulebook

_IN_SCOPE = {
    "family": Comparison("kin_relation", operator.eq, "spouse", ""),
    "household": Comparison("kin_lives_with", operator.eq, True, ""),
}


class Aim(NamedTuple):
    scheme: str
    pivot: int  # A place in `pivots(scheme)`.
    grant: bool


class Pivot(NamedTuple):
    """Once `setting` is so, the scheme is granted exactly if `test` comes out as `grants_if`."""

    test: Comparison
    grants_if: bool
    setting: tuple[Condition, ...]


@cache
def pivots(scheme: Scheme) -> tuple[Pivot, ...]:
    return tuple(_pivots(_flattened(scheme.rule), True, ()))


def _pivots(condition: Condition, truth: bool, setting: tuple[Condition, ...]) -> Iterator[Pivot]:
    if isinstance(condition, Comparison):
        yield Pivot(condition, truth, setting)
    elif isinstance(condition, AllOf | AnyOf):
        for part in condition.parts:
            others = tuple(other for other in condition.parts if other is not part)
            neutral = AllOf(others) if isinstance(condition, AllOf) else Not(AnyOf(others))
            yield from _pivots(part, truth, (neutral, *setting))
    else:
        yield from _pivots(condition.part, not truth, setting)


def _flattened(condition: Condition, prefix: str = "") -> Condition:
    """With each `Someone` spelt out as: the applicant, or the relative if in scope."""
    if isinstance(condition, Comparison):
        return replace(condition, fact=prefix + condition.fact) if prefix else condition
    if isinstance(condition, Someone):
        return AnyOf((condition.part, AllOf((_flattened(condition.part, KIN), _IN_SCOPE[condition.scope]))))
    if isinstance(condition, Not):
        return Not(_flattened(condition.part, prefix))
    return replace(condition, parts=tuple(_flattened(part, prefix) for part in condition.parts))


@cache
def every_aim(difficulty: str) -> tuple[Aim, ...]:
    """A refusal by each comparison, the schemes taking turns, then a grant of each. Easy leaves relatives to chance."""
    schemes = rulebook().in_force(difficulty).values()
    by_scheme = [
        [
            Aim(scheme.id, place, grant=False)
            for place, pivot in enumerate(pivots(scheme))
            if difficulty != "easy" or not pivot.test.fact.startswith(KIN)
        ]
        for scheme in schemes
    ]
    grants = [Aim(scheme.id, 0, grant=True) for scheme in sorted(schemes, key=lambda scheme: scheme.entry.core)]
    return tuple(aim for aim in chain(*zip_longest(*by_scheme), grants) if aim)


def any_grant(schemes: Sequence[Scheme], rng: Random) -> Aim:
    scheme = rng.choice(schemes)
    return Aim(scheme.id, rng.randrange(len(pivots(scheme))), grant=True)


def steer(room: Room, aim: Aim, schemes: Mapping[str, Scheme], on_the_limit: bool, rng: Random) -> Room | None:
    """A settled room within this one in which the aim is met, or None if this try found none."""
    scheme, room = schemes[aim.scheme], room.copy()
    test, grants_if, setting = pivots(scheme)[aim.pivot]
    unheld = Not(Comparison("holdings", operator.contains, scheme.id, ""))
    truth = grants_if == aim.grant
    if not (wish(room, test, truth, rng) and wish(room, AllOf((unheld, *setting)), True, rng)):
        return None
    if test.fact == "holdings" and truth:
        for need in schemes[test.operand].needs:  # As far as may be, a holder is someone who could have joined.
            try_wish(room, _flattened(need), True, rng)
    elif on_the_limit and not isinstance(test.operand, bool | str | tuple):
        to_the_limit(room, test)
    return room if settle(room, rng) else None


def steer_between(room: Room, amendment: Amendment, rng: Random) -> Room | None:
    """A settled room in which the old figure and the new one decide the scheme differently, or None."""
    amended = rulebook().in_force("hard", [amendment])
    pairs = zip(pivots(rulebook().schemes[amendment.scheme]), pivots(amended[amendment.scheme]), strict=True)
    for place, (old, new) in enumerate(pairs):
        for truth in (True, False) if old.test.operand != new.test.operand else ():
            between = room.copy()
            if wish(between, old.test, not truth, rng) and wish(between, new.test, truth, rng):
                return steer(between, Aim(amendment.scheme, place, truth == new.grants_if), amended, False, rng)
    return None
