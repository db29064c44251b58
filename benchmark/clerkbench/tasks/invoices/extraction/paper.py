"""What the documents of invoice_extraction have in common: fields to read from them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar

from clerkbench.core.task import Record, Trap
from clerkbench.grading.values import ValueKind
from clerkbench.tasks.invoices.office import Office

Kinds = Mapping[str, ValueKind]
Values = dict[str, str | Decimal | date | None]


class Paper(Record, ABC):
    FIELDS: ClassVar[Kinds]

    office: Office

    @abstractmethod
    def view(self) -> dict[str, Any]: ...

    @abstractmethod
    def values(self) -> Values: ...

    @abstractmethod
    def traps(self) -> list[Trap]:
        """All but the absent fields, which `values` shows."""

    def face_values(self) -> Values:
        """The values for a reader who heeds no circular and no change note."""
        return self.values()


def absent(field: str) -> Trap:
    return Trap("absent_field", field)
