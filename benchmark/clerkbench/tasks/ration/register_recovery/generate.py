"""From a draw to a register: deal entries to cards, add up what the portal holds, then spoil the card column."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks import india
from clerkbench.tasks.circulars import in_force
from clerkbench.tasks.ration.register_recovery.case import (
    STANDING_TARE_G,
    CardTotals,
    RegisterCase,
    RegisterEntry,
    ShopQuarter,
    TareCircular,
    WeightCorrection,
)
from clerkbench.tasks.search.generate import counts_at, draw_counts

TIER_SIZES = {"easy": range(8, 13), "medium": range(25, 46), "hard": range(60, 131)}
SIZES = range(8, 131)
DRAWALS_PER_CARD = {8: range(2, 4), 20: range(3, 5), 50: range(3, 6), 70: range(4, 6), 90: range(4, 7)}  # From a size.
LEGIBLE_PERCENT = {"easy": (0, 20, 30), "medium": (10, 20, 30), "hard": (0, 5, 10)}  # An episode takes one of these.

# In tens of grams. Narrower ranges would leave large registers with several answers.
WHEAT_WEIGHTS, RICE_WEIGHTS = range(60, 1400), range(60, 1800)

REGISTER_LAYOUTS = ("ruled", "typed", "daybook", "csv", "slips", "diary", "tabs", "dictated")
PORTAL_LAYOUTS = ("abstract", "columns", "csv", "sms", "blocks", "json", "letter", "by_grain")
CIRCULAR_LAYOUTS = ("order", "memo", "sms", "notice", "letter", "corrigendum", "minutes", "question")


def draw_register(draw: Draw, size: int) -> Generated[RegisterCase]:
    rng = draw.rng
    easy = draw.difficulty == "easy"
    language = draw.language(("hi", "hi-Latn"))
    place = india.draw_place(rng, india.STATES if language == "en" else india.HINDI_STATES)
    shop = _draw_shop(rng, place)
    quarter_days = (shop.last_day - shop.first_day).days
    days = sorted(shop.first_day + timedelta(rng.randint(0, quarter_days)) for _ in range(size))
    circular = None if easy else _draw_circular(draw, days[rng.randint(size // 4, size // 2)])

    writer = _RegisterWriter(rng, circular, rng.choice(LEGIBLE_PERCENT[draw.difficulty]), easy)
    owners = _deal(rng, size, _draw_card_numbers(rng, place.state, size))
    # One of the later entries is always weighed in the bag, so that a circular always matters.
    bagged = rng.choice([number for number in range(size // 2 + 1, size + 1) if owners[number - 1]])
    weights = zip(rng.sample(WHEAT_WEIGHTS, size), rng.sample(RICE_WEIGHTS, size), strict=True)
    for number, (day, owner, (wheat, rice)) in enumerate(zip(days, owners, weights, strict=True), start=1):
        entry = RegisterEntry(number=number, day=day, wheat_kg=_kg(wheat), rice_kg=_kg(rice))
        writer.write(entry, owner, in_bag=number == bagged or rng.randrange(100) < 12)

    case = RegisterCase(
        language=language,
        register_layout=draw.layout("sale_register", REGISTER_LAYOUTS),
        portal_layout=draw.layout("portal_report", PORTAL_LAYOUTS),
        shop=shop,
        entries=tuple(writer.entries),
        corrections=tuple(writer.corrections),
        cards=tuple(writer.card(number, _draw_head(rng, place.state)) for number in sorted(writer.drawn)),
        circular=circular,
    )
    return Generated(case, writer.planted, size)


@dataclass
class _RegisterWriter:
    rng: Random
    circular: TareCircular | None
    legible_percent: int
    easy: bool  # An easy register has no partly legible card and no miswritten weight.
    entries: list[RegisterEntry] = field(default_factory=list)
    corrections: list[WeightCorrection] = field(default_factory=list)
    drawn: dict[str, list[tuple[Decimal, Decimal]]] = field(default_factory=dict)  # Net wheat and rice, by card.
    planted: list[Trap] = field(default_factory=list)

    def write(self, entry: RegisterEntry, owner: str | None, in_bag: bool) -> None:
        """Enter a sale whose weights are as the scale showed them."""
        if owner is None:
            self.plant("cancelled_entry", entry)
            self.entries.append(entry.model_copy(update={"cancelled": True}))
            return
        tare_g = self.weigh_bag(entry) if in_bag else 0
        tare = Decimal(tare_g) / 1000
        self.drawn.setdefault(owner, []).append((entry.wheat_kg - tare, entry.rice_kg - tare))
        written = {"in_bag": in_bag, "card_ending": self.smudge(entry, owner), **self.miswrite(entry)}
        self.entries.append(entry.model_copy(update=written))

    def weigh_bag(self, entry: RegisterEntry) -> int:
        if in_force(self.circular, entry.day):
            self.plant("circular_tare", entry)
            return self.circular.tare_g
        self.plant("bag_tare", entry)
        return STANDING_TARE_G

    def smudge(self, entry: RegisterEntry, card: str) -> str:
        """What can still be read of the entry's card number."""
        if self.rng.randrange(100) >= self.legible_percent:
            return ""
        if self.easy or self.rng.randrange(3):
            return card
        self.plant("partial_card", entry)
        return card[-1]

    def miswrite(self, entry: RegisterEntry) -> dict[str, Decimal]:
        """Now and then, a wrong weight to write in the entry. The right one goes into a correction."""
        if self.easy or self.rng.randrange(100) >= 4:
            return {}
        self.plant("corrected_weight", entry)
        correction = self.rng.choice(
            (
                WeightCorrection(entry=entry.number, grain="wheat", kg=entry.wheat_kg),
                WeightCorrection(entry=entry.number, grain="rice", kg=entry.rice_kg),
            )
        )
        self.corrections.append(correction)
        slip = _kg(self.rng.choice((-27, -18, 9, 36, 90, 100, 200)))
        return {f"{correction.grain}_kg": correction.kg + slip}

    def plant(self, kind: str, entry: RegisterEntry) -> None:
        self.planted.append(Trap(kind, str(entry.number)))

    def card(self, number: str, head: str) -> CardTotals:
        wheat, rice = (sum(weights, Decimal(0)) for weights in zip(*self.drawn[number], strict=True))
        return CardTotals(number=number, head=head, drawals=len(self.drawn[number]), wheat_kg=wheat, rice_kg=rice)


