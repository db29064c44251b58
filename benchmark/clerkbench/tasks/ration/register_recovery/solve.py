"""The rules that the prompt prints, as a puzzle for the search in tasks/search/ to solve."""

from decimal import Decimal

from clerkbench.core.task import Trap, UnsolvableError
from clerkbench.tasks.circulars import in_force
from clerkbench.tasks.ration.register_recovery.case import (
    CARD_DIGITS,
    STANDING_TARE_G,
    CardTotals,
    RegisterCase,
    RegisterEntry,
)
from clerkbench.tasks.search.case import Group, Puzzle


def register_puzzle(case: RegisterCase) -> Puzzle:
    sales = [entry for entry in case.entries if not entry.cancelled]
    # With as many drawals as sales, an assignment that uses no sale twice uses every one.
    if len(sales) > sum(card.drawals for card in case.cards):
        raise UnsolvableError("The register has more sales than the portal has drawals.")
    weights = [_net_weight(case, entry) for entry in sales]
    owners = [[card for card in case.cards if card.number.endswith(entry.card_ending)] for entry in sales]
    groups = [_group(card, weights, owners) for card in case.cards]
    return Puzzle([card.number for card in case.cards], groups, [entry.number for entry in sales])


def find_traps(case: RegisterCase) -> list[Trap]:
    found = [Trap("corrected_weight", str(correction.entry)) for correction in case.corrections]
    for entry in case.entries:
        tare_trap = "bag_tare" if _tare_g(case, entry) == STANDING_TARE_G else "circular_tare"
        kinds = {
            "cancelled_entry": entry.cancelled,
            "partial_card": 0 < len(entry.card_ending) < CARD_DIGITS,
            tare_trap: entry.in_bag,
        }
        found += [Trap(kind, str(entry.number)) for kind, present in kinds.items() if present]
    return found


def _group(card: CardTotals, weights: list[int], owners: list[list[CardTotals]]) -> Group:
    """`owners` holds the cards that fit what can be read of each sale's card number."""
    return Group(
        total=_one_number(card.wheat_kg, card.rice_kg),
        counts=range(card.drawals, card.drawals + 1),
        values={sale: weights[sale] for sale, cards in enumerate(owners) if any(fit is card for fit in cards)},
        clues=[(sale,) for sale, cards in enumerate(owners) if cards == [card]],
    )


def _net_weight(case: RegisterCase, entry: RegisterEntry) -> int:
    kg = {"wheat": entry.wheat_kg, "rice": entry.rice_kg}
    kg.update({note.grain: note.kg for note in case.corrections if note.entry == entry.number})
    tare = Decimal(_tare_g(case, entry) if entry.in_bag else 0) / 1000
    return _one_number(kg["wheat"] - tare, kg["rice"] - tare)


def _tare_g(case: RegisterCase, entry: RegisterEntry) -> int:
    return case.circular.tare_g if in_force(case.circular, entry.day) else STANDING_TARE_G


def _one_number(wheat_kg: Decimal, rice_kg: Decimal) -> int:
    """Both weights in grams, so far apart that no sum of rice carries into the wheat."""
    return int(wheat_kg * 1000) * 10**9 + int(rice_kg * 1000)
