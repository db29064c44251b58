"""The citizen for whom schemes are to be identified."""

from collections.abc import Mapping

from clerkbench.core.draw import Draw
from clerkbench.tasks.schemes.citizens.goals import Goal, goal_for_key
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.recipe import Recipe, has_two_paying_schemes
from clerkbench.tasks.schemes.rulebook import Scheme


class IdentificationRecipe(Recipe):
    tries_per_goal = 200

    def first_goal(self, draw: Draw) -> Goal:
        return goal_for_key(draw, "identify")

    def extra_grants(self, difficulty: str) -> int:
        return 1 if difficulty == "easy" else 2  # Among easy's 18 schemes, a long list guesses well.

    def prefers(self, schemes: Mapping[str, Scheme], facts: Facts) -> bool:
        """Answers of one scheme are kept rare, or the commonest would be a good guess."""
        return has_two_paying_schemes(schemes, facts)
