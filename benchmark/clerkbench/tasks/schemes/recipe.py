"""What a scheme task tells the shared generator. Each task's generate.py holds its recipe."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from random import Random
from typing import ClassVar

from clerkbench.core.draw import Draw
from clerkbench.tasks.schemes.citizens.goals import Goal, every_goal
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.rulebook import Scheme, granted


class Recipe(ABC):
    tries_per_goal: ClassVar[int]  # Then the goal is given up for another.
    amends_benefits: ClassVar[bool] = False  # Whether a circular changes what schemes pay.
    has_form: ClassVar[bool] = False  # If so, the prompt prints no conditions, and no circular changes any.

    @abstractmethod
    def first_goal(self, draw: Draw) -> Goal: ...

    def another_goal(self, draw: Draw) -> Goal:
        return draw.rng.choice(every_goal(draw.difficulty))

    @abstractmethod
    def extra_grants(self, difficulty: str) -> int:
        """How many schemes to steer at besides the goal's."""

    def accepts(self, schemes: Mapping[str, Scheme], facts: Facts) -> bool:
        """Whether the task can be set for this citizen."""
        return any(scheme.grants(facts) for scheme in schemes.values())

    def prefers(self, schemes: Mapping[str, Scheme], facts: Facts) -> bool:
        """What the first few tries ask of a citizen besides."""
        return True

    def misstate_particulars(self, facts: Facts, wrong: Facts, rng: Random) -> Facts:
        """A hard file's misstatements, given those that bear on the rules."""
        return wrong


def has_two_paying_schemes(schemes: Mapping[str, Scheme], facts: Facts) -> bool:
    return sum(scheme.yearly_value(facts) > 0 for scheme in granted(schemes, facts)) >= 2
