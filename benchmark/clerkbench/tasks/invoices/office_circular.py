"""The circular of invoice extraction and audit, and the standing figures that it may replace."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.task import Record, Trap
from clerkbench.tasks.circulars import circular_dates, in_force
from clerkbench.tasks.invoices.office import Office

# The rules print these. Tax rates, which depend on the country, stand in goods.py.
STANDING = {
    "standard_days": Decimal(30),
    "postal_days": Decimal(2),
    "lead_days": Decimal(21),
    "change_days": Decimal(10),
    "volume_quantity": Decimal(40),
    "volume_percent": Decimal(5),
    "price_tolerance": Decimal(2),
}
_VOICES = ("memo", "email", "notice", "minute", "chat", "bulletin", "letter", "ticket", "intranet")


class OfficeCircular(Record):
    voice: str
    number: int
    dated: date
    effective: date
    figures: dict[str, Decimal]

    def figures_on(self, day: date) -> dict[str, Decimal]:
        return STANDING | self.figures if in_force(self, day) else STANDING

    def trap(self, day: date) -> Trap:
        return office_circular_trap(in_force(self, day))

    def view(self, office: Office, documents: str) -> dict[str, Any]:
        return {
            "voice": self.voice,
            "number": f"{self.number}/{self.dated.year}",
            "dated": office.day_in_words(self.dated),
            "scope": office.phrase(
                "in_force", documents=office.phrase(documents), day=office.day_in_words(self.effective)
            ),
            "changes": [office.phrase(name, value=office.style.number(value)) for name, value in self.figures.items()],
        }


def office_circular_trap(applies: bool) -> Trap:
    """Stored episodes name the second trap differently here than in the other tasks."""
    return Trap("circular" if applies else "circular_not_yet_in_force")


def draw_circular(draw: Draw, day: date, figures: Mapping[str, Decimal | int]) -> tuple[OfficeCircular, bool]:
    """A circular for a document of this day, and whether it is in force by then, as three in four are."""
    rng = draw.rng
    applies = rng.randrange(4) > 0
    gap = rng.choice((0, rng.randint(1, 9), rng.randint(10, 40)))
    voice = draw.layout("circular", _VOICES)
    number = rng.randint(2, 60)
    issued, effective = circular_dates(day, applies, gap_days=gap, notice_days=rng.randint(3, 20))
    circular = OfficeCircular(
        voice=voice,
        number=number,
        dated=issued,
        effective=effective,
        figures={name: Decimal(value) for name, value in figures.items()},
    )
    return circular, applies
