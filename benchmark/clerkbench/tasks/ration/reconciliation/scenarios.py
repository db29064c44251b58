"""What can happen at the counter and in the store. Each scenario has households of its own, and names its traps."""

from datetime import timedelta
from decimal import Decimal

from clerkbench.tasks.ration.reconciliation.case import (
    Correction,
    Household,
    Notice,
    Spoilage,
    SpoiltShare,
    StockReceipt,
    Withdrawal,
)
from clerkbench.tasks.ration.reconciliation.log_writer import EntryGroup, LogWriter, PendingEntry, pending

_RESPELLINGS = (("ee", "i"), ("oo", "u"), ("sh", "s"), ("v", "w"), ("ita", "eeta"), ("au", "ou"), ("Ver", "Var"))
_PERCENTS = ("0.25", "0.4", "0.5", "0.75", "1.2", "1.25", "1.5", "2")


def ordinary_claim(writer: LogWriter) -> EntryGroup:
    return [writer.claim(writer.household())]


def ghost(writer: LogWriter) -> EntryGroup:
    return [writer.claim(writer.stranger(), "ghost")]


def repeated_ghost(writer: LogWriter) -> EntryGroup:
    stranger = writer.stranger()
    return [writer.claim(stranger, "ghost"), writer.claim(stranger, "repeated_ghost")]


def ghost_with_listed_name(writer: LogWriter) -> EntryGroup:
    absent = writer.household()
    return [writer.claim(absent, "ghost_with_listed_name", aadhaar=writer.aadhaar())]


def duplicate(writer: LogWriter) -> EntryGroup:
    household = writer.household()
    return [writer.claim(household), writer.claim(household, "duplicate")]


def respelt_duplicate(writer: LogWriter) -> EntryGroup:
    household = writer.household()
    name = household.name
    given, surname = name.split()
    spellings = [name.replace(old, new, 1) for old, new in _RESPELLINGS if old in name]
    respelt = writer.rng.choice(spellings or [f"{given} {surname[0]}.", f"{given[0]}. {surname}"])
    return [writer.claim(household), writer.claim(household, "respelt_duplicate", name=respelt)]


def portability(writer: LogWriter) -> EntryGroup:
    return [writer.claim(writer.stranger(), "portability", home_shop=writer.shop_number())]


def manual_issue(writer: LogWriter) -> EntryGroup:
    return [writer.claim(writer.household(), "manual_issue", method="manual")]


def failed_fingerprint(writer: LogWriter) -> EntryGroup:
    method = writer.rng.choice(("otp", "iris"))
    return [writer.claim(writer.household(), "failed_fingerprint", method=method, fingerprint_failed=True)]


def namesakes(writer: LogWriter) -> EntryGroup:
    first = writer.household()
    return [writer.claim(first, "namesake"), writer.claim(writer.household(name=first.name), "namesake")]


def overstated_claim(writer: LogWriter) -> EntryGroup:
    household = writer.household(category="PHH", members=writer.rng.randint(1, 4))
    if writer.rng.randrange(3) == 0:
        return [writer.claim(household, "overstated_claim", category="AAY")]
    return [writer.claim(household, "overstated_claim", members=household.members + writer.rng.randint(1, 3))]


def void(writer: LogWriter) -> EntryGroup:
    """A voided claim is no ghost, and does not make the claim that replaces it a duplicate."""
    replaced = writer.rng.randrange(3) > 0
    household = writer.household() if replaced else writer.stranger()
    claim = writer.claim(household)
    entries = [claim, pending(Withdrawal, "void", target=claim)]
    if replaced:
        entries.append(writer.claim(household))
    return entries


def withdrawn_void(writer: LogWriter) -> EntryGroup:
    claim = writer.claim(writer.household())
    voiding = pending(Withdrawal, "void", target=claim)
    return [claim, voiding, pending(Withdrawal, "withdrawn_void", target=voiding)]


def _correction(target: PendingEntry, field: str, value: object) -> PendingEntry:
    trap = "corrected_correction" if target.entry_type is Correction else "correction"
    return pending(Correction, trap, target=target, field=field, value=str(value))


def corrected_number(writer: LogWriter) -> EntryGroup:
    """The number first written is a neighbour's, so that the neighbour's claim looks like a duplicate."""
    neighbour, household = writer.household(), writer.household()
    claim = writer.claim(household, aadhaar=neighbour.aadhaar)
    return [claim, writer.claim(neighbour), _correction(claim, "aadhaar", household.aadhaar)]


def corrected_into_duplicate(writer: LogWriter) -> EntryGroup:
    household = writer.household()
    claim = writer.claim(household, aadhaar=writer.aadhaar(like=household.aadhaar))
    return [claim, writer.claim(household, "duplicate"), _correction(claim, "aadhaar", household.aadhaar)]


def corrected_twice(writer: LogWriter) -> EntryGroup:
    household = writer.household()
    claim = writer.claim(household, aadhaar=writer.aadhaar(like=household.aadhaar))
    first = _correction(claim, "aadhaar", writer.aadhaar(like=household.aadhaar))
    return [claim, first, _correction(first, "aadhaar", household.aadhaar)]


def corrected_method(writer: LogWriter) -> EntryGroup:
    """Half of these corrections are withdrawn again."""
    written, corrected = writer.rng.sample(("fingerprint", "iris", "otp"), 2)
    claim = writer.claim(writer.household(), method=written)
    correction = _correction(claim, "method", corrected)
    entries = [claim, correction, pending(Withdrawal, "withdrawn_correction", target=correction)]
    return entries[: writer.rng.randint(2, 3)]