def _deal(rng: Random, size: int, cards: list[str]) -> list[str | None]:
    """Each entry's card, or None for a cancelled one."""
    cancelled = rng.randint(0, 1 + size // 40)
    counts = draw_counts(rng, size - cancelled, counts_at(size, DRAWALS_PER_CARD))
    owners: list[str | None] = [card for card, count in zip(cards, counts, strict=False) for _ in range(count)]
    return rng.sample(owners + [None] * cancelled, size)


def _draw_card_numbers(rng: Random, state: india.State, at_most: int) -> list[str]:
    return list(dict.fromkeys(india.draw_ration_card(rng, state) for _ in range(at_most)))


def _draw_head(rng: Random, state: india.State) -> str:
    gender = "female" if rng.randrange(5) else "male"
    religion = rng.choice(["hindu"] * 5 + ["muslim"])
    return india.draw_name(rng, state, gender, religion)


def _draw_shop(rng: Random, place: india.Place) -> ShopQuarter:
    first_day = date(rng.choice((2025, 2026)), rng.choice((1, 4, 7, 10)), 1)
    return ShopQuarter(
        number=rng.randint(1001, 9899),
        dealer=india.draw_name(rng, place.state, "male"),
        village=place.village,
        district=place.district,
        first_day=first_day,
        last_day=(first_day + timedelta(95)).replace(day=1) - timedelta(1),
    )


def _draw_circular(draw: Draw, effective: date) -> TareCircular:
    return TareCircular(
        layout=draw.layout("tare_circular", CIRCULAR_LAYOUTS),
        number=draw.rng.randint(101, 989),
        issued=effective - timedelta(draw.rng.randint(3, 15)),
        effective=effective,
        tare_g=draw.rng.choice((20, 30, 80, 90, 110, 120, 140, 160, 180)),
    )


def _kg(tens_of_grams: int) -> Decimal:
    return Decimal(tens_of_grams).scaleb(-2)
