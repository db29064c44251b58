"""From a draw to a citizen's file, for any of the three tasks."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from itertools import count
from random import Random
from typing import Literal, NamedTuple

from clerkbench.core.draw import Draw
from clerkbench.core.errors import InputError
from clerkbench.core.task import Generated
from clerkbench.tasks.india import HINDI_STATES
from clerkbench.tasks.schemes.aims import Aim, any_grant, every_aim, steer, steer_between
from clerkbench.tasks.schemes.case import Circular, CitizenFile, Paper
from clerkbench.tasks.schemes.conditions import Comparison, comparisons
from clerkbench.tasks.schemes.facts import Facts, known_facts
from clerkbench.tasks.schemes.households import Citizen, draw_citizen, draw_number
from clerkbench.tasks.schemes.papers import Bundle, misstated, write_profile
from clerkbench.tasks.schemes.population import Room, wish
from clerkbench.tasks.schemes.rulebook import Amendment, Scheme, granted, rulebook
from clerkbench.tasks.schemes.traps import rule_traps

Job = Literal["identify", "rank", "fill"]

LAYOUTS = {
    "profile": ("json", "yaml", "table", "csv", "ini", "xml", "dotted", "portal"),
    "interview": ("paragraph", "bullets", "numbered", "helpline", "camp", "email", "message", "diary"),
    "paper": ("plain", "boxed", "table", "inline", "locker", "index", "attested", "scan"),
    "circular": ("order", "gazette", "table", "email", "wireless", "notice", "minutes", "corrigendum"),
    "form": ("numbered", "table", "blanks", "portal", "checklist", "schema", "boxes", "columns"),
}
_ON_THE_LIMIT = {"easy": 3, "medium": 5, "hard": 9}  # Of ten aims.
_GRANTS = {"identify": 2, "rank": 3, "fill": 0}  # Aimed at besides the first aim.
# Then an aim is given up: no boy of six has the two schemes that a ranking needs.
_TRIES_AN_AIM = {"identify": 200, "rank": 12, "fill": 5}
_IN_HINDI_BELT = Comparison("state", lambda state, belt: state in belt, [state.name for state in HINDI_STATES], "")


class _Setting(NamedTuple):
    citizen: Citizen
    amendments: list[Amendment]
    in_force: bool
    focus: Scheme  # The scheme of the first aim, which for a form is the form's.


def draw_file(draw: Draw, job: Job) -> Generated[CitizenFile]:
    rng, difficulty, named = draw.rng, draw.difficulty, draw.options.get("citizen_id")
    language = draw.language(("hi", "hi-Latn"))
    citizen, amendments, in_force, focus = (
        _aimed_setting(draw, job, language) if named is None else _named_setting(draw, job, named)
    )
    facts, schemes = citizen.facts, rulebook().in_force(difficulty, amendments if in_force else ())
    target = focus.id if job == "fill" else None
    eligible = [focus] if target else granted(schemes, facts)
    if difficulty != "easy" and job != "identify":
        standing = rulebook().schemes
        amendments += _amend([standing[scheme.id] for scheme in eligible], standing, False, rng)
    circular = _draw_circular(amendments, in_force, facts["application_date"], rng) if amendments else None

    relevant = {*_tested(difficulty), *(focus.entry.form if target else ())}
    papers: tuple[Paper, ...]
    if difficulty == "easy":
        papers, traps = (write_profile(citizen, relevant),), set()
    else:
        bundle = Bundle(citizen, relevant, rng)
        if difficulty == "hard":
            bundle.dispute(_wrong_values([focus, *eligible], facts, job, rng))
            bundle.add_relatives_paper()
        papers, traps = bundle.papers(), bundle.traps
    printed = {"profile": difficulty == "easy", "interview": difficulty != "easy", "paper": len(papers) > 1}
    printed |= {"circular": circular is not None, "form": target is not None}
    file = CitizenFile(
        difficulty=difficulty,
        citizen_id=named or f"CIT_{rng.randrange(10**5, 10**6)}",
        name=citizen.name,
        applied=facts["application_date"],
        papers=papers,
        relatives=citizen.relatives,
        holdings=tuple(scheme_id for scheme_id in facts["holdings"] if scheme_id in schemes),
        circular=circular,
        target=target,
        language=language,
        layouts={kind: draw.layout(kind, LAYOUTS[kind]) for kind in LAYOUTS if printed[kind]},
        remark=rng.randrange(60),
    )
    return Generated(file, traps | rule_traps(file, facts))


@cache
def _tested(difficulty: str) -> frozenset[str]:
    schemes = rulebook().in_force(difficulty).values()
    return frozenset(name for scheme in schemes for name in scheme.rule_names + scheme.value_names) - {
        "application_date"
    }


def _aimed_setting(draw: Draw, job: Job, language: str) -> _Setting:
    """A citizen for whom one comparison decides one scheme, and who is granted a few others."""
    rng, standing = draw.rng, rulebook().in_force(draw.difficulty)
    grants = (
        1 if (job, draw.difficulty) == ("identify", "easy") else _GRANTS[job]
    )  # Among 18, a long list guesses well.
    for attempt in count():
        if attempt % _TRIES_AN_AIM[job] == 0:
            aim = _choose_aim(draw, job, by_key=attempt == 0)
        amendments, in_force = _draw_rule_amendments(draw, job, standing[aim.scheme])
        schemes = rulebook().in_force(draw.difficulty, amendments if in_force else ())
        start: Room = {}
        if language != "en":
            wish(start, _IN_HINDI_BELT, True, rng)
        limit_odds = _ON_THE_LIMIT[draw.difficulty]
        if (room := steer(start, aim, schemes, rng.randrange(10) < limit_odds, rng)) is None:
            continue
        if amendments:
            room, amendments = _add_telling_amendment(room, amendments, rng)
            schemes = rulebook().in_force(draw.difficulty, amendments if in_force else ())
        citizen = draw_citizen(_add_grants(room, schemes, grants, limit_odds, rng), schemes, rng)
        # Answers of one scheme are kept rare, or the commonest would be a good guess.
        if _suffices(schemes, citizen.facts, "rank" if job == "identify" and attempt < 10 else job):
            break
    return _Setting(citizen, amendments, in_force, schemes[aim.scheme])


def _named_setting(draw: Draw, job: Job, citizen_id: str) -> _Setting:
    """The citizen depends on the id alone, and has enough schemes for any task at any tier."""
    if not re.fullmatch(r"[A-Za-z0-9_.-]{1,40}", citizen_id):
        raise InputError("A citizen_id is 1 to 40 letters, digits, dots, hyphens and underscores, such as CIT_001.")
    rng, book = draw.stream("citizen", citizen_id), rulebook()
    while True:
        citizen = draw_citizen(_add_grants({}, book.schemes, 2, _ON_THE_LIMIT["medium"], rng), book.schemes, rng)
        if _suffices(book.in_force("easy"), citizen.facts, "rank"):
            break
    while True:
        focus = draw.rng.choice(granted(book.in_force(draw.difficulty), citizen.facts))
        amendments, in_force = _draw_rule_amendments(draw, job, focus)
        if _suffices(book.in_force(draw.difficulty, amendments), citizen.facts, job):
            return _Setting(citizen, amendments, in_force, focus)


def _choose_aim(draw: Draw, job: Job, by_key: bool) -> Aim:
    """Numbered keys walk through the aims, ranking from the far end, so that a release leaves none out."""
    if job == "fill":
        return any_grant(list(rulebook().in_force(draw.difficulty).values()), draw.rng)
    aims = every_aim(draw.difficulty)
    if not (by_key and re.fullmatch(r"[0-9]{1,18}", draw.key)):
        return draw.rng.choice(aims)
    turn = int(draw.key)
    if draw.difficulty != "easy":  # Medium and hard take two aims between them, and toss for which gets which.
        turn = 2 * turn + (draw.stream("aim", job, draw.key).randrange(2) ^ (draw.difficulty == "hard"))
    return aims[(-1 - turn if job == "rank" else turn) % len(aims)]


def _add_telling_amendment(room: Room, amendments: list[Amendment], rng: Random) -> tuple[Room, list[Amendment]]:
    """Trade the last amendment, which is mere cover, for one that changes this citizen's answer."""
    taken = [amendment.scheme for amendment in amendments]
    others = [scheme for scheme in rulebook().schemes.values() if scheme.rule_amendments and scheme.id not in taken]
    for scheme in rng.sample(others, min(8, len(others))):
        amendment = rng.choice(scheme.rule_amendments)
        if (narrower := steer_between(room, amendment, rng)) is not None:
            return narrower, [*amendments[:-1], amendment]
    return room, amendments


