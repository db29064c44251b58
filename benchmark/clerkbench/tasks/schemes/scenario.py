"""The truth behind a file: a citizen, and the changes that a circular makes to the rules."""

import re
from collections.abc import Mapping
from itertools import count
from random import Random
from typing import NamedTuple

from clerkbench.core.draw import Draw
from clerkbench.core.errors import InputError
from clerkbench.tasks.india import HINDI_STATES
from clerkbench.tasks.schemes.amendments import amend_rules, draw_applies
from clerkbench.tasks.schemes.citizens.goals import Goal, any_grant, steer, steer_between
from clerkbench.tasks.schemes.citizens.households import Citizen, draw_citizen
from clerkbench.tasks.schemes.citizens.sampling import Constraints, constrain
from clerkbench.tasks.schemes.conditions import FactComparison
from clerkbench.tasks.schemes.recipe import Recipe, has_two_paying_schemes
from clerkbench.tasks.schemes.rulebook import Amendment, Scheme, granted, rulebook

_ON_THE_LIMIT = {"easy": 3, "medium": 5, "hard": 9}  # Of ten goals.
_CHOOSY_TRIES = 10  # Those that ask for what the recipe prefers.
_IN_HINDI_BELT = FactComparison("state", lambda state, belt: state in belt, [state.name for state in HINDI_STATES], "")


class Scenario(NamedTuple):
    citizen: Citizen
    amendments: list[Amendment]
    applies: bool  # Whether the amendments hold on the day of the application.
    focus: Scheme  # The scheme of the goal, which for a form is the form's.


def steered_scenario(draw: Draw, recipe: Recipe, language: str) -> Scenario:
    """A citizen for whom one comparison decides one scheme, and who is granted a few others."""
    goal = recipe.first_goal(draw)
    attempts = count()
    while True:
        attempt = next(attempts)
        if attempt > 0 and attempt % recipe.tries_per_goal == 0:
            goal = recipe.another_goal(draw)
        if (scenario := _try_goal(draw, recipe, goal, language)) is None:
            continue
        schemes = rulebook().in_force(draw.difficulty, scenario.amendments if scenario.applies else ())
        facts = scenario.citizen.facts
        if recipe.accepts(schemes, facts) and (attempt >= _CHOOSY_TRIES or recipe.prefers(schemes, facts)):
            return scenario


def _try_goal(draw: Draw, recipe: Recipe, goal: Goal, language: str) -> Scenario | None:
    rng, limit_odds = draw.rng, _ON_THE_LIMIT[draw.difficulty]
    amendments, applies = _draw_rule_amendments(draw, recipe, rulebook().schemes[goal.scheme])
    schemes = rulebook().in_force(draw.difficulty, amendments if applies else ())
    start: Constraints = {}
    if language != "en":
        constrain(start, _IN_HINDI_BELT, True, rng)
    allowed = steer(start, goal, schemes, rng.randrange(10) < limit_odds, rng)
    if allowed is None:
        return None
    if amendments:
        allowed, amendments = _add_deciding_amendment(allowed, amendments, rng)
        schemes = rulebook().in_force(draw.difficulty, amendments if applies else ())
    allowed = _add_grants(allowed, schemes, recipe.extra_grants(draw.difficulty), limit_odds, rng)
    return Scenario(draw_citizen(allowed, schemes, rng), amendments, applies, schemes[goal.scheme])


def named_scenario(draw: Draw, recipe: Recipe, citizen_id: str) -> Scenario:
    """The citizen depends on the id alone, and has enough schemes for any task at any tier."""
    if not re.fullmatch(r"[A-Za-z0-9_.-]{1,40}", citizen_id):
        raise InputError("A citizen_id is 1 to 40 letters, digits, dots, hyphens and underscores, such as CIT_001.")
    rng, book = draw.stream("citizen", citizen_id), rulebook()
    while True:
        citizen = draw_citizen(_add_grants({}, book.schemes, 2, _ON_THE_LIMIT["medium"], rng), book.schemes, rng)
        if has_two_paying_schemes(book.in_force("easy"), citizen.facts):
            break
    while True:
        focus = draw.rng.choice(granted(book.in_force(draw.difficulty), citizen.facts))
        amendments, applies = _draw_rule_amendments(draw, recipe, focus)
        if recipe.accepts(book.in_force(draw.difficulty, amendments), citizen.facts):
            return Scenario(citizen, amendments, applies, focus)


def _add_deciding_amendment(
    allowed: Constraints, amendments: list[Amendment], rng: Random
) -> tuple[Constraints, list[Amendment]]:
    """Trade the last amendment, which is mere cover, for one that changes this citizen's answer."""
    taken = [amendment.scheme for amendment in amendments]
    others = [scheme for scheme in rulebook().schemes.values() if scheme.rule_amendments and scheme.id not in taken]
    for scheme in rng.sample(others, min(8, len(others))):
        amendment = rng.choice(scheme.rule_amendments)
        if (narrower := steer_between(allowed, amendment, rng)) is not None:
            return narrower, [*amendments[:-1], amendment]
    return allowed, amendments


def _add_grants(
    allowed: Constraints, schemes: Mapping[str, Scheme], wanted: int, limit_odds: int, rng: Random
) -> Constraints:
    """Schemes that most people hold already are seldom tried, which keeps any fixed list from doing well."""
    unusual = [scheme for scheme in schemes.values() if scheme.spec.uptake <= rng.randrange(100)]
    choices = unusual or list(schemes.values())
    for _ in range(4 * wanted):
        narrower = steer(allowed, any_grant(choices, rng), schemes, rng.randrange(10) < limit_odds, rng)
        if narrower is not None:
            allowed, wanted = narrower, wanted - 1
        if wanted == 0:
            break
    return allowed


def _draw_rule_amendments(draw: Draw, recipe: Recipe, focus: Scheme) -> tuple[list[Amendment], bool]:
    """The amendments, and whether they apply."""
    if draw.difficulty == "easy":
        return [], False
    amendments = [] if recipe.has_form else amend_rules([focus], draw.rng)
    return amendments, draw_applies(draw.rng)
