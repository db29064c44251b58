"""The rules that the prompt prints, applied to a shop's day."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from pydantic import ValidationError

from clerkbench.core.task import Trap, UnsolvableError
from clerkbench.tasks.circulars import circular_trap, in_force
from clerkbench.tasks.ration.reconciliation.case import (
    Claim,
    ClaimRecord,
    Correction,
    Household,
    LogEntry,
    Notice,
    Reconciliation,
    Scale,
    ShopDay,
    Spoilage,
    SpoiltShare,
    StockReceipt,
    Withdrawal,
    scale_on,
)

NOTHING = Decimal(0)
KG_PER_QUINTAL = 100


def reconcile(case: ShopDay) -> Reconciliation:
    scale = scale_on(case.day, case.circular)
    entries = _standing_entries(case.log)
    counter = _ShopCounter(case, entries, scale)
    records = [counter.serve(number, entry) for number, entry in entries.items() if isinstance(entry, Claim)]
    distributed = sum((record.wheat_kg for record in records), NOTHING)
    received = {n: _net_wheat(entry, scale) for n, entry in entries.items() if isinstance(entry, StockReceipt)}
    spoilage = sum((_spoilt_wheat(entry, case.opening_kg, received) for entry in entries.values()), NOTHING)
    closing = case.opening_kg + sum(received.values()) - distributed - spoilage
    traps = [*counter.traps, *_paper_traps(case)]
    if case.dealer_totals and case.dealer_totals.issued_kg != distributed and case.dealer_totals.closing_kg != closing:
        traps.append(Trap("dealer_totals"))
    return Reconciliation(
        records=tuple(records),
        stock={
            "stock_opening_kg": case.opening_kg,
            "stock_closing_kg": closing,
            "total_distributed_kg": distributed,
            "spoilage_kg": spoilage,
        },
        fraud_ids=tuple(dict.fromkeys(record.aadhaar_id for record in records if record.is_ghost)),
        traps=tuple(sorted(traps)),
    )


def _standing_entries(log: tuple[LogEntry, ...]) -> dict[int, LogEntry]:
    """The entries left standing, corrected, by number.

    The log is read backwards, so that whatever withdraws or corrects an entry is known before that entry acts.
    """
    withdrawn: set[int] = set()
    corrections: defaultdict[int, dict[str, str]] = defaultdict(dict)
    standing: dict[int, LogEntry] = {}
    for number, entry in reversed(list(enumerate(log, 1))):
        if number in withdrawn:
            continue
        if isinstance(entry, Withdrawal):
            withdrawn.add(entry.target)
        elif isinstance(entry, Correction):
            value = corrections[number].get(entry.field, entry.value)  # The correction may itself be corrected.
            corrections[entry.target].setdefault(entry.field, value)  # The latest one wins, and it was read first.
        elif number in corrections:
            standing[number] = _corrected(entry, corrections[number])
        else:
            standing[number] = entry
    return dict(reversed(standing.items()))


def _corrected(entry: LogEntry, values: dict[str, str]) -> LogEntry:
    try:
        return entry.model_validate(entry.model_dump() | values)
    except ValidationError:
        raise UnsolvableError(f"A {entry.kind} cannot be corrected to {values}.") from None


class _ShopCounter:
    """Serves the claims in the log's order, and remembers what each household has had."""

    def __init__(self, case: ShopDay, entries: dict[int, LogEntry], scale: Scale) -> None:
        self.scale = scale
        self.roll = {household.aadhaar: household for household in case.roll}
        if len(self.roll) < len(case.roll):
            raise UnsolvableError("Two households on the roll share an Aadhaar number.")
        self.names = Counter(household.name for household in case.roll)
        notices = [entry for entry in entries.values() if isinstance(entry, Notice) and entry.effective <= case.day]
        self.deaths = Counter(notice.aadhaar for notice in notices if notice.event == "death")
        self.cancelled = {notice.aadhaar for notice in notices if notice.event == "cancellation"}
        self.drawn = {household.aadhaar: household.drawn_kg for household in case.roll}
        self.first_names: dict[str, str] = {}  # How each number's first claim spelt the name.
        self.traps: list[Trap] = []

    def serve(self, number: int, claim: Claim) -> ClaimRecord:
        household = self.roll.get(claim.aadhaar)
        card = household or claim  # The roll overrules the dealer, where it knows the household.
        members = card.members - self.deaths[claim.aadhaar]
        ghost = self._ghost_kind(claim, members)
        drawn = self.drawn.get(claim.aadhaar, NOTHING)
        left = NOTHING if ghost else max(self.scale.entitlement(card.category, members) - drawn, NOTHING)
        due = min(claim.kg, left) if claim.part and claim.kg is not None else left
        duplicate = not ghost and not left
        kinds = [self._refusal_kind(claim, ghost)] if ghost or duplicate else self._decoys(claim, household)
        self.traps += [Trap(kind, str(number)) for kind in kinds]
        self.drawn[claim.aadhaar] = drawn + due
        self.first_names.setdefault(claim.aadhaar, claim.name)
        return ClaimRecord(claim.aadhaar, card.category, members, due, claim.method, bool(ghost), duplicate)

    def _ghost_kind(self, claim: Claim, members: int) -> str | None:
        if claim.aadhaar not in self.roll and claim.home_shop is None:
            return "ghost_with_listed_name" if claim.name in self.names else "ghost"
        if claim.aadhaar in self.cancelled:
            return "cancelled_card"
        return "dead_cardholder" if members <= 0 else None

    def _refusal_kind(self, claim: Claim, ghost: str | None) -> str:
        if ghost:
            return "repeated_ghost" if claim.aadhaar in self.first_names else ghost
        first_spelling = self.first_names.get(claim.aadhaar, claim.name)
        return "duplicate" if first_spelling == claim.name else "respelt_duplicate"

    def _decoys(self, claim: Claim, household: Household | None) -> list[str]:
        """What could mislead in a claim that is due something."""
        card = household or claim
        present = {
            "portability": household is None,
            "manual_issue": claim.method == "manual",
            "failed_fingerprint": claim.fingerprint_failed,
            "namesake": self.names[card.name] > 1,
            "overstated_claim": (claim.category, claim.members) != (card.category, card.members),
            "member_died": claim.aadhaar in self.deaths,
            "part_drawal": claim.part,
            "drawn_earlier": household is not None and household.drawn_kg > 0,
        }
        return [kind for kind, found in present.items() if found]


