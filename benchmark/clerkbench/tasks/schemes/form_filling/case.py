"""The solution. The case is a `CitizenFile`, which the scheme tasks share."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from clerkbench.core.task import Solution
from clerkbench.grading.values import ValueKind
from clerkbench.tasks.schemes.wording import format_date


class Filled(NamedTuple):
    name: str
    kind: ValueKind
    pattern: str
    value: str | None

    @property
    def written(self) -> str | Decimal | None:
        """The value as the form asks for it."""
        if self.value is None:
            return None
        if self.kind == "date":
            return format_date(date.fromisoformat(self.value))
        return Decimal(self.value) if self.kind == "amount" else self.value


class Form(Solution):
    fields: tuple[Filled, ...]
    on_file: dict[ValueKind, tuple[str, ...]]  # Every value in the case, right or not. Any other is made up.