def _add_grants(room: Room, schemes: Mapping[str, Scheme], wanted: int, limit_odds: int, rng: Random) -> Room:
    """Schemes that most people hold already are seldom tried, which keeps any fixed list from doing well."""
    choices = [scheme for scheme in schemes.values() if scheme.entry.uptake <= rng.randrange(100)] or [
        *schemes.values()
    ]
    for _ in range(4 * wanted):
        narrower = steer(room, any_grant(choices, rng), schemes, rng.randrange(10) < limit_odds, rng)
        if narrower is not None:
            room, wanted = narrower, wanted - 1
        if wanted == 0:
            break
    return room


def _suffices(schemes: Mapping[str, Scheme], facts: Facts, job: Job) -> bool:
    if job == "rank":
        return sum(scheme.yearly_value(facts) > 0 for scheme in granted(schemes, facts)) >= 2
    return any(scheme.grants(facts) for scheme in schemes.values())


def _draw_rule_amendments(draw: Draw, job: Job, focus: Scheme) -> tuple[list[Amendment], bool]:
    rng = draw.rng
    if draw.difficulty == "easy":
        return [], False
    if job == "fill":  # Its prompt prints no conditions.
        return [], rng.randrange(5) > 0
    return _amend([focus], rulebook().schemes, True, rng), rng.randrange(5) > 0


