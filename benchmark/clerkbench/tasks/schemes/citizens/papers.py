"""Writing a citizen's facts into papers: one profile, one interview note, or a bundle that disagrees."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from random import Random
from typing import Any

from clerkbench.core.task import Trap
from clerkbench.tasks.schemes.case import STATEMENT, CitizenPaper, StatedFact
from clerkbench.tasks.schemes.citizens.households import Citizen, draw_birthday, draw_number
from clerkbench.tasks.schemes.citizens.sampling import could_vary
from clerkbench.tasks.schemes.conditions import FactComparison
from clerkbench.tasks.schemes.evidence import ACRES_PER_HECTARE
from clerkbench.tasks.schemes.facts import Facts, known_facts, trim_zeros

ALWAYS_ON_FILE = (
    "date_of_birth", "gender", "state", "district", "village", "area_type", "occupation", "caste", "annual_income_inr",
    "annual_family_income_inr", "land_ownership_acres", "house_type", "has_lpg", "has_bank_account", "has_aadhaar",
    "is_govt_employee", "is_income_taxpayer", "aadhaar_number", "bank_account_number", "ifsc_code", "mobile_number",
)  # fmt: skip
_OPENINGS = ("gender", "occupation", "annual_family_income_inr", "house_type", "date_of_birth", "date_of_birth")
_REISSUED = ("income_certificate", "land_record", "passbook", "bank_letter", "verification_report")


def write_profile(citizen: Citizen, relevant: Collection[str]) -> CitizenPaper:
    facts = citizen.facts
    others = [name for name, fact in known_facts().items() if name in relevant and facts[name] != fact.fallback]
    names = [name for name in dict.fromkeys((*ALWAYS_ON_FILE, *others)) if facts[name] is not None and name != "age"]
    entries = tuple(plainly(name, facts[name]) for name in names)
    return CitizenPaper(kind=STATEMENT, holder=citizen.name, issued=facts["application_date"], entries=entries)


def misstated(tests: Sequence[FactComparison], facts: Facts, most: int, rng: Random) -> Facts:
    """For some of the tests, a believable value that would turn it the other way."""
    wrong: Facts = {}
    for test in rng.sample(tests, len(tests)):
        if len(wrong) < most and (others := _believable(test, facts)):
            if test.fact == "age":
                wrong["date_of_birth"] = draw_birthday(facts["application_date"], rng.choice(others), rng)
            else:
                wrong[test.fact] = rng.choice(others)
    return wrong


def _believable(test: FactComparison, facts: Facts) -> list[Any]:
    fact, truth, outcome = known_facts()[test.fact], facts[test.fact], test.holds(facts)
    if truth == fact.fallback and not (fact.denies and could_vary(test.fact, facts)):
        return []
    others = [value for value in fact.values if test.compare(value, test.operand) != outcome]
    if test.fact == "age":
        youngest = 1 if facts["marital_status"] == "unmarried" else min(truth, 21)
        return [age for age in others if abs(age - truth) <= 3 and age >= youngest]
    if fact.kind == "amount":
        others = [value for value in others if 0 in (value, truth) or max(value, truth) <= 2 * min(value, truth)]
        others = sorted(others, key=lambda value: abs(value - truth))[:4]
    return [value for value in others if value != fact.fallback or fact.denies]


class Bundle:
    """An interview note and the papers filed with it."""

    def __init__(self, citizen: Citizen, relevant: Collection[str], rng: Random) -> None:
        self.citizen, self.facts, self.rng = citizen, citizen.facts, rng
        self.traps: set[Trap] = set()
        self.known = {
            name: self.facts[name]
            for name, fact in known_facts().items()
            if fact.says and self.facts[name] is not None and (name in relevant or name in ALWAYS_ON_FILE)
        }
        self.told = {name: value for name, value in self.known.items() if self._worth_telling(name)}
        self.filed: list[CitizenPaper] = []

    def _worth_telling(self, name: str) -> bool:
        fact = known_facts()[name]
        if self.facts[name] != fact.fallback:
            return True
        return bool(fact.denies) and could_vary(name, self.facts) and self.rng.randrange(3) == 0

    def dispute(self, wrong: Facts) -> None:
        """File the paper that settles each of these facts, and put the wrong value where it does not count."""
        by_paper: dict[str, Facts] = {}
        for name, value in wrong.items():
            by_paper.setdefault(known_facts()[name].paper or "", {})[name] = value
        for kind in self.rng.sample(("aadhaar_card", "passbook", "income_certificate", "land_record"), 2):
            by_paper.setdefault(kind, {})
        for kind, errors in by_paper.items():
            if kind != "aadhaar_card" or self.facts["has_aadhaar"]:
                self._file_authority(kind, errors)

    def _file_authority(self, kind: str, errors: Facts) -> None:
        """File the right paper of this kind. Its errors go in the note, the ration card or a stale copy."""
        right = {name: self.facts[name] for name in (*self.told, *errors) if known_facts()[name].paper == kind}
        if not (errors or any(right.values())):
            return
        issued = self._days_ago(60, 200)
        self._file(kind, issued, right)
        for name in right:
            if name != "gender" and self.rng.randrange(2):
                self.told.pop(name, None)
        trap = self.rng.choice(("outranked", "older_paper", "cancelled_paper") if kind in _REISSUED else ("outranked",))
        self.traps |= {Trap(trap, name) for name in errors}
        if trap == "outranked" and "date_of_birth" in errors and self.rng.randrange(2):
            card = {name: self.told[name] for name in ("ration_card_number",) if name in self.told}
            self._file("ration_card", self._days_ago(10, 300), card | errors)
        elif trap != "outranked" and errors:
            stale = self._days_ago(5, 50) if trap == "cancelled_paper" else self._days_ago(230, 360)
            self._file(kind, stale, right | errors, cancelled=trap == "cancelled_paper")
        self._misstate_in_note(errors, always=trap == "outranked")

    def _misstate_in_note(self, errors: Facts, always: bool) -> None:
        for name, value in errors.items():
            self.told.pop(name, None)
            if always or self.rng.randrange(2):
                self.told[name] = value
                self.traps.add(Trap("outranked", name))

    def add_relatives_paper(self) -> None:
        relative, rng = self.citizen.relatives[0], self.rng
        if rng.randrange(2):
            kind, theirs = "passbook", {name: draw_number(name, rng) for name in ("bank_account_number", "ifsc_code")}
        else:
            acres = rng.choice(known_facts()["land_ownership_acres"].values[1:24])
            kind, theirs = "land_record", {"land_ownership_acres": acres}
            theirs["survey_number"] = draw_number("survey_number", rng)
        entries = tuple(plainly(name, value) for name, value in theirs.items())
        self.filed.append(CitizenPaper(kind=kind, holder=relative.name, issued=self._days_ago(5, 300), entries=entries))
        self.traps.add(Trap("relatives_paper", kind))

    def papers(self) -> tuple[CitizenPaper, ...]:
        order = list(known_facts())
        start = order.index(self.rng.choice(_OPENINGS))
        told = {name: self.told[name] for name in order[start:] + order[:start] if name in self.told}
        self.rng.shuffle(self.filed)
        return (self._paper(STATEMENT, self.facts["application_date"], told), *self.filed)

    def _file(self, kind: str, issued: date, stated: Facts, cancelled: bool = False) -> None:
        self.filed.append(self._paper(kind, issued, stated, cancelled))

    def _paper(self, kind: str, issued: date, stated: Facts, cancelled: bool = False) -> CitizenPaper:
        entries = tuple(self._state(name, value) for name, value in stated.items())
        return CitizenPaper(kind=kind, holder=self.citizen.name, issued=issued, entries=entries, cancelled=cancelled)

    def _state(self, name: str, value: Any) -> StatedFact:
        entry = in_spoken_units(name, value, self.rng)
        if entry.unit:
            self.traps.add(Trap(entry.unit, name))
        return entry

    def _days_ago(self, least: int, most: int) -> date:
        applied: date = self.facts["application_date"]
        return applied - timedelta(self.rng.randint(least, most))


def in_spoken_units(name: str, value: Any, rng: Random) -> StatedFact:
    """Often by the month or in hectares, where the fact allows it."""
    fact, wording = known_facts()[name], rng.getrandbits(6)
    if value and fact.monthly and value % 600 == 0 and rng.randrange(3):
        return StatedFact(name, value // 12, "monthly", wording)
    if value and fact.type == "acres" and rng.randrange(2):
        return StatedFact(name, str(trim_zeros(value / ACRES_PER_HECTARE)), "hectares", wording)
    return plainly(name, value)._replace(wording=wording)


def plainly(name: str, value: Any) -> StatedFact:
    return StatedFact(name, str(value) if known_facts()[name].type in ("date", "acres") else value)
