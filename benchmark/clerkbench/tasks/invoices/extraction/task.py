"""invoice_extraction: read named fields from an invoice, a statement, a purchase order or a user's own document."""

from collections.abc import Sequence
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.papers import Papers, ScannedTask
from clerkbench.core.schemas import Schema, list_of, object_of, value_or_null
from clerkbench.core.task import Generated
from clerkbench.tasks.invoices.extraction.blind import commonest_values
from clerkbench.tasks.invoices.extraction.case import ExtractionCase, ExtractionSolution
from clerkbench.tasks.invoices.extraction.generate import generate_case
from clerkbench.tasks.invoices.extraction.grade import grade_extraction
from clerkbench.tasks.invoices.extraction.papers import MARKS, extraction_papers
from clerkbench.tasks.invoices.extraction.solve import as_answer, naive_answer, solve_case
from clerkbench.tasks.invoices.extraction.trap_meanings import TRAPS
from clerkbench.tasks.invoices.extraction.view import view_case
from clerkbench.tasks.invoices.office_circular import STANDING


class InvoiceExtraction(ScannedTask[ExtractionCase, ExtractionSolution]):
    name = "invoice_extraction"
    description = "Read named fields from an invoice, a billing statement or an amended purchase order."
    trap_meanings = TRAPS
    case_type = ExtractionCase
    solution_type = ExtractionSolution
    marks = MARKS

    def generate(self, draw: Draw) -> Generated[ExtractionCase]:
        return generate_case(draw)

    def view(self, case: ExtractionCase) -> dict[str, Any]:
        return view_case(case)

    def papers(self, case: ExtractionCase, draw: Draw) -> Papers:
        return extraction_papers(self, case, draw)

    def rules_view(self, case: ExtractionCase) -> dict[str, Any]:
        return {"form": case.paper.form, "fields": case.kinds, "standing": STANDING}

    def solve(self, case: ExtractionCase) -> ExtractionSolution:
        return solve_case(case)

    def answer(self, solution: ExtractionSolution) -> Answer:
        return as_answer(solution.fields, solution.lists)

    def schema(self, solution: ExtractionSolution) -> Schema:
        fields = {name: value_or_null(kind) for name, kind, _ in solution.fields}
        for items in solution.lists:
            fields[items.name] = list_of(object_of({name: value_or_null(kind) for name, kind in items.columns}))
        return object_of(fields)

    def grade(self, solution: ExtractionSolution, given: Answer) -> Grade:
        return grade_extraction(solution, given)

    def naive(self, case: ExtractionCase) -> Answer:
        return naive_answer(case)

    def blind(self, solutions: Sequence[ExtractionSolution]) -> Answer:
        return commonest_values(solutions) if solutions and solutions[0].is_imported else super().blind(solutions)


TASK = InvoiceExtraction()
