"""The scheme_identification task."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from clerkbench.core.episode import Answer, Grade
from clerkbench.core.schemas import TEXT, Schema, list_of, object_of
from clerkbench.core.task import Trap
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.identification.case import Eligibility
from clerkbench.tasks.schemes.identification.generate import IdentificationRecipe
from clerkbench.tasks.schemes.identification.grade import grade
from clerkbench.tasks.schemes.identification.solve import decide
from clerkbench.tasks.schemes.identification.view import view
from clerkbench.tasks.schemes.rulebook import Scheme
from clerkbench.tasks.schemes.scheme_task import SchemeTask
from clerkbench.tasks.schemes.trap_meanings import TRAPS


class SchemeIdentification(SchemeTask[Eligibility]):
    name = "scheme_identification"
    description = "List every welfare scheme for which a citizen qualifies under a printed rulebook."
    trap_meanings = TRAPS
    recipe = IdentificationRecipe()
    solution_type = Eligibility

    def decide(self, file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> Eligibility:
        return decide(file, schemes, facts, traps)

    def answer(self, solution: Eligibility) -> Answer:
        return {"scheme_ids": list(solution.scheme_ids)}

    def schema(self, solution: Eligibility) -> Schema:
        return object_of({"scheme_ids": list_of(TEXT)})

    def grade(self, solution: Eligibility, given: Answer) -> Grade:
        return grade(solution, given)

    def view(self, case: CitizenFile) -> dict[str, Any]:
        return view(case)

    def blind(self, solutions: Sequence[Eligibility]) -> Answer:
        """The commonest schemes, as many as pays best."""
        counts = Counter(scheme_id for solution in solutions for scheme_id in solution.scheme_ids)
        common = [scheme_id for scheme_id, _ in counts.most_common()]
        lists = [{"scheme_ids": common[:length]} for length in range(len(common) + 1)]
        return max(lists, key=lambda answer: sum(self.grade(solution, answer).score for solution in solutions))


TASK = SchemeIdentification()