def _notice(writer: LogWriter, household: Household, event: str, days_ahead: int | None = None) -> PendingEntry:
    """A notice that is in force today, unless it takes effect so many `days_ahead`."""
    if days_ahead is None:
        fewest_days_ago = 0 if event == "cancellation" else 6
        days_ahead = -writer.rng.randint(fewest_days_ago, 50)
    traps = ["notice_not_in_force"] if days_ahead > 0 else []
    effective = writer.day + timedelta(days_ahead)
    return pending(Notice, *traps, event=event, aadhaar=household.aadhaar, name=household.name, effective=effective)


def _in_any_order(writer: LogWriter, notices: EntryGroup, claim: PendingEntry) -> EntryGroup:
    notices.insert(writer.rng.randint(0, len(notices)), claim)
    return notices


def member_died(writer: LogWriter) -> EntryGroup:
    family = writer.family()
    return _in_any_order(writer, [_notice(writer, family, "death")], writer.claim(family, "member_died"))


def dead_cardholder(writer: LogWriter) -> EntryGroup:
    single = writer.household(members=1)
    return _in_any_order(
        writer, [_notice(writer, single, "death")], writer.claim(single, "dead_cardholder", method="otp")
    )


def cancelled_card(writer: LogWriter) -> EntryGroup:
    household = writer.household()
    return _in_any_order(
        writer, [_notice(writer, household, "cancellation")], writer.claim(household, "cancelled_card")
    )


def cancelled_later(writer: LogWriter) -> EntryGroup:
    household = writer.household()
    notice = _notice(writer, household, "cancellation", days_ahead=writer.rng.randint(1, 20))
    return _in_any_order(writer, [notice], writer.claim(household))


def withdrawn_notice(writer: LogWriter) -> EntryGroup:
    household = writer.household()
    notice = _notice(writer, household, writer.rng.choice(("death", "cancellation")))
    withdrawal = pending(Withdrawal, "withdrawn_notice", target=notice)
    return _in_any_order(writer, [notice, withdrawal], writer.claim(household))


def _part_of(writer: LogWriter, whole: Decimal) -> Decimal:
    return Decimal(writer.rng.randint(int(whole) // 4, int(whole) * 3 // 4))


def part_drawals(writer: LogWriter) -> EntryGroup:
    """A part; then perhaps the rest, or a second part that asks for more than the rest; then perhaps a duplicate."""
    family = writer.family()
    whole = writer.entitlement(family)
    first = _part_of(writer, whole)
    too_much = Decimal(int(whole - first) + 1)
    rest = writer.rng.choice((writer.claim(family), writer.claim(family, "part_drawal", part=True, kg=too_much)))
    visits = [writer.claim(family, "part_drawal", part=True, kg=first), rest, writer.claim(family, "duplicate")]
    return visits[: writer.rng.choice((1, 2, 2, 3))]


def drawn_earlier(writer: LogWriter) -> EntryGroup:
    family = writer.stranger(members=writer.rng.randint(4, 8))
    writer.roll.append(family.model_copy(update={"drawn_kg": _part_of(writer, writer.entitlement(family))}))
    return [writer.claim(family, "drawn_earlier")]


def _receipt(writer: LogWriter, *traps: str, **fields: object) -> PendingEntry:
    return pending(StockReceipt, *traps, challan=writer.rng.randrange(10**4, 10**5), **fields)


def receipt(writer: LogWriter) -> EntryGroup:
    return [_receipt(writer, weight=writer.rng.randint(15, 90) * 10)]


def spoilage(writer: LogWriter) -> EntryGroup:
    return [pending(Spoilage, "spoilage", weight=Decimal(writer.rng.randint(4, 60)) / 2)]


def rice(writer: LogWriter) -> EntryGroup:
    if writer.rng.randrange(2):
        return [_receipt(writer, "other_commodity", commodity="rice", weight=writer.rng.randint(4, 30) * 50)]
    return [pending(Spoilage, "other_commodity", commodity="rice", weight=writer.rng.randint(3, 25))]


def spoilage_in_quintals(writer: LogWriter) -> EntryGroup:
    return [pending(Spoilage, "spoilage", "quintals", weight=Decimal(writer.rng.randint(8, 45)) / 100, unit="quintal")]


def bagged_receipt(writer: LogWriter) -> EntryGroup:
    """A gross weight in quintals and a spoilt share, of it or of the opening stock. Either may be corrected."""
    bags = writer.rng.randint(12, 48)
    gross = Decimal(bags * 50 + writer.rng.randint(1, bags)).scaleb(-2)
    miscount = writer.rng.choice((0, 0, 0, -2, -1, 1, 2))
    delivery = _receipt(writer, "quintals", "bag_tare", weight=gross, unit="quintal", bags=bags + miscount)
    percent, *revisions = writer.rng.sample(_PERCENTS, writer.rng.choice((1, 1, 2, 3)))
    share_of = writer.rng.choice((delivery, None))
    entries = [delivery, pending(SpoiltShare, "spoilage_share", percent=percent, target=share_of)]
    for revision in revisions:
        entries.append(_correction(entries[-1], "percent", revision))
    if miscount:
        entries.append(_correction(delivery, "bags", bags))
    return entries


# The generator samples from these, so their order is part of every episode. One listed twice is twice as likely.
GHOSTS = (ghost, repeated_ghost, ghost_with_listed_name)
DUPLICATES = (duplicate, respelt_duplicate, respelt_duplicate)
DECOYS = (portability, manual_issue, failed_fingerprint, namesakes, overstated_claim)
COMPLICATIONS = (
    void,
    withdrawn_void,
    corrected_number,
    corrected_into_duplicate,
    corrected_twice,
    corrected_method,
    member_died,
    dead_cardholder,
    cancelled_card,
    cancelled_later,
    withdrawn_notice,
    part_drawals,
    part_drawals,
    drawn_earlier,
)
