"""Steering a citizen at one comparison in one scheme, so that it alone grants or refuses the scheme."""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from random import Random
from typing import NamedTuple

from clerkbench.core.draw import Draw
from clerkbench.tasks.schemes.citizens.sampling import Constraints, constrain, pin_to_limit, propagate, try_constrain
from clerkbench.tasks.schemes.conditions import AllOf, AnyOf, Condition, FactComparison, Not, Someone
from clerkbench.tasks.schemes.facts import KIN
from clerkbench.tasks.schemes.rulebook import Amendment, Scheme, rulebook

_IN_SCOPE = {
    "family": FactComparison("kin_relation", operator.eq, "spouse", ""),
    "household": FactComparison("kin_lives_with", operator.eq, True, ""),
}


class Goal(NamedTuple):
    """That a scheme be granted or refused, by one of its comparisons."""

    scheme: str
    place: int  # In `deciding_tests(scheme)`.
    grant: bool


class DecidingTest(NamedTuple):
    """Once `context` is so, the scheme is granted exactly if `test` comes out as `grants_if`."""

    test: FactComparison
    grants_if: bool
    context: tuple[Condition, ...]


@cache
def deciding_tests(scheme: Scheme) -> tuple[DecidingTest, ...]:
    return tuple(_deciding_tests(_flattened(scheme.rule), True, ()))


def _deciding_tests(condition: Condition, truth: bool, context: tuple[Condition, ...]) -> Iterator[DecidingTest]:
    if isinstance(condition, FactComparison):
        yield DecidingTest(condition, truth, context)
    elif isinstance(condition, AllOf | AnyOf):
        for part in condition.parts:
            others = tuple(other for other in condition.parts if other is not part)
            neutral = AllOf(others) if isinstance(condition, AllOf) else Not(AnyOf(others))
            yield from _deciding_tests(part, truth, (neutral, *context))
    else:
        yield from _deciding_tests(condition.part, not truth, context)


def _flattened(condition: Condition, prefix: str = "") -> Condition:
    """With each `Someone` spelt out as: the applicant, or the relative if in scope."""
    if isinstance(condition, FactComparison):
        return replace(condition, fact=prefix + condition.fact) if prefix else condition
    if isinstance(condition, Someone):
        return AnyOf((condition.part, AllOf((_flattened(condition.part, KIN), _IN_SCOPE[condition.scope]))))
    if isinstance(condition, Not):
        return Not(_flattened(condition.part, prefix))
    return replace(condition, parts=tuple(_flattened(part, prefix) for part in condition.parts))


@cache
def every_goal(difficulty: str) -> tuple[Goal, ...]:
    """A refusal by each comparison, the schemes taking turns, then a grant of each. Easy leaves relatives to chance."""
    schemes = rulebook().in_force(difficulty).values()
    by_scheme = [_refusals(scheme, by_relatives=difficulty != "easy") for scheme in schemes]
    grants = [Goal(scheme.id, 0, grant=True) for scheme in sorted(schemes, key=lambda scheme: scheme.spec.core)]
    refusals = [goal for turn in zip_longest(*by_scheme) for goal in turn if goal]
    return (*refusals, *grants)


def _refusals(scheme: Scheme, by_relatives: bool) -> list[Goal]:
    return [
        Goal(scheme.id, place, grant=False)
        for place, deciding in enumerate(deciding_tests(scheme))
        if by_relatives or not deciding.test.fact.startswith(KIN)
    ]


def goal_for_key(draw: Draw, stream: str, backwards: bool = False) -> Goal:
    """Numbered keys walk through the goals, so that a release leaves none out. Any other key gets one at random."""
    goals = every_goal(draw.difficulty)
    if not re.fullmatch(r"[0-9]{1,18}", draw.key):
        return draw.rng.choice(goals)
    turn = int(draw.key)
    if draw.difficulty != "easy":  # Medium and hard take two goals between them, and toss for which gets which.
        toss = draw.stream("aim", stream, draw.key).randrange(2)  # The name is part of the seed.
        turn = 2 * turn + (1 - toss if draw.difficulty == "hard" else toss)
    return goals[(-1 - turn if backwards else turn) % len(goals)]


def any_grant(schemes: Sequence[Scheme], rng: Random) -> Goal:
    scheme = rng.choice(schemes)
    return Goal(scheme.id, rng.randrange(len(deciding_tests(scheme))), grant=True)


def steer(
    allowed: Constraints, goal: Goal, schemes: Mapping[str, Scheme], on_the_limit: bool, rng: Random
) -> Constraints | None:
    """Narrower constraints, propagated, under which the goal is met; or None if this try found none."""
    scheme, allowed = schemes[goal.scheme], allowed.copy()
    test, grants_if, context = deciding_tests(scheme)[goal.place]
    unheld = Not(FactComparison("holdings", operator.contains, scheme.id, ""))
    truth = grants_if == goal.grant
    if not (constrain(allowed, test, truth, rng) and constrain(allowed, AllOf((unheld, *context)), True, rng)):
        return None
    if test.fact == "holdings" and truth:
        for need in schemes[test.operand].needs:  # As far as may be, a holder is someone who could have joined.
            try_constrain(allowed, _flattened(need), True, rng)
    elif on_the_limit and not isinstance(test.operand, bool | str | tuple):
        pin_to_limit(allowed, test)
    return allowed if propagate(allowed, rng) else None


def steer_between(allowed: Constraints, amendment: Amendment, rng: Random) -> Constraints | None:
    """Constraints under which the old figure and the new one decide the scheme differently, or None."""
    amended = rulebook().in_force("hard", [amendment])
    before, after = deciding_tests(rulebook().schemes[amendment.scheme]), deciding_tests(amended[amendment.scheme])
    for place, (old, new) in enumerate(zip(before, after, strict=True)):
        if old.test.operand == new.test.operand:
            continue
        for truth in (True, False):
            between = allowed.copy()
            if constrain(between, old.test, not truth, rng) and constrain(between, new.test, truth, rng):
                return steer(between, Goal(amendment.scheme, place, truth == new.grants_if), amended, False, rng)
    return None
