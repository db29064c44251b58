"""A document to read, and the right value of each field."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from clerkbench.core.task import Record, Solution
from clerkbench.grading.values import ValueKind
from clerkbench.tasks.invoices.extraction.paper import Kinds
from clerkbench.tasks.invoices.extraction.plain_invoice import PlainInvoice
from clerkbench.tasks.invoices.extraction.purchase_order import PurchaseOrder
from clerkbench.tasks.invoices.extraction.statement import Statement

RightField = tuple[str, ValueKind, str | None]  # Its name, kind and canonical value.


class OwnDocument(Record):
    form: Literal["own"] = "own"
    text: str
    fields: tuple[RightField, ...]
    locale: str


class ExtractionCase(Record):
    paper: Annotated[PlainInvoice | Statement | PurchaseOrder | OwnDocument, Field(discriminator="form")]

    @property
    def kinds(self) -> Kinds:
        if isinstance(self.paper, OwnDocument):
            return {name: kind for name, kind, _ in self.paper.fields}
        return self.paper.FIELDS


class ExtractionSolution(Solution):
    fields: tuple[RightField, ...]
    locale: str


def own_case(text: str, fields: Sequence[RightField], locale: str) -> ExtractionCase:
    """A case from a user's own document and its right values, which the prompt never shows."""
    return ExtractionCase(paper=OwnDocument(text=text, fields=tuple(fields), locale=locale))
