"""A document that a user imported, and its key."""

from decimal import Decimal
from typing import Any, Literal

from pydantic import Field

from clerkbench.core.task import Record
from clerkbench.grading.values import ValueKind

# A canonical value; None where the document has none; or every value that is accepted, where () is "not recorded".
Key = str | tuple[str | None, ...] | None
NOT_RECORDED: Key = ()
RightField = tuple[str, ValueKind, Key]  # Its name, kind and key.


def accepted(key: Key) -> tuple[str | None, ...]:
    return key if isinstance(key, tuple) else (key,)


def as_given(kind: ValueKind, key: Key) -> Decimal | str | None:
    """The key as a right answer gives it. An amount is a number, which no locale can misread."""
    value = next(iter(accepted(key)), None)
    return Decimal(value) if value and kind == "amount" else value


def stored_if_set(default: Any) -> Any:
    """A field that JSON leaves out while it is empty, so that the digests of datasets without it never move."""
    return Field(default, exclude_if=lambda value: not value)


class ItemList(Record):
    """A field that holds rows, such as an invoice's line items."""

    name: str
    columns: tuple[tuple[str, ValueKind], ...]
    rows: tuple[tuple[Key, ...], ...] | None  # None: not recorded.

    def fields_of(self, row: tuple[Key, ...]) -> list[RightField]:
        return [(name, kind, key) for (name, kind), key in zip(self.columns, row, strict=True)]


class OwnDocument(Record):
    form: Literal["own"] = "own"
    text: str  # Empty where the model gets pages.
    fields: tuple[RightField, ...]
    locale: str
    lists: tuple[ItemList, ...] = stored_if_set(())
    descriptions: dict[str, str] = stored_if_set({})  # By field. A list's column is LIST.COLUMN.
    source: str | None = stored_if_set(None)  # The file's name.