def _kg(entry: StockReceipt | Spoilage) -> Decimal:
    return entry.weight * KG_PER_QUINTAL if entry.unit == "quintal" else entry.weight


def _net_wheat(receipt: StockReceipt, scale: Scale) -> Decimal:
    if receipt.commodity != "wheat":
        return NOTHING
    return _kg(receipt) - (receipt.bags or 0) * scale.tare_kg


def _spoilt_wheat(entry: LogEntry, opening_kg: Decimal, received: dict[int, Decimal]) -> Decimal:
    if isinstance(entry, SpoiltShare):
        base = opening_kg if entry.target is None else received.get(entry.target, NOTHING)
        return (base * entry.percent / 100).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return _kg(entry) if isinstance(entry, Spoilage) and entry.commodity == "wheat" else NOTHING


def _paper_traps(case: ShopDay) -> Iterator[Trap]:
    if case.circular:
        yield circular_trap(in_force(case.circular, case.day))
    for number, entry in enumerate(case.log, 1):
        if not isinstance(entry, Claim):
            yield from (Trap(kind, str(number)) for kind in _entry_traps(entry, case))


def _entry_traps(entry: LogEntry, case: ShopDay) -> Iterator[str]:
    match entry:
        case Withdrawal(target=target):
            withdrawn = case.log[target - 1].kind
            yield {"claim": "void", "withdrawal": "withdrawn_void"}.get(withdrawn, f"withdrawn_{withdrawn}")
        case Correction(target=target):
            yield "corrected_correction" if isinstance(case.log[target - 1], Correction) else "correction"
        case Notice(effective=effective) if effective > case.day:
            yield "notice_not_in_force"
        case SpoiltShare():
            yield "spoilage_share"
        case StockReceipt(commodity="rice") | Spoilage(commodity="rice"):
            yield "other_commodity"
        case StockReceipt() | Spoilage():
            if entry.unit == "quintal":
                yield "quintals"
            if isinstance(entry, Spoilage):
                yield "spoilage"
            elif entry.bags:
                yield "bag_tare"
