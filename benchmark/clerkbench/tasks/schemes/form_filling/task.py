"""The form_filling task."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.papers import MARK_TRAPS, Papers, ScannedTask
from clerkbench.core.schemas import Schema, object_of, value_or_null
from clerkbench.core.task import Trap
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.form_filling.case import Form
from clerkbench.tasks.schemes.form_filling.generate import FormRecipe
from clerkbench.tasks.schemes.form_filling.grade import grade
from clerkbench.tasks.schemes.form_filling.papers import citizen_papers
from clerkbench.tasks.schemes.form_filling.solve import decide
from clerkbench.tasks.schemes.form_filling.view import view
from clerkbench.tasks.schemes.rulebook import Scheme
from clerkbench.tasks.schemes.scheme_task import SchemeTask
from clerkbench.tasks.schemes.trap_meanings import TRAPS


class FormFilling(SchemeTask[Form], ScannedTask[CitizenFile, Form]):
    name = "form_filling"
    description = "Fill in a welfare scheme's application form from a citizen's file, inventing nothing."
    trap_meanings = MARK_TRAPS | TRAPS
    recipe = FormRecipe()
    solution_type = Form
    marks = ("corrected", "cancelled_row", "void_copy", "ticked_box", "show_through")

    def decide(self, file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> Form:
        return decide(file, schemes, facts, traps)

    def answer(self, solution: Form) -> Answer:
        return {"form_data": {field.name: field.written for field in solution.fields}}

    def schema(self, solution: Form) -> Schema:
        return object_of({"form_data": object_of({f.name: value_or_null(f.kind) for f in solution.fields})})

    def grade(self, solution: Form, given: Answer) -> Grade:
        return grade(solution, given)

    def blind(self, solutions: Sequence[Form]) -> Answer:
        """Each common field's commonest value where a third of the forms share it, and otherwise null."""
        forms = [self.answer(solution)["form_data"] for solution in solutions]
        nulls = {name: None for name in forms[0] if all(name in form for form in forms)} if forms else {}
        modes = {name: Counter(form[name] for form in forms).most_common(1)[0] for name in nulls}
        guesses = nulls | {name: value for name, (value, count) in modes.items() if 3 * count >= len(forms)}
        answers = [{"form_data": nulls}, {"form_data": guesses}]
        return max(answers, key=lambda answer: sum(self.grade(solution, answer).score for solution in solutions))

    def view(self, case: CitizenFile) -> dict[str, Any]:
        return view(case)

    def papers(self, case: CitizenFile, draw: Draw) -> Papers:
        papers, marks, misread = citizen_papers(case, draw)
        return Papers(papers, marks, self.answer(self.solve(misread)) if marks else None)

    def rules_view(self, case: CitizenFile) -> dict[str, Any]:
        shown = view(case)
        benefit = {name: shown["form"][name] for name in ("scheme_id", "benefit")}
        return {"difficulty": case.difficulty, "rulebook": shown["rulebook"], **benefit}


TASK = FormFilling()
