"""What the three scheme tasks share."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer
from clerkbench.core.task import Generated, OneCallTask, SolutionT, Trap
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.evidence import at_first_sight, established
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.generate import draw_file
from clerkbench.tasks.schemes.recipe import Recipe
from clerkbench.tasks.schemes.rulebook import Scheme, rulebook
from clerkbench.tasks.schemes.traps import paper_traps, rule_traps

_TRIES_FOR_A_HARD_FILE = 12


class SchemeTask(OneCallTask[CitizenFile, SolutionT]):
    recipe: ClassVar[Recipe]
    case_type = CitizenFile
    reset_options = ("citizen_id",)

    @abstractmethod
    def decide(self, file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> SolutionT:
        """The solution, were these the rules and the facts."""

    def generate(self, draw: Draw) -> Generated[CitizenFile]:
        """A hard file is drawn again while trusting its papers gives the right answer."""
        for _ in range(_TRIES_FOR_A_HARD_FILE):
            generated = draw_file(draw, self.recipe)
            if draw.difficulty != "hard" or self._fools_a_trusting_clerk(generated.case):
                break
        return generated

    def _fools_a_trusting_clerk(self, case: CitizenFile) -> bool:
        return not self.grade(self.solve(case), self.naive(case)).passed

    def solve(self, case: CitizenFile) -> SolutionT:
        facts = established(case)
        schemes = rulebook().in_force(case.difficulty, case.amendments)
        return self.decide(case, schemes, facts, paper_traps(case, facts) | rule_traps(case, facts))

    def naive(self, case: CitizenFile) -> Answer:
        return self.answer(self.decide(case, rulebook().in_force(case.difficulty), at_first_sight(case), set()))
