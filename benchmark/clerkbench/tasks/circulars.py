"""What every task's circular shares. A circular replaces some of the rules' standing figures from a given day."""

from datetime import date, timedelta
from typing import Protocol, TypeGuard, TypeVar

from clerkbench.core.task import Record, Trap

# For tasks' `trap_meanings`.
IN_FORCE = "A circular is in force, and replaces some of the standing figures."
NOT_IN_FORCE = "A circular is enclosed, but has not yet come into force."


class Circular(Record):
    """A circular's heading. A task's subclass adds the figures that it changes."""

    layout: str
    number: int
    issued: date
    effective: date


class TakesEffect(Protocol):
    """Any circular, also one whose stored heading has other fields than `Circular`."""

    @property
    def effective(self) -> date: ...


CircularT = TypeVar("CircularT", bound=TakesEffect)


def in_force(circular: CircularT | None, day: date) -> TypeGuard[CircularT]:
    """A circular holds from its effective day on, that day included, whenever it was issued."""
    return circular is not None and circular.effective <= day


def circular_trap(applies: bool, where: str = "") -> Trap:
    """A reader may overlook a circular that applies, or obey one that does not apply yet."""
    return Trap("circular" if applies else "circular_not_in_force", where)


def circular_dates(day: date, applies: bool, *, gap_days: int, notice_days: int) -> tuple[date, date]:
    """The issue date and the effective date of a circular that applies on `day`, or not yet.

    With no gap it takes effect on the day itself, or on the next. Either way it is out by then, for the clerk to read.
    """
    effective = day - timedelta(gap_days) if applies else day + timedelta(gap_days + 1)
    issued = min(effective, day) - timedelta(notice_days)
    return issued, effective
