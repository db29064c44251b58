"""invoice_extraction: read named fields from an invoice, a statement, a purchase order or a user's own document."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.task import Generated, OneCallTask, Trap
from clerkbench.grading.keys import fold_key, fold_keys
from clerkbench.tasks.invoices.circular import STANDING
from clerkbench.tasks.invoices.extraction.case import ExtractionCase, ExtractionSolution, OwnDocument, RightField
from clerkbench.tasks.invoices.extraction.generate_order import draw_purchase_order
from clerkbench.tasks.invoices.extraction.grade import grade_extraction
from clerkbench.tasks.invoices.extraction.paper import Kinds, Values, absent
from clerkbench.tasks.invoices.extraction.plain_invoice import PlainInvoice, draw_plain_invoice
from clerkbench.tasks.invoices.extraction.purchase_order import PurchaseOrder
from clerkbench.tasks.invoices.extraction.statement import Statement, draw_statement

_DRAWS: dict[str, Callable[[Draw], tuple[PlainInvoice | Statement | PurchaseOrder, list[Trap]]]] = {
    "easy": draw_plain_invoice,
    "medium": draw_statement,
    "hard": draw_purchase_order,
}


class InvoiceExtraction(OneCallTask[ExtractionCase, ExtractionSolution]):
    name = "invoice_extraction"
    description = "Read named fields from an invoice, a billing statement or an amended purchase order."
    case_type = ExtractionCase
    solution_type = ExtractionSolution

    def generate(self, draw: Draw) -> Generated[ExtractionCase]:
        paper, planted = _DRAWS[draw.difficulty](draw)
        return Generated(ExtractionCase(paper=paper), planted)

    def view(self, case: ExtractionCase) -> dict[str, Any]:
        paper = case.paper
        printed = {"text": paper.text} if isinstance(paper, OwnDocument) else {"standing": STANDING, **paper.view()}
        return {"form": paper.form, "fields": case.kinds, **printed}

    def solve(self, case: ExtractionCase) -> ExtractionSolution:
        paper = case.paper
        if isinstance(paper, OwnDocument):
            return ExtractionSolution(fields=paper.fields, locale=paper.locale)
        values = paper.values()
        traps = [*paper.traps(), *(absent(name) for name, value in values.items() if value is None)]
        return ExtractionSolution(
            fields=_canonical(case.kinds, values), locale=paper.office.style.locale, traps=tuple(sorted(traps))
        )

    def answer(self, solution: ExtractionSolution) -> Answer:
        return _as_answer(solution.fields)

    def grade(self, solution: ExtractionSolution, given: Answer) -> Grade:
        return grade_extraction(solution, given)

    def naive(self, case: ExtractionCase) -> Answer:
        if not isinstance(case.paper, OwnDocument):
            return _as_answer(_canonical(case.kinds, case.paper.face_values()))
        # Nothing is known of a user's document but its text: take what follows "Field name:".
        rows = (line.partition(":") for line in case.paper.text.splitlines())
        labelled = {fold_key(label): value.strip() for label, _, value in rows}
        return {name: labelled.get(fold_key(name)) or None for name in case.kinds}

    def observe(self, case: ExtractionCase, documents: str) -> Answer:
        return {"raw_text": documents}

    def progress(self, case: ExtractionCase, given: Answer, grade: Grade | None) -> Answer:
        folded = fold_keys(given)
        extracted = {name: folded[fold_key(name)] for name in case.kinds if fold_key(name) in folded}
        remaining = [name for name in case.kinds if name not in extracted]
        return {"extracted_fields": extracted, "remaining_fields": remaining}

    def single_fields(self, solution: ExtractionSolution) -> tuple[str, ...]:
        return tuple(name for name, _, _ in solution.fields)


def _canonical(kinds: Kinds, values: Values) -> tuple[RightField, ...]:
    return tuple((name, kinds[name], None if value is None else str(value)) for name, value in values.items())


def _as_answer(fields: Sequence[RightField]) -> Answer:
    return {name: Decimal(value) if value and kind == "amount" else value for name, kind, value in fields}


TASK = InvoiceExtraction()
