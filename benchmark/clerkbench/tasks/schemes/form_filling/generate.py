"""The citizen whose form is to be filled: one who is granted its scheme."""

from datetime import timedelta
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.tasks.schemes.citizens.goals import Goal, any_grant
from clerkbench.tasks.schemes.citizens.households import draw_number
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.recipe import Recipe
from clerkbench.tasks.schemes.rulebook import rulebook


class FormRecipe(Recipe):
    tries_per_goal = 5
    amends_benefits = True
    has_form = True

    def first_goal(self, draw: Draw) -> Goal:
        return any_grant(list(rulebook().in_force(draw.difficulty).values()), draw.rng)

    def another_goal(self, draw: Draw) -> Goal:
        return self.first_goal(draw)

    def extra_grants(self, difficulty: str) -> int:
        return 0

    def misstate_particulars(self, facts: Facts, wrong: Facts, rng: Random) -> Facts:
        """A form copies these, though no rule tests them."""
        wrong = wrong.copy()
        if rng.randrange(2):
            wrong.setdefault("date_of_birth", facts["date_of_birth"] - timedelta(rng.randrange(1, 300)))
        for name in ("bank_account_number", "ifsc_code", "mobile_number"):
            if facts[name] and rng.randrange(3) and (other := draw_number(name, rng)) != facts[name]:
                wrong[name] = other
        return wrong
