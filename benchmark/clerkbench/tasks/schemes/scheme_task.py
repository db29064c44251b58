"""What the three scheme tasks share."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer
from clerkbench.core.task import Generated, OneCallTask, SolutionT, Trap
from clerkbench.tasks.schemes.case import CitizenFile, at_first_sight, established, paper_traps
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.generation import Job, draw_file
from clerkbench.tasks.schemes.printing import file_view, profile, rulebook_view
from clerkbench.tasks.schemes.rulebook import Scheme, rulebook
from clerkbench.tasks.schemes.traps import rule_traps

_TRIES_FOR_A_HARD_FILE = 12


class SchemeTask(OneCallTask[CitizenFile, SolutionT]):
    job: ClassVar[Job]
    case_type = CitizenFile
    reset_options = ("citizen_id",)

    @abstractmethod
    def decide(self, file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> SolutionT:
        """The solution, were these the rules and the facts."""

    def generate(self, draw: Draw) -> Generated[CitizenFile]:
        """A hard file is drawn again while trusting its papers gives the right answer."""
        for _ in range(_TRIES_FOR_A_HARD_FILE):
            generated = draw_file(draw, self.job)
            if (
                draw.difficulty != "hard"
                or not self.grade(self.solve(generated.case), self.naive(generated.case)).passed
            ):
                break
        return generated

    def solve(self, case: CitizenFile) -> SolutionT:
        facts = established(case)
        schemes = rulebook().in_force(case.difficulty, case.amendments)
        return self.decide(case, schemes, facts, paper_traps(case, facts) | rule_traps(case, facts))

    def naive(self, case: CitizenFile) -> Answer:
        return self.answer(self.decide(case, rulebook().in_force(case.difficulty), at_first_sight(case), set()))

    def view(self, case: CitizenFile) -> dict[str, Any]:
        values = self.job == "rank" or (self.job == "fill" and case.difficulty != "easy")
        return file_view(case) | {"rulebook": rulebook_view(case.difficulty, self.job != "fill", values)}

    def observe(self, case: CitizenFile, documents: str) -> Answer:
        return {
            "citizen_profile": profile(case),
            "available_schemes": [case.target] if case.target else list(rulebook().in_force(case.difficulty)),
            "identified_schemes": [],
            "target_scheme_id": case.target,
            "form_template": {},
        }
