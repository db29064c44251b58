"""A fair-price shop's day, as its papers record it, and its reconciliation."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from clerkbench.core.task import Record, Solution
from clerkbench.tasks.circulars import Circular, in_force

Category = Literal["AAY", "PHH"]
Commodity = Literal["wheat", "rice"]
Unit = Literal["kg", "quintal"]


class Scale(Record):
    """The scale of issue: the figures that the rules print and a circular may change."""

    aay_kg: Decimal  # A household's wheat for the month.
    phh_kg: Decimal  # A member's wheat for the month.
    tare_kg: Decimal  # An empty bag.

    def entitlement(self, category: Category, members: int) -> Decimal:
        return self.aay_kg if category == "AAY" else self.phh_kg * members


STANDING_SCALE = Scale(aay_kg=Decimal(35), phh_kg=Decimal(5), tare_kg=Decimal("0.6"))


class ScaleCircular(Circular):
    changes: dict[Literal["aay_kg", "phh_kg", "tare_kg"], Decimal]


class Household(Record):
    card: str
    aadhaar: str
    name: str
    category: Category
    members: int
    drawn_kg: Decimal = Decimal(0)  # Earlier this month.


class TimedEntry(Record):
    """An entry of the log. Entries are numbered from 1, and a `target` is an earlier entry's number."""

    minute: int


class Claim(TimedEntry):
    kind: Literal["claim"] = "claim"
    aadhaar: str
    name: str
    category: Category
    members: int
    kg: Decimal | None  # The dealer's figure; a tidy log has none.
    method: Literal["fingerprint", "iris", "otp", "manual"]
    fingerprint_failed: bool = False
    part: bool = False
    home_shop: str | None = None  # Set for a portability claim.


class StockReceipt(TimedEntry):
    kind: Literal["receipt"] = "receipt"
    commodity: Commodity = "wheat"
    challan: int
    weight: Decimal
    unit: Unit = "kg"
    bags: int | None = None  # Set when the weight is gross.


class Spoilage(TimedEntry):
    kind: Literal["spoilage"] = "spoilage"
    commodity: Commodity = "wheat"
    weight: Decimal
    unit: Unit = "kg"


class SpoiltShare(TimedEntry):
    kind: Literal["share"] = "share"
    percent: Decimal
    target: int | None = None  # The receipt that it is a share of; None for the opening stock.


class Notice(TimedEntry):
    kind: Literal["notice"] = "notice"
    event: Literal["death", "cancellation"]
    aadhaar: str
    name: str
    effective: date


class Correction(TimedEntry):
    kind: Literal["correction"] = "correction"
    target: int
    field: Literal["aadhaar", "method", "bags", "percent"]
    value: str


class Withdrawal(TimedEntry):
    """Voids a claim, or withdraws a notice, a correction or a void."""

    kind: Literal["withdrawal"] = "withdrawal"
    target: int


class Remark(TimedEntry):
    kind: Literal["remark"] = "remark"
    topic: int


LogEntry = Claim | StockReceipt | Spoilage | SpoiltShare | Notice | Correction | Withdrawal | Remark


class Shop(Record):
    number: str
    dealer: str
    village: str
    district: str
    state: str


class DealerTotals(Record):
    issued_kg: Decimal
    closing_kg: Decimal


class ShopDay(Record):
    difficulty: str
    layout: str
    language: str
    shop: Shop
    day: date
    circular: ScaleCircular | None
    opening_kg: Decimal
    roll: tuple[Household, ...]
    log: tuple[Annotated[LogEntry, Field(discriminator="kind")], ...]
    dealer_totals: DealerTotals | None = None

    @model_validator(mode="after")
    def _entries_refer_back(self) -> Self:
        for number, entry in enumerate(self.log, 1):
            if not isinstance(entry, Correction | Withdrawal | SpoiltShare) or entry.target is None:
                continue
            if not 1 <= entry.target < number:
                raise ValueError(f"Entry {number} must refer to an earlier entry.")
            target = self.log[entry.target - 1]
            if isinstance(entry, Correction):
                fields = [target.field] if isinstance(target, Correction) else type(target).model_fields
                if entry.field not in fields:
                    raise ValueError(f"Entry {entry.target} has no {entry.field} to correct.")
        return self


class ClaimRecord(NamedTuple):
    aadhaar_id: str
    category: str
    members: int
    wheat_kg: Decimal
    auth_method: str
    is_ghost: bool
    is_duplicate: bool


class Reconciliation(Solution):
    records: tuple[ClaimRecord, ...]
    stock: dict[str, Decimal]  # By the answer's names.
    fraud_ids: tuple[str, ...]


def scale_on(day: date, circular: ScaleCircular | None) -> Scale:
    if in_force(circular, day):
        return STANDING_SCALE.model_copy(update={str(name): kg for name, kg in circular.changes.items()})
    return STANDING_SCALE
