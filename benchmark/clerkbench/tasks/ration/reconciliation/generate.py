"""From a draw to a shop's day."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks import india
from clerkbench.tasks.ration.reconciliation import events as threads
from clerkbench.tasks.ration.reconciliation.case import (
    STANDING_SCALE,
    Circular,
    Claim,
    DealerTotals,
    Remark,
    Shop,
    ShopDay,
    scale_on,
)
from clerkbench.tasks.ration.reconciliation.log_writer import Drafter, Thread, draft, weave
from clerkbench.tasks.ration.reconciliation.solve import reconcile

LOG_LAYOUTS = ("register", "epos", "diary", "chat", "csv", "slips", "inspection", "daybook", "typed")
CIRCULAR_LAYOUTS = ("order", "memo", "sms", "letter", "portal", "minutes", "notice", "corrigendum")
_CLAIMS = {"easy": (4, 8), "medium": (15, 30), "hard": (51, 90)}  # One may be void.
_CIRCULARS_IN_FORCE = {"medium": 70, "hard": 88}  # Per cent; the rest start next month.
_REMARKS = {"easy": 1, "medium": 3, "hard": 5}
_REMARK_TOPICS = 8  # As many as each phrase book under prompts/ has.
_WHEAT_STATES = tuple(state for state in india.STATES if state.region in ("hindi", "marathi", "gujarati"))


def generate_day(draw: Draw) -> Generated[ShopDay]:
    rng, easy = draw.rng, draw.difficulty == "easy"
    language = draw.language(("hi", "hi-Latn"))
    place = india.draw_place(rng, _WHEAT_STATES if language == "en" else india.HINDI_STATES)
    day = date(rng.randint(2024, 2026), rng.randint(1, 12), rng.randint(6, 25))
    circular, circular_traps = (None, []) if easy else _circular(draw, day)
    scale = scale_on(day, circular)
    # Some dealers have missed the circular.
    drafter = Drafter(rng, place.state, day, scale, None if easy else rng.choice((scale, STANDING_SCALE)))
    log, planted = weave(rng, _day_threads(drafter, draw.difficulty))
    claims = [entry for entry in log if isinstance(entry, Claim)]
    most_due = int(sum(scale.entitlement(claim.category, claim.members) for claim in claims))
    case = ShopDay(
        difficulty=draw.difficulty,
        layout=draw.layout("log", LOG_LAYOUTS),
        language=language,
        shop=Shop(
            number=drafter.shop_number(),
            dealer=drafter.name(),
            village=place.village,
            district=place.district,
            state=place.state.name,
        ),
        day=day,
        circular=circular,
        opening_kg=most_due + rng.randint(250, 1500) + Decimal(0 if easy else rng.choice((0, 5))) / 10,
        roll=tuple(sorted(drafter.roll, key=lambda household: household.card)),
        log=log,
    )
    if draw.difficulty == "hard":
        case = case.model_copy(update={"dealer_totals": _dealer_totals(case, claims)})
        planted.append(Trap("dealer_totals"))
    return Generated(case, [*planted, *circular_traps])


def _day_threads(drafter: Drafter, difficulty: str) -> list[Thread]:
    rng = drafter.rng
    if difficulty == "easy":
        makers = [maker for maker in (threads.ghost, threads.receipt, threads.spoilage) if rng.randrange(5) < 3]
    elif difficulty == "medium":
        makers = [
            *rng.sample(threads.GHOSTS, rng.randint(1, 3)),
            *rng.sample(threads.DUPLICATES, rng.randint(1, 2)),
            *rng.sample(threads.DECOYS, rng.randint(2, 4)),
            *[threads.spoilage] * rng.randint(1, 2),
            *rng.sample((threads.receipt, threads.receipt, threads.rice), rng.randint(1, 2)),
        ]
    else:
        makers = [
            *rng.sample(threads.GHOSTS * 2, rng.randint(2, 4)),
            *rng.sample(threads.DUPLICATES, rng.randint(2, 3)),
            *rng.sample(threads.DECOYS, rng.randint(3, 5)),
            *rng.sample(threads.COMPLICATIONS, rng.randint(8, 12)),
            *rng.sample((threads.receipt, threads.rice, threads.spoilage, threads.spoilage_in_quintals), 2),
            threads.bagged_receipt,
        ]
    day = [maker(drafter) for maker in makers]
    claims = rng.randint(*_CLAIMS[difficulty])
    claimed = sum(entry.entry_type is Claim for thread in day for entry in thread)
    day += [threads.plain(drafter) for _ in range(claims - claimed)]
    for _ in range(rng.randint(1, 2 + claims // 10)):
        drafter.household()  # On the roll, but does not come today.
    topics = rng.sample(range(_REMARK_TOPICS), rng.randint(0, _REMARKS[difficulty]))
    return [*day, *([draft(Remark, topic=topic)] for topic in topics)]


def _circular(draw: Draw, day: date) -> tuple[Circular, list[Trap]]:
    rng = draw.rng
    in_force = rng.randrange(100) < _CIRCULARS_IN_FORCE[draw.difficulty]
    first_of_month = day.replace(day=1)
    circular = Circular.model_validate(
        {
            "layout": draw.layout("circular", CIRCULAR_LAYOUTS),
            "number": rng.randint(101, 989),
            "issued": (first_of_month if in_force else day) - timedelta(rng.randint(2, 12)),
            "effective": first_of_month if in_force else (first_of_month + timedelta(31)).replace(day=1),
            "changes": _changes(rng, with_tare=draw.difficulty == "hard"),
        }
    )
    return circular, [Trap("circular" if in_force else "circular_not_in_force")]


def _changes(rng: Random, with_tare: bool) -> dict[str, str]:
    aay, phh = rng.choice((("20", "3"), ("14", "2"), ("21", "3"), ("17.5", "2.5"), ("28", "4"), ("25", "3.5")))
    changes = rng.choice(({"aay_kg": aay, "phh_kg": phh}, {"aay_kg": aay, "phh_kg": phh}, {"phh_kg": phh}))
    if with_tare and rng.randrange(2):
        changes["tare_kg"] = rng.choice(("0.5", "0.58", "0.65", "0.7"))
    return changes


def _dealer_totals(case: ShopDay, claims: list[Claim]) -> DealerTotals:
    """The dealer adds up every figure he wrote. None is under what was due and a ghost's is over, so he is wrong."""
    stock = reconcile(case).stock
    issued = sum((claim.kg for claim in claims if claim.kg), Decimal(0))
    return DealerTotals(issued_kg=issued, closing_kg=stock["stock_closing_kg"] + stock["total_distributed_kg"] - issued)
