"""The scheme_ranking task."""

from collections.abc import Mapping
from typing import Any

from clerkbench.core.episode import Answer, Grade
from clerkbench.core.schemas import INTEGER, NUMBER, TEXT, Schema, list_of, object_of
from clerkbench.core.task import Trap
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.ranking.case import PLACES, Ranking
from clerkbench.tasks.schemes.ranking.generate import RankingRecipe
from clerkbench.tasks.schemes.ranking.grade import grade
from clerkbench.tasks.schemes.ranking.solve import decide
from clerkbench.tasks.schemes.ranking.view import view
from clerkbench.tasks.schemes.rulebook import Scheme
from clerkbench.tasks.schemes.scheme_task import SchemeTask
from clerkbench.tasks.schemes.trap_meanings import TRAPS


class SchemeRanking(SchemeTask[Ranking]):
    name = "scheme_ranking"
    description = "Rank a citizen's best five welfare schemes by yearly benefit, citing the facts behind each."
    trap_meanings = TRAPS
    recipe = RankingRecipe()
    solution_type = Ranking

    def decide(self, file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> Ranking:
        return decide(file, schemes, facts, traps)

    def answer(self, solution: Ranking) -> Answer:
        entries = [
            {
                "scheme_id": award.scheme_id,
                "rank": rank,
                "benefit_inr": award.rupees,
                "reason": "Every need is met and no bar applies.",
                "based_on": {ground.fact: ground.plain for ground in award.grounds},
            }
            for rank, award in enumerate(solution.awards[:PLACES], 1)
        ]
        return {"ranked_schemes": entries}

    def schema(self, solution: Ranking) -> Schema:
        # The model must find the facts' names, so this one object is open, which no strict mode allows.
        facts = {"type": "object", "additionalProperties": {"type": ["string", "number", "boolean"]}}
        entry = {"scheme_id": TEXT, "rank": INTEGER, "benefit_inr": NUMBER, "reason": TEXT, "based_on": facts}
        return object_of({"ranked_schemes": list_of(object_of(entry))})

    def grade(self, solution: Ranking, given: Answer) -> Grade:
        return grade(solution, given)

    def view(self, case: CitizenFile) -> dict[str, Any]:
        return view(case)


TASK = SchemeRanking()
