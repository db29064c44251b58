"""A case at face value: what its papers say to a reader who ignores the pen. Each slip changes that reader's answer."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from random import Random
from typing import Any, TypeVar

from clerkbench.core.episode import Answer
from clerkbench.core.task import CaseT, OneCallTask, Record, UnsolvableError
from clerkbench.tasks.invoices.arithmetic import to_cents
from clerkbench.tasks.invoices.change_notes import ChangeNote

Item = TypeVar("Item")
RecordT = TypeVar("RecordT", bound=Record)
Slip = tuple[str, Callable[[CaseT, Random], CaseT]]  # The mark that mends it, and how it is made.
_TRIES = 12


def make_slips(
    task: OneCallTask[CaseT, Any], case: CaseT, slips: Iterable[Slip[CaseT]], rng: Random
) -> tuple[CaseT, set[str], Answer | None]:
    """The case at face value, its marks and its answer. A slip that cannot change the answer is left out."""
    face, marks, solutions = case, set(), [task.solve(case)]
    for mark, slip in slips:
        for _ in range(_TRIES):
            with suppress(UnsolvableError):
                solution = task.solve(slipped := slip(face, rng))
                if not any(task.grade(earlier, task.answer(solution)).passed for earlier in solutions):
                    face = slipped
                    marks.add(mark)
                    solutions.append(solution)
                    break
    return face, marks, task.answer(solutions[-1]) if marks else None


def changed(record: RecordT, **fields: object) -> RecordT:
    return record.model_copy(update=fields)


def with_one_changed(items: Sequence[Item], change: Callable[[Item], Item], rng: Random) -> tuple[Item, ...]:
    chosen = rng.randrange(len(items)) if items else None
    return tuple(change(item) if at == chosen else item for at, item in enumerate(items))


def miscounted(quantity: Decimal | int, rng: Random) -> Decimal:
    """Another quantity of the same sign."""
    size = abs(Decimal(quantity))
    return rng.choice([size + step for step in (-10, -5, -2, 2, 4, 6, 10) if size + step > 0]).copy_sign(
        Decimal(quantity)
    )


def mispriced(amount: Decimal, rng: Random) -> Decimal:
    return to_cents(amount * rng.choice((80, 85, 90, 110, 115, 125)) / 100)


def misnoted(notes: Sequence[ChangeNote], rng: Random) -> tuple[ChangeNote, ...]:
    """With one note's quantity or price written wrongly."""

    def slip(note: ChangeNote) -> ChangeNote:
        wrongly = {"quantity": miscounted, "price": mispriced}.get(note.kind)
        return changed(note, figure=wrongly(note.figure, rng)) if wrongly else note

    return with_one_changed(notes, slip, rng)


def all_agreed(notes: Sequence[ChangeNote]) -> tuple[ChangeNote, ...]:
    """Whoever ignores the ticks reads the first choice, which is "agreed"."""
    return tuple(changed(note, agreed=True) for note in notes)
