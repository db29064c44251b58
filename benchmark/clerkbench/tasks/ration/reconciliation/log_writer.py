"""What the scenarios are written with: invented households, their claims, and the merging of all into one log."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from random import Random
from typing import Any

from clerkbench.core.task import Trap
from clerkbench.tasks import india
from clerkbench.tasks.ration.reconciliation.case import Claim, Household, LogEntry, Scale

_RELIGIONS = ("hindu",) * 7 + ("muslim",)
_FAMILY_SIZES = (1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 7, 8, 9)
_METHODS = ("fingerprint",) * 4 + ("iris", "otp")
_MINUTES_OPEN = 480


@dataclass(eq=False)
class PendingEntry:
    """An entry that has no number yet. Its `target`, if any, is another pending entry until both are numbered."""

    entry_type: type[LogEntry]
    traps: tuple[str, ...]
    fields: dict[str, Any]


def pending(entry_type: type[LogEntry], *traps: str, **fields: Any) -> PendingEntry:
    return PendingEntry(entry_type, traps, fields)


EntryGroup = list[PendingEntry]  # Entries that belong together and keep their order.


class LogWriter:
    """Invents the day's households and their claims. It keeps the roll, and never gives a name or number twice."""

    def __init__(self, rng: Random, state: india.State, day: date, scale: Scale, dealer_scale: Scale | None) -> None:
        self.rng = rng
        self.state = state
        self.day = day
        self.scale = scale
        self.dealer_scale = dealer_scale  # What the dealer works his figures out by; None if he writes none.
        self.roll: list[Household] = []
        self._taken: set[str] = set()

    def _is_new(self, text: str) -> bool:
        new = text not in self._taken
        self._taken.add(text)
        return new

    def name(self) -> str:
        while True:
            gender, religion = self.rng.choice(("female", "female", "male")), self.rng.choice(_RELIGIONS)
            name = india.draw_name(self.rng, self.state, gender, religion)
            if (self.state.region, religion) == ("hindi", "hindu") and self.rng.randrange(3) == 0:
                name = f"{name.split()[0]} {india.SECOND_NAMES[gender]}"
            if self._is_new(name):
                return name

    def aadhaar(self, like: str | None = None) -> str:
        """An unused number; with `like`, one that a slip of the pen could make of it."""
        while True:
            number = india.draw_aadhaar(self.rng) if like is None else india.similar_aadhaar(self.rng, like)
            if self._is_new(number):
                return number

    def shop_number(self) -> str:
        while True:
            number = f"{self.state.code}{self.rng.randrange(10**4, 10**5)}"
            if self._is_new(number):
                return number

    def stranger(self, **facts: Any) -> Household:
        """A household that is not on the roll."""
        drawn: dict[str, Any] = {
            "card": india.draw_ration_card(self.rng, self.state),
            "aadhaar": self.aadhaar(),
            "name": self.name(),
            "category": "AAY" if self.rng.randrange(4) == 0 else "PHH",
            "members": self.rng.choice(_FAMILY_SIZES),
        }
        return Household(**drawn | facts)

    def household(self, **facts: Any) -> Household:
        """A new household on the roll."""
        self.roll.append(self.stranger(**facts))
        return self.roll[-1]

    def family(self, **facts: Any) -> Household:
        """A household on the roll that is large enough to lose a member or split its wheat."""
        return self.household(members=self.rng.randint(4, 8), **facts)

    def entitlement(self, household: Household) -> Decimal:
        return self.scale.entitlement(household.category, household.members)

    def claim(self, household: Household, *traps: str, **written: Any) -> PendingEntry:
        """The household's claim, with whatever the dealer has `written` differently."""
        fields: dict[str, Any] = {
            "aadhaar": household.aadhaar,
            "name": household.name,
            "category": household.category,
            "members": household.members,
            "method": self.rng.choice(_METHODS),
        } | written
        kg = self.dealer_scale.entitlement(fields["category"], fields["members"]) if self.dealer_scale else None
        return PendingEntry(Claim, traps, {"kg": kg} | fields)


def merge_into_log(rng: Random, scenarios: list[EntryGroup]) -> tuple[tuple[LogEntry, ...], list[Trap]]:
    """Shuffle the scenarios together into a numbered, timed log, and say where their traps fell."""
    entries = _interleave(rng, scenarios)
    numbers = {entry: number for number, entry in enumerate(entries, 1)}
    longest_wait = min(40, 2 * _MINUTES_OPEN // len(entries))
    minute = rng.randint(8 * 60, 9 * 60)
    log: list[LogEntry] = []
    traps: list[Trap] = []
    for entry, number in numbers.items():
        minute += rng.randint(2, longest_wait)
        fields = dict(entry.fields)
        if fields.get("target") is not None:
            fields["target"] = numbers[fields["target"]]
        log.append(entry.entry_type(minute=minute, **fields))
        traps += [Trap(kind, str(number)) for kind in entry.traps]
    return tuple(log), traps


def _interleave(rng: Random, scenarios: list[EntryGroup]) -> list[PendingEntry]:
    """All the entries in a random order, in which each scenario keeps its own."""
    turns = [index for index, scenario in enumerate(scenarios) for _ in scenario]
    rng.shuffle(turns)
    waiting = [iter(scenario) for scenario in scenarios]
    return [next(waiting[index]) for index in turns]
