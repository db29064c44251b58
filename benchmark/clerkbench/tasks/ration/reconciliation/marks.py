"""Where the pen marks fall on a shop's papers, and the day as it seems to a reader who ignores them."""

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from random import Random

from clerkbench.tasks import india
from clerkbench.tasks.ration.reconciliation.case import Claim, Correction, Household, ScaleCircular, ShopDay, scale_on


@dataclass(frozen=True)
class Marks:
    """What was written first and then struck out. None of it is part of the case."""

    opening_kg: Decimal | None
    aadhaars: dict[int, str]  # By entry number.
    members: dict[str, int]  # On the roll, by Aadhaar number.
    cancelled_claims: dict[int, Claim]  # By the number of the entry that follows.
    cancelled_households: tuple[Household, ...]
    rival: ScaleCircular | None  # A circular that is void, or only shows through.


NO_MARKS = Marks(None, {}, {}, {}, (), None)


def plain_claims(case: ShopDay) -> dict[int, Claim]:
    """The claims that no later entry names. A mark on any other could be read in two ways, or decide nothing."""
    named = {getattr(entry, "target", None) for entry in case.log}
    return {n: entry for n, entry in enumerate(case.log, 1) if isinstance(entry, Claim) and n not in named}


def draw_marks(case: ShopDay, rng: Random) -> Marks:
    claims, roll = plain_claims(case), {household.aadhaar: household for household in case.roll}
    written = {entry.value if isinstance(entry, Correction) else getattr(entry, "aadhaar", "") for entry in case.log}
    served = [number for number, claim in claims.items() if claim.aadhaar in roll]
    miscopied, miscounted = (rng.sample(served, rng.randint(1, 2)) for _ in range(2))
    absent = [household for household in case.roll if household.aadhaar not in written]
    ghosts = [claim for claim in claims.values() if claim.aadhaar not in roll and not claim.home_shop]
    places = rng.sample(range(2, len(case.log) + 1), rng.randint(0, 2))
    return Marks(
        opening_kg=case.opening_kg + rng.choice((-200, -90, -50, 40, 100, 180)) if rng.randrange(2) else None,
        aadhaars={number: india.similar_aadhaar(rng, claims[number].aadhaar) for number in miscopied},
        members={claims[n].aadhaar: roll[claims[n].aadhaar].members + rng.randint(1, 2) for n in miscounted},
        cancelled_claims={n: _claim_of(household, case, n) for n, household in zip(places, absent, strict=False)},
        cancelled_households=tuple(_household_of(ghost, case, rng) for ghost in ghosts[: rng.randint(0, 1)]),
        rival=_rival_circular(case, rng) if rng.randrange(2) else None,
    )


def _claim_of(household: Household, case: ShopDay, before: int) -> Claim:
    return Claim(
        **household.model_dump(include={"aadhaar", "name", "category", "members"}),
        minute=case.log[before - 1].minute - 1,
        kg=scale_on(case.day, case.circular).entitlement(household.category, household.members),
        method="fingerprint",
    )


def _household_of(ghost: Claim, case: ShopDay, rng: Random) -> Household:
    card = f"{rng.choice(case.roll).card[:-4]}{rng.randrange(10**4):04}"
    return Household(**ghost.model_dump(include={"aadhaar", "name", "category", "members"}), card=card)


def _rival_circular(case: ShopDay, rng: Random) -> ScaleCircular | None:
    """It would be the latest in force, and would change every priority household's wheat."""
    if case.circular is None:
        return None
    phh_kg = scale_on(case.day, case.circular).phh_kg + rng.choice((Decimal("-0.5"), Decimal("0.5"), Decimal(1)))
    return case.circular.model_copy(
        update={
            "number": case.circular.number + rng.randint(1, 9),
            "issued": case.day - timedelta(1),
            "effective": case.day,
            "changes": case.circular.changes | {"phh_kg": phh_kg},
        }
    )


def ignoring_marks(case: ShopDay, marks: Marks, methods: dict[int, str]) -> ShopDay:
    """All that is struck out or void is taken to stand. `methods` are what dittos and tick boxes say as plain text."""
    log = list(case.log)
    for field, values in (("aadhaar", marks.aadhaars), ("method", methods)):
        for number, value in values.items():
            log[number - 1] = log[number - 1].model_copy(update={field: value})
    roll = (one.model_copy(update={"members": marks.members.get(one.aadhaar, one.members)}) for one in case.roll)
    return case.model_copy(
        update={
            "opening_kg": marks.opening_kg or case.opening_kg,
            "circular": marks.rival or case.circular,
            "roll": (*roll, *marks.cancelled_households),
            "log": (*log, *marks.cancelled_claims.values()),  # Last, so that the other entries keep their numbers.
        }
    )
