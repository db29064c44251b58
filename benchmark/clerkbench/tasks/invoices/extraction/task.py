"""invoice_extraction: read named fields from an invoice, a statement, a purchase order or a user's own document."""

from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.task import Generated, OneCallTask
from clerkbench.grading.keys import fold_key, fold_keys
from clerkbench.tasks.invoices.extraction.case import ExtractionCase, ExtractionSolution
from clerkbench.tasks.invoices.extraction.generate import generate_case
from clerkbench.tasks.invoices.extraction.grade import grade_extraction
from clerkbench.tasks.invoices.extraction.solve import as_answer, naive_answer, solve_case
from clerkbench.tasks.invoices.extraction.view import view_case


class InvoiceExtraction(OneCallTask[ExtractionCase, ExtractionSolution]):
    name = "invoice_extraction"
    description = "Read named fields from an invoice, a billing statement or an amended purchase order."
    case_type = ExtractionCase
    solution_type = ExtractionSolution

    def generate(self, draw: Draw) -> Generated[ExtractionCase]:
        return generate_case(draw)

    def view(self, case: ExtractionCase) -> dict[str, Any]:
        return view_case(case)

    def solve(self, case: ExtractionCase) -> ExtractionSolution:
        return solve_case(case)

    def answer(self, solution: ExtractionSolution) -> Answer:
        return as_answer(solution.fields)

    def grade(self, solution: ExtractionSolution, given: Answer) -> Grade:
        return grade_extraction(solution, given)

    def naive(self, case: ExtractionCase) -> Answer:
        return naive_answer(case)

    def observe(self, case: ExtractionCase, documents: str) -> Answer:
        return {"raw_text": documents}

    def progress(self, case: ExtractionCase, given: Answer, grade: Grade | None) -> Answer:
        folded = fold_keys(given)
        extracted = {name: folded[fold_key(name)] for name in case.kinds if fold_key(name) in folded}
        remaining = [name for name in case.kinds if name not in extracted]
        return {"extracted_fields": extracted, "remaining_fields": remaining}

    def single_fields(self, solution: ExtractionSolution) -> tuple[str, ...]:
        return tuple(name for name, _, _ in solution.fields)


TASK = InvoiceExtraction()
