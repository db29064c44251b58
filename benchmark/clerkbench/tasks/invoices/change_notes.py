"""Change notes on a purchase order, and which of them count."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from random import Random
from typing import Any, Literal

from clerkbench.core.task import Record, UnsolvableError
from clerkbench.tasks.invoices.arithmetic import ZERO, GoodsLine
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.parties import BankAccount

NoteOutcome = Literal["counts", "unagreed", "late", "withdrawn"]


class ChangeNote(Record):
    number: str
    dated: date
    agreed: bool
    kind: Literal["quantity", "price", "cancel", "shipment", "account", "withdraw"]
    item: str = ""  # The code of the goods, or the number of the note withdrawn.
    figure: Decimal = ZERO
    ships: date | None = None
    account: BankAccount | None = None

    def change(self, office: Office) -> str:
        if self.account:
            value = office.account(self.account)
        elif self.ships:
            value = office.day_in_words(self.ships)
        else:
            value = (office.style.money if self.kind == "price" else office.style.number)(self.figure)
        return office.phrase(f"change_{self.kind}", item=self.item, value=value)

    def text(self, office: Office) -> str:
        return office.phrase(
            "change_note",
            number=self.number,
            day=office.day_in_words(self.dated),
            status=office.phrase("agreed" if self.agreed else "proposed"),
            change=self.change(office),
        )


def note_outcome(note: ChangeNote, notes: Sequence[ChangeNote], last_day: date) -> NoteOutcome:
    if not note.agreed:
        return "unagreed"
    if note.dated > last_day:
        return "late"
    withdrawals = (each for each in notes if each.kind == "withdraw" and each.agreed and each.dated <= last_day)
    return "withdrawn" if any(each.item == note.number for each in withdrawals) else "counts"


def notes_that_count(notes: Sequence[ChangeNote], last_day: date) -> list[ChangeNote]:
    """The notes that count, oldest first."""
    kept = sorted(
        (note for note in notes if note_outcome(note, notes, last_day) == "counts"), key=lambda note: note.dated
    )
    if len({(note.kind, note.item, note.dated) for note in kept}) < len(kept):
        raise UnsolvableError("Two notes of one day change the same thing.")
    return kept


def amended(lines: Sequence[GoodsLine], notes: Sequence[ChangeNote]) -> tuple[GoodsLine, ...]:
    """The lines after these notes, taken in turn."""
    by_code = {line.code: line for line in lines}
    for note in notes:
        if note.kind == "cancel":
            by_code.pop(note.item, None)
        elif note.kind in ("quantity", "price") and note.item in by_code:
            by_code[note.item] = by_code[note.item].model_copy(update={note.kind: note.figure})
    return tuple(by_code.values())


def view_notes(office: Office, notes: Sequence[ChangeNote]) -> dict[str, Any]:
    return {"title": office.phrase("changes"), "notes": [note.text(office) for note in notes]}


class NoteWriter:
    """Gathers a generator's notes, under numbers that say nothing of their order."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._numbers = rng.sample(range(100, 1000), 40)
        self._notes: list[ChangeNote] = []

    def add(self, dated: date, kind: Any, *, agreed: bool = True, **details: Any) -> ChangeNote:
        note = ChangeNote(number=f"CH-{self._numbers.pop()}", dated=dated, agreed=agreed, kind=kind, **details)
        self._notes.append(note)
        return note

    def shuffled(self) -> tuple[ChangeNote, ...]:
        return tuple(self._rng.sample(self._notes, len(self._notes)))