def _amend(telling: Sequence[Scheme], schemes: Mapping[str, Scheme], in_rules: bool, rng: Random) -> list[Amendment]:
    """Change one figure in each of three schemes: up to two that matter to this citizen, and others as cover."""
    candidates = [*rng.sample(telling, min(2, len(telling))), *rng.sample(list(schemes.values()), 12)]
    offers = {scheme.id: scheme.rule_amendments if in_rules else scheme.value_amendments for scheme in candidates}
    return [rng.choice(offer) for offer in offers.values() if offer][:3]


def _draw_circular(amendments: Sequence[Amendment], in_force: bool, applied: date, rng: Random) -> Circular:
    wait = timedelta(rng.choice((0, rng.randrange(1, 90))))
    effective = applied - wait if in_force else applied + wait + timedelta(1)
    return Circular(
        number=rng.randrange(11, 990),
        issued=min(effective, applied) - timedelta(rng.randrange(3, 30)),
        effective=effective,
        amendments=tuple(sorted(amendments)),
    )


def _wrong_values(schemes: Sequence[Scheme], facts: Facts, job: Job, rng: Random) -> Facts:
    """Misstatements that would change the answer if believed."""
    disputable = {name for name, fact in known_facts().items() if fact.disputed} | {"age"}
    tests = [test for scheme in schemes for test in comparisons(scheme.rule) if test.fact in disputable]
    wrong = misstated(tests, facts, 3, rng)
    if job == "fill":
        if rng.randrange(2):
            wrong.setdefault("date_of_birth", facts["date_of_birth"] - timedelta(rng.randrange(1, 300)))
        for name in ("bank_account_number", "ifsc_code", "mobile_number"):
            if facts[name] and rng.randrange(3) and (other := draw_number(name, rng)) != facts[name]:
                wrong[name] = other
    return wrong
