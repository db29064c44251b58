"""From a draw to a shop's day."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks import india
from clerkbench.tasks.circulars import circular_trap
from clerkbench.tasks.ration.reconciliation import scenarios
from clerkbench.tasks.ration.reconciliation.case import (
    STANDING_SCALE,
    Claim,
    DealerTotals,
    Remark,
    ScaleCircular,
    Shop,
    ShopDay,
    scale_on,
)
from clerkbench.tasks.ration.reconciliation.log_writer import EntryGroup, LogWriter, merge_into_log, pending
from clerkbench.tasks.ration.reconciliation.solve import reconcile

LOG_LAYOUTS = ("register", "epos", "diary", "chat", "csv", "slips", "inspection", "daybook", "typed")
CIRCULAR_LAYOUTS = ("order", "memo", "sms", "letter", "portal", "minutes", "notice", "corrigendum")
_CLAIMS = {"easy": (4, 8), "medium": (15, 30), "hard": (51, 90)}  # One may be void.
_CIRCULARS_IN_FORCE = {"medium": 70, "hard": 88}  # Per cent; the rest start next month.
_REMARKS = {"easy": 1, "medium": 3, "hard": 5}
_REMARK_TOPICS = 8  # As many as each phrase book under prompts/ has.
_WHEAT_STATES = tuple(state for state in india.STATES if state.region in ("hindi", "marathi", "gujarati"))


def generate_day(draw: Draw) -> Generated[ShopDay]:
    rng = draw.rng
    easy = draw.difficulty == "easy"
    language = draw.language(("hi", "hi-Latn"))
    place = india.draw_place(rng, _WHEAT_STATES if language == "en" else india.HINDI_STATES)
    day = date(rng.randint(2024, 2026), rng.randint(1, 12), rng.randint(6, 25))
    circular, circular_traps = (None, []) if easy else _draw_circular(draw, day)
    scale = scale_on(day, circular)
    dealer_scale = None if easy else rng.choice((scale, STANDING_SCALE))  # Some dealers have missed the circular.
    writer = LogWriter(rng, place.state, day, scale, dealer_scale)
    log, planted = merge_into_log(rng, _draw_scenarios(writer, draw.difficulty))
    claims = [entry for entry in log if isinstance(entry, Claim)]
    most_due = int(sum(scale.entitlement(claim.category, claim.members) for claim in claims))
    case = ShopDay(
        difficulty=draw.difficulty,
        layout=draw.layout("log", LOG_LAYOUTS),
        language=language,
        shop=Shop(
            number=writer.shop_number(),
            dealer=writer.name(),
            village=place.village,
            district=place.district,
            state=place.state.name,
        ),
        day=day,
        circular=circular,
        opening_kg=most_due + _draw_spare_stock(rng, whole_kg=easy),
        roll=tuple(sorted(writer.roll, key=lambda household: household.card)),
        log=log,
    )
    if draw.difficulty == "hard":
        case = case.model_copy(update={"dealer_totals": _dealer_totals(case, claims)})
        planted.append(Trap("dealer_totals"))
    return Generated(case, [*planted, *circular_traps])


def _draw_scenarios(writer: LogWriter, difficulty: str) -> list[EntryGroup]:
    """The tier's traps, then ordinary claims up to the tier's number, then remarks that change nothing."""
    rng = writer.rng
    drawn = [write(writer) for write in _choose_traps(rng, difficulty)]
    claims_wanted = rng.randint(*_CLAIMS[difficulty])
    claims_so_far = sum(entry.entry_type is Claim for scenario in drawn for entry in scenario)
    drawn += [scenarios.ordinary_claim(writer) for _ in range(claims_wanted - claims_so_far)]
    for _ in range(rng.randint(1, 2 + claims_wanted // 10)):
        writer.household()  # On the roll, but does not come today.
    for topic in rng.sample(range(_REMARK_TOPICS), rng.randint(0, _REMARKS[difficulty])):
        drawn.append([pending(Remark, topic=topic)])
    return drawn


def _choose_traps(rng: Random, difficulty: str) -> Sequence[Callable[[LogWriter], EntryGroup]]:
    if difficulty == "easy":
        return [write for write in (scenarios.ghost, scenarios.receipt, scenarios.spoilage) if rng.randrange(5) < 3]
    if difficulty == "medium":
        return [
            *rng.sample(scenarios.GHOSTS, rng.randint(1, 3)),
            *rng.sample(scenarios.DUPLICATES, rng.randint(1, 2)),
            *rng.sample(scenarios.DECOYS, rng.randint(2, 4)),
            *[scenarios.spoilage] * rng.randint(1, 2),
            *rng.sample((scenarios.receipt, scenarios.receipt, scenarios.rice), rng.randint(1, 2)),
        ]
    return [
        *rng.sample(scenarios.GHOSTS * 2, rng.randint(2, 4)),
        *rng.sample(scenarios.DUPLICATES, rng.randint(2, 3)),
        *rng.sample(scenarios.DECOYS, rng.randint(3, 5)),
        *rng.sample(scenarios.COMPLICATIONS, rng.randint(8, 12)),
        *rng.sample((scenarios.receipt, scenarios.rice, scenarios.spoilage, scenarios.spoilage_in_quintals), 2),
        scenarios.bagged_receipt,
    ]


def _draw_circular(draw: Draw, day: date) -> tuple[ScaleCircular, list[Trap]]:
    rng = draw.rng
    applies = rng.randrange(100) < _CIRCULARS_IN_FORCE[draw.difficulty]
    first_of_month = day.replace(day=1)
    first_of_next_month = (first_of_month + timedelta(31)).replace(day=1)
    circular = ScaleCircular.model_validate(
        {
            "layout": draw.layout("circular", CIRCULAR_LAYOUTS),
            "number": rng.randint(101, 989),
            "issued": (first_of_month if applies else day) - timedelta(rng.randint(2, 12)),
            "effective": first_of_month if applies else first_of_next_month,
            "changes": _draw_changes(rng, with_tare=draw.difficulty == "hard"),
        }
    )
    return circular, [circular_trap(applies)]


def _draw_changes(rng: Random, with_tare: bool) -> dict[str, str]:
    aay, phh = rng.choice((("20", "3"), ("14", "2"), ("21", "3"), ("17.5", "2.5"), ("28", "4"), ("25", "3.5")))
    changes = rng.choice(({"aay_kg": aay, "phh_kg": phh}, {"aay_kg": aay, "phh_kg": phh}, {"phh_kg": phh}))
    if with_tare and rng.randrange(2):
        changes["tare_kg"] = rng.choice(("0.5", "0.58", "0.65", "0.7"))
    return changes


def _draw_spare_stock(rng: Random, whole_kg: bool) -> Decimal:
    kg = rng.randint(250, 1500)
    tenths = 0 if whole_kg else rng.choice((0, 5))
    return kg + Decimal(tenths) / 10


def _dealer_totals(case: ShopDay, claims: list[Claim]) -> DealerTotals:
    """The dealer adds up every figure he wrote. None is under what was due and a ghost's is over, so he is wrong."""
    stock = reconcile(case).stock
    issued = sum((claim.kg for claim in claims if claim.kg), Decimal(0))
    return DealerTotals(issued_kg=issued, closing_kg=stock["stock_closing_kg"] + stock["total_distributed_kg"] - issued)
