"""What can happen at the counter and in the store. Each thread has households of its own, and names its traps."""

from datetime import timedelta
from decimal import Decimal

from clerkbench.tasks.ration.reconciliation.case import (
    Correction,
    Household,
    Notice,
    Receipt,
    Spoilage,
    SpoiltShare,
    Withdrawal,
)
from clerkbench.tasks.ration.reconciliation.log_writer import Draft, Drafter, Thread, draft

_RESPELLINGS = (("ee", "i"), ("oo", "u"), ("sh", "s"), ("v", "w"), ("ita", "eeta"), ("au", "ou"), ("Ver", "Var"))
_PERCENTS = ("0.25", "0.4", "0.5", "0.75", "1.2", "1.25", "1.5", "2")


def plain(shop: Drafter) -> Thread:
    return [shop.claim(shop.household())]


def ghost(shop: Drafter) -> Thread:
    return [shop.claim(shop.stranger(), "ghost")]


def repeated_ghost(shop: Drafter) -> Thread:
    stranger = shop.stranger()
    return [shop.claim(stranger, "ghost"), shop.claim(stranger, "repeated_ghost")]


def ghost_with_listed_name(shop: Drafter) -> Thread:
    absent = shop.household()
    return [shop.claim(absent, "ghost_with_listed_name", aadhaar=shop.aadhaar())]


def duplicate(shop: Drafter) -> Thread:
    household = shop.household()
    return [shop.claim(household), shop.claim(household, "duplicate")]


def respelt_duplicate(shop: Drafter) -> Thread:
    household = shop.household()
    name = household.name
    given, surname = name.split()
    spellings = [name.replace(old, new, 1) for old, new in _RESPELLINGS if old in name]
    respelt = shop.rng.choice(spellings or [f"{given} {surname[0]}.", f"{given[0]}. {surname}"])
    return [shop.claim(household), shop.claim(household, "respelt_duplicate", name=respelt)]


def portability(shop: Drafter) -> Thread:
    return [shop.claim(shop.stranger(), "portability", home_shop=shop.shop_number())]


def manual_issue(shop: Drafter) -> Thread:
    return [shop.claim(shop.household(), "manual_issue", method="manual")]


def failed_fingerprint(shop: Drafter) -> Thread:
    method = shop.rng.choice(("otp", "iris"))
    return [shop.claim(shop.household(), "failed_fingerprint", method=method, fingerprint_failed=True)]


def namesakes(shop: Drafter) -> Thread:
    first = shop.household()
    return [shop.claim(first, "namesake"), shop.claim(shop.household(name=first.name), "namesake")]


def overstated_claim(shop: Drafter) -> Thread:
    household = shop.household(category="PHH", members=shop.rng.randint(1, 4))
    if shop.rng.randrange(3) == 0:
        return [shop.claim(household, "overstated_claim", category="AAY")]
    return [shop.claim(household, "overstated_claim", members=household.members + shop.rng.randint(1, 3))]


def void(shop: Drafter) -> Thread:
    """A voided claim is no ghost, and does not make the claim that replaces it a duplicate."""
    replaced = shop.rng.randrange(3) > 0
    household = shop.household() if replaced else shop.stranger()
    claim = shop.claim(household)
    return [claim, draft(Withdrawal, "void", target=claim), *([shop.claim(household)] if replaced else [])]


def withdrawn_void(shop: Drafter) -> Thread:
    claim = shop.claim(shop.household())
    voiding = draft(Withdrawal, "void", target=claim)
    return [claim, voiding, draft(Withdrawal, "withdrawn_void", target=voiding)]


def _correction(target: Draft, field: str, value: object) -> Draft:
    trap = "corrected_correction" if target.entry_type is Correction else "correction"
    return draft(Correction, trap, target=target, field=field, value=str(value))


def corrected_number(shop: Drafter) -> Thread:
    """The number first written is a neighbour's, so that the neighbour's claim looks like a duplicate."""
    neighbour, household = shop.household(), shop.household()
    claim = shop.claim(household, aadhaar=neighbour.aadhaar)
    return [claim, shop.claim(neighbour), _correction(claim, "aadhaar", household.aadhaar)]


def corrected_into_duplicate(shop: Drafter) -> Thread:
    household = shop.household()
    claim = shop.claim(household, aadhaar=shop.aadhaar(like=household.aadhaar))
    return [claim, shop.claim(household, "duplicate"), _correction(claim, "aadhaar", household.aadhaar)]


def corrected_twice(shop: Drafter) -> Thread:
    household = shop.household()
    claim = shop.claim(household, aadhaar=shop.aadhaar(like=household.aadhaar))
    first = _correction(claim, "aadhaar", shop.aadhaar(like=household.aadhaar))
    return [claim, first, _correction(first, "aadhaar", household.aadhaar)]


def corrected_method(shop: Drafter) -> Thread:
    """Half of these corrections are withdrawn again."""
    written, corrected = shop.rng.sample(("fingerprint", "iris", "otp"), 2)
    claim = shop.claim(shop.household(), method=written)
    correction = _correction(claim, "method", corrected)
    return [claim, correction, draft(Withdrawal, "withdrawn_correction", target=correction)][: shop.rng.randint(2, 3)]


