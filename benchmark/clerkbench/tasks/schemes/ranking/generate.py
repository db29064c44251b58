"""The citizen whose schemes are to be ranked."""

from collections.abc import Mapping

from clerkbench.core.draw import Draw
from clerkbench.tasks.schemes.citizens.goals import Goal, goal_for_key
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.recipe import Recipe, has_two_paying_schemes
from clerkbench.tasks.schemes.rulebook import Scheme


class RankingRecipe(Recipe):
    tries_per_goal = 12  # Some goals are hopeless: no boy of six has the two schemes that a ranking needs.
    amends_benefits = True

    def first_goal(self, draw: Draw) -> Goal:
        return goal_for_key(draw, "rank", backwards=True)  # Identification starts from the other end.

    def extra_grants(self, difficulty: str) -> int:
        return 3

    def accepts(self, schemes: Mapping[str, Scheme], facts: Facts) -> bool:
        return has_two_paying_schemes(schemes, facts)
