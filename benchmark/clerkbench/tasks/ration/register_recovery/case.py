"""A quarter's sale register that has lost its card column, and the portal's totals for each card."""

from datetime import date
from decimal import Decimal
from typing import Literal

from clerkbench.core.task import Record
from clerkbench.tasks.circulars import Circular

STANDING_TARE_G = 50
CARD_DIGITS = 10


class RegisterEntry(Record):
    number: int
    day: date
    wheat_kg: Decimal
    rice_kg: Decimal
    card_ending: str = ""  # What can still be read: the whole card number, its last digit, or nothing.
    in_bag: bool = False
    cancelled: bool = False


class WeightCorrection(Record):
    entry: int
    grain: Literal["wheat", "rice"]
    kg: Decimal


class CardTotals(Record):
    number: str
    head: str
    drawals: int
    wheat_kg: Decimal
    rice_kg: Decimal


class TareCircular(Circular):
    tare_g: int


class ShopQuarter(Record):
    number: int
    dealer: str
    village: str
    district: str
    first_day: date
    last_day: date


class RegisterCase(Record):
    language: str
    register_layout: str
    portal_layout: str
    shop: ShopQuarter
    entries: tuple[RegisterEntry, ...]
    corrections: tuple[WeightCorrection, ...] = ()
    cards: tuple[CardTotals, ...]
    circular: TareCircular | None = None