def _notice(shop: Drafter, household: Household, event: str, days_ahead: int | None = None) -> Draft:
    days = -shop.rng.randint(0 if event == "cancellation" else 6, 50) if days_ahead is None else days_ahead
    traps = ["notice_not_in_force"] if days > 0 else []
    effective = shop.day + timedelta(days)
    return draft(Notice, *traps, event=event, aadhaar=household.aadhaar, name=household.name, effective=effective)


def _in_any_order(shop: Drafter, notices: Thread, claim: Draft) -> Thread:
    notices.insert(shop.rng.randint(0, len(notices)), claim)
    return notices


def member_died(shop: Drafter) -> Thread:
    family = shop.family()
    return _in_any_order(shop, [_notice(shop, family, "death")], shop.claim(family, "member_died"))


def dead_cardholder(shop: Drafter) -> Thread:
    single = shop.household(members=1)
    return _in_any_order(shop, [_notice(shop, single, "death")], shop.claim(single, "dead_cardholder", method="otp"))


def cancelled_card(shop: Drafter) -> Thread:
    household = shop.household()
    return _in_any_order(shop, [_notice(shop, household, "cancellation")], shop.claim(household, "cancelled_card"))


def cancelled_later(shop: Drafter) -> Thread:
    household = shop.household()
    notice = _notice(shop, household, "cancellation", days_ahead=shop.rng.randint(1, 20))
    return _in_any_order(shop, [notice], shop.claim(household))


def withdrawn_notice(shop: Drafter) -> Thread:
    household = shop.household()
    notice = _notice(shop, household, shop.rng.choice(("death", "cancellation")))
    return _in_any_order(shop, [notice, draft(Withdrawal, "withdrawn_notice", target=notice)], shop.claim(household))


def _part_of(shop: Drafter, whole: Decimal) -> Decimal:
    return Decimal(shop.rng.randint(int(whole) // 4, int(whole) * 3 // 4))


def part_drawals(shop: Drafter) -> Thread:
    """A part; then perhaps the rest, or a second part that asks for more than the rest; then perhaps a duplicate."""
    family = shop.family()
    whole = shop.entitlement(family)
    first = _part_of(shop, whole)
    too_much = Decimal(int(whole - first) + 1)
    rest = shop.rng.choice((shop.claim(family), shop.claim(family, "part_drawal", part=True, kg=too_much)))
    visits = [shop.claim(family, "part_drawal", part=True, kg=first), rest, shop.claim(family, "duplicate")]
    return visits[: shop.rng.choice((1, 2, 2, 3))]


def drawn_earlier(shop: Drafter) -> Thread:
    family = shop.stranger(members=shop.rng.randint(4, 8))
    shop.roll.append(family.model_copy(update={"drawn_kg": _part_of(shop, shop.entitlement(family))}))
    return [shop.claim(family, "drawn_earlier")]


def _receipt(shop: Drafter, *traps: str, **fields: object) -> Draft:
    return draft(Receipt, *traps, challan=shop.rng.randrange(10**4, 10**5), **fields)


def receipt(shop: Drafter) -> Thread:
    return [_receipt(shop, weight=shop.rng.randint(15, 90) * 10)]


def spoilage(shop: Drafter) -> Thread:
    return [draft(Spoilage, "spoilage", weight=Decimal(shop.rng.randint(4, 60)) / 2)]


def rice(shop: Drafter) -> Thread:
    if shop.rng.randrange(2):
        return [_receipt(shop, "other_commodity", commodity="rice", weight=shop.rng.randint(4, 30) * 50)]
    return [draft(Spoilage, "other_commodity", commodity="rice", weight=shop.rng.randint(3, 25))]


def spoilage_in_quintals(shop: Drafter) -> Thread:
    return [draft(Spoilage, "spoilage", "quintals", weight=Decimal(shop.rng.randint(8, 45)) / 100, unit="quintal")]


def bagged_receipt(shop: Drafter) -> Thread:
    """A gross weight in quintals and a spoilt share, of it or of the opening stock. Either may be corrected."""
    bags = shop.rng.randint(12, 48)
    gross = Decimal(bags * 50 + shop.rng.randint(1, bags)).scaleb(-2)
    miscount = shop.rng.choice((0, 0, 0, -2, -1, 1, 2))
    delivery = _receipt(shop, "quintals", "bag_tare", weight=gross, unit="quintal", bags=bags + miscount)
    percent, *revisions = shop.rng.sample(_PERCENTS, shop.rng.choice((1, 1, 2, 3)))
    thread = [delivery, draft(SpoiltShare, "spoilage_share", percent=percent, target=shop.rng.choice((delivery, None)))]
    for revision in revisions:
        thread.append(_correction(thread[-1], "percent", revision))
    return [*thread, _correction(delivery, "bags", bags)] if miscount else thread


GHOSTS = (ghost, repeated_ghost, ghost_with_listed_name)
DUPLICATES = (duplicate, respelt_duplicate, respelt_duplicate)
DECOYS = (portability, manual_issue, failed_fingerprint, namesakes, overstated_claim)
COMPLICATIONS = (
    *(void, withdrawn_void, corrected_number, corrected_into_duplicate, corrected_twice, corrected_method),
    *(member_died, dead_cardholder, cancelled_card, cancelled_later, withdrawn_notice),
    *(part_drawals, part_drawals, drawn_earlier),
)
