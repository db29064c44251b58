"""A citizen who meets some constraints, with a name, particulars and relatives."""

from collections.abc import Mapping
from datetime import date, timedelta
from random import Random
from typing import Any, NamedTuple

from clerkbench.tasks import india
from clerkbench.tasks.schemes.case import Relative, StatedFact
from clerkbench.tasks.schemes.citizens.sampling import HELD, Constraints, draw_facts
from clerkbench.tasks.schemes.evidence import age_on, with_household
from clerkbench.tasks.schemes.facts import KIN, Facts, defaults
from clerkbench.tasks.schemes.rulebook import Scheme

_STATES = {state.name: state for state in india.STATES}
_MALE = ("husband", "father", "son", "brother")
_YEARS_OLDER = {
    "husband": (3, 6), "wife": (-3, -1), "father": (24, 29), "mother": (21, 24),
    "son": (-23, -21), "daughter": (-27, -24), "brother": (2, 5), "sister": (-4, -2),
}  # fmt: skip
_UNKNOWN_ONE_IN = {"mobile_number": 4, "ration_card_number": 3, "survey_number": 4, "roll_number": 4, "nominee_name": 3}


class Citizen(NamedTuple):
    name: str
    facts: Facts
    relatives: tuple[Relative, ...]


def draw_citizen(allowed: Constraints, schemes: Mapping[str, Scheme], rng: Random) -> Citizen:
    facts = defaults() | draw_facts(allowed, rng)
    state, religion = _STATES[facts["state"]], facts["religion"]
    surname = india.draw_surname(rng, state, religion)
    names: list[str] = []

    def fresh_name(gender: str) -> str:
        while (name := f"{india.draw_given_name(rng, state, gender, religion)} {surname}") in names:
            pass
        names.append(name)
        return name

    name = fresh_name(facts["gender"])
    relatives = tuple(
        Relative(
            name=fresh_name("male" if relation in _MALE else "female"),
            relation=relation,
            **_draw_relative(facts, relation, in_the_rules, rng),
        )
        for relation, in_the_rules in _relations(facts, rng).items()
    )
    facts = with_household(facts | _draw_particulars(facts, relatives[0].name, rng), relatives)
    facts["holdings"] = _draw_holdings(facts, allowed, schemes, rng)
    return Citizen(name, facts, relatives)


def _draw_holdings(facts: Facts, allowed: Constraints, schemes: Mapping[str, Scheme], rng: Random) -> tuple[str, ...]:
    """The schemes that the constraints require, and by their uptake, those on which the constraints are silent."""
    required = tuple(scheme_id for scheme_id in schemes if allowed.get(scheme_id) == HELD)
    facts = facts | {"holdings": required}
    return tuple(
        scheme.id
        for scheme in schemes.values()
        if scheme.id in required
        or (scheme.id not in allowed and scheme.grants(facts) and rng.randrange(100) < scheme.spec.uptake)
    )


def _relations(facts: Facts, rng: Random) -> dict[Any, bool]:
    """Who there is, and which of them was drawn with the citizen. The first is an adult who lives in the house."""
    age, status = facts["age"], facts["marital_status"]
    spouse = "husband" if facts["gender"] == "female" else "wife"
    if status == "married":
        nearest = spouse
    elif age < 45:
        nearest = "mother"
    else:
        nearest = "daughter" if status == "widowed" else "sister"
    relations = {nearest: False}
    if status == "unmarried" and age < 30:
        relations["father"] = False
    if status == "married" and 28 <= age < 40 and facts["newborn"] == "no_birth" and rng.randrange(2):
        relations["daughter"] = False
    if (kin := facts["kin_relation"]) != "nobody":
        relations[spouse if kin == "spouse" else kin] = True
    return relations


def _draw_relative(facts: Facts, relation: str, in_the_rules: bool, rng: Random) -> dict[str, Any]:
    age = facts["age"] + rng.randint(*_YEARS_OLDER[relation])
    entries = [
        StatedFact(name, facts[KIN + name], wording=rng.getrandbits(4))
        for name, default in (defaults().items() if in_the_rules else ())
        if facts.get(KIN + name, default) != default
    ]
    if age >= 18:
        decoy = rng.choice(("mobile_number", "mobile_number", "aadhaar_number"))
        entries.append(StatedFact(decoy, draw_number(decoy, rng)))
    return {"age": age, "resident": facts["kin_lives_with"] or not in_the_rules, "entries": tuple(entries)}


def _draw_particulars(facts: Facts, nearest: str, rng: Random) -> Facts:
    state = _STATES[facts["state"]]
    has = {
        "aadhaar_number": facts["has_aadhaar"],
        "bank_account_number": facts["has_bank_account"],
        "ifsc_code": facts["has_bank_account"] and rng.randrange(5),
        "mobile_number": facts["age"] >= 15,
        "survey_number": facts["land_ownership_acres"],
        "roll_number": facts["last_exam_percent"],
    }
    place = india.draw_place(rng, [state])
    particulars = {name: draw_number(name, rng) for name in has if has[name]} | {
        "date_of_birth": draw_birthday(facts["application_date"], facts["age"], rng),
        "district": place.district,
        "village": place.village,
        "ration_card_number": india.draw_ration_card(rng, state),
        "nominee_name": nearest,
        "guardian_name": nearest if facts["age"] < 18 else None,
    }
    return particulars | {name: None for name, odds in _UNKNOWN_ONE_IN.items() if rng.randrange(odds) == 0}


def draw_number(name: str, rng: Random) -> str:
    match name:
        case "aadhaar_number":
            return india.draw_aadhaar(rng)
        case "ifsc_code":
            return f"{rng.choice(('TEST', 'DEMO'))}0{rng.randrange(10**6):06}"  # No bank has these codes.
        case "mobile_number":
            return str(rng.randrange(6 * 10**9, 10**10))
        case "survey_number":
            return f"{rng.randrange(40, 900)}/{rng.randrange(1, 9)}"
        case "roll_number":
            return str(rng.randrange(10**6, 10**8))
    digits = rng.choice((11, 12, 14, 15))
    return f"{rng.randrange(10**digits):0{digits}}"


def draw_birthday(day: date, age: int, rng: Random) -> date:
    """Often within days of a birthday, where the years alone mislead. Never 29 February, which needs a rule."""
    while True:
        since_birthday = rng.choice((rng.randrange(4), 364 - rng.randrange(4), rng.randrange(365), rng.randrange(365)))
        birthday = day - timedelta(since_birthday)
        if (birthday.month, birthday.day) != (2, 29):
            born = birthday.replace(year=birthday.year - age)
            if age_on(day, born) == age:
                return born
