"""scheme_identification: every scheme for which a citizen qualifies."""

from collections import Counter
from collections.abc import Mapping, Sequence

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.core.task import Solution, Trap
from clerkbench.grading.keys import fold_key, lookup
from clerkbench.grading.scoring import f_score
from clerkbench.tasks.schemes.base import SchemeTask
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.rulebook import Scheme, granted, rulebook

_BETA = 1.5  # To miss a scheme costs the citizen more than to try for one in vain.


class Eligibility(Solution):
    scheme_ids: tuple[str, ...]


class SchemeIdentification(SchemeTask[Eligibility]):
    name = "scheme_identification"
    description = "List every welfare scheme for which a citizen qualifies under a printed rulebook."
    job = "identify"
    action_type = "identify_schemes"
    solution_type = Eligibility

    def decide(self, file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> Eligibility:
        return Eligibility(scheme_ids=tuple(one.id for one in granted(schemes, facts)), traps=tuple(sorted(traps)))

    def answer(self, solution: Eligibility) -> Answer:
        return {"scheme_ids": list(solution.scheme_ids)}

    def grade(self, solution: Eligibility, given: Answer) -> Grade:
        required, listed = solution.scheme_ids, lookup(given, "scheme_ids")
        if not isinstance(listed, list):
            return Grade(
                0.0, {"precision": 0.0, "recall": 0.0}, (Mistake("scheme_ids", required, listed, "not_a_list"),)
            )
        wanted = {fold_key(scheme_id): scheme_id for scheme_id in required}
        unnamed, mistakes = wanted.copy(), []
        for item in listed:
            key = fold_key(item) if isinstance(item, str) else ""
            if unnamed.pop(key, None) is None:
                mistakes.append(Mistake("scheme_ids", None, item, "repeated" if key in wanted else "not_eligible"))
        mistakes += [Mistake("scheme_ids", scheme_id, None, "missed") for scheme_id in unnamed.values()]
        right = len(required) - len(unnamed)
        parts = {"precision": right / max(1, len(listed)), "recall": right / max(1, len(required))}
        return Grade(f_score(right, len(required), len(listed), _BETA), parts, tuple(mistakes))

    def blind(self, solutions: Sequence[Eligibility]) -> Answer:
        """The commonest schemes, as many as pays best."""
        counts = Counter(scheme_id for solution in solutions for scheme_id in solution.scheme_ids)
        common = [scheme_id for scheme_id, _ in counts.most_common()]
        lists = [{"scheme_ids": common[:length]} for length in range(len(common) + 1)]
        return max(lists, key=lambda answer: sum(self.grade(solution, answer).score for solution in solutions))

    def progress(self, case: CitizenFile, given: Answer, grade: Grade | None) -> Answer:
        """`identified_schemes` is the player's own last list."""
        available, listed = rulebook().in_force(case.difficulty), lookup(given, "scheme_ids")
        named = {fold_key(item) for item in listed if isinstance(item, str)} if isinstance(listed, list) else set()
        return {"identified_schemes": [scheme_id for scheme_id in available if fold_key(scheme_id) in named]}


TASK = SchemeIdentification()
