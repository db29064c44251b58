"""From the case to each reply, each rule as it bears on this citizen, and the decisions once all is asked."""

from collections.abc import Iterator, Mapping

from clerkbench.core.task import Trap, UnsolvableError
from clerkbench.tasks.schemes.case import CitizenFile, StatedFact
from clerkbench.tasks.schemes.conditions import AllOf, Condition, FactComparison, Not, Someone
from clerkbench.tasks.schemes.evidence import established, value_of
from clerkbench.tasks.schemes.facts import Facts, defaults
from clerkbench.tasks.schemes.interview.case import (
    APPLICANT,
    ON_FILE,
    Check,
    Clause,
    Decisions,
    Inference,
    Interview,
    ShownPaper,
    question,
)
from clerkbench.tasks.schemes.interview.inquiry import Inquiry
from clerkbench.tasks.schemes.interview.scope import scope_of
from clerkbench.tasks.schemes.interview.speech import cannot_say, spoken
from clerkbench.tasks.schemes.rulebook import Scheme, rulebook
from clerkbench.tasks.schemes.traps import paper_traps, rule_traps
from clerkbench.tasks.schemes.view import paper_view


def solve(case: Interview) -> Decisions:
    file = case.file
    facts, schemes = established(file), rulebook().in_force(file.difficulty, file.amendments)
    household = _Household(file, facts)
    rules = {scheme: household.rule(schemes[scheme]) for scheme in case.schemes}
    inferences, replies = tuple(household.inferences()), _replies(case, facts)
    inquiry = Inquiry(rules, inferences)
    inquiry.learn(asked for asked in replies if asked not in case.nobody_knows)
    if inquiry.known.intersection(case.nobody_knows):
        raise UnsolvableError("A fact that nobody knows follows from one that is known.")
    traps = paper_traps(file, facts) | scheme_traps(case, facts)
    traps |= {Trap("on_a_paper", paper.kind) for paper in file.papers[1:]}
    traps |= {Trap("nobody_knows", asked) for asked in case.nobody_knows}
    return Decisions(
        scheme_ids=tuple(scheme for scheme in rules if inquiry.verdict(scheme)),
        undecided=tuple(scheme for scheme in rules if inquiry.verdict(scheme) is None),
        rules=rules,
        inferences=inferences,
        replies=replies,
        papers=_papers(file),
        nobody_knows=case.nobody_knows,
        traps=tuple(sorted(traps)),
    )


def scheme_traps(case: Interview, facts: Facts) -> set[Trap]:
    """The rules' traps, but none in a scheme that tests a fact which the clerk cannot learn."""
    unknown = {asked.partition(".")[2] for asked in case.nobody_knows}
    schemes = [scheme for scheme in case.schemes if unknown.isdisjoint(rulebook().schemes[scheme].rule_names)]
    return {trap for trap in rule_traps(case.file, facts) if trap.where in schemes}


class _Household:
    """Spells the rules out for these people."""

    def __init__(self, file: CitizenFile, facts: Facts) -> None:
        self.scope = scope_of(file.difficulty)
        self.people: dict[str, Facts] = {APPLICANT: facts}
        for one in file.relatives:
            self.people[one.relation] = defaults() | {e.fact: value_of(e) for e in one.entries} | {"age": one.age}
        self.members: Mapping[str, list[str]] = {
            "family": [APPLICANT, *(one.relation for one in file.relatives if one.relation in ("husband", "wife"))],
            "household": [APPLICANT, *(one.relation for one in file.relatives if one.resident)],
        }

    def rule(self, scheme: Scheme) -> Clause:
        unheld = Check(ON_FILE, scheme.id not in self.people[APPLICANT]["holdings"])
        return _joined(True, [unheld, self._spelt_out(scheme.rule, APPLICANT, True)])

    def _spelt_out(self, condition: Condition, person: str, wanted: bool) -> Check | Clause:
        """Passes if the condition comes out as `wanted`. Each "not" is pushed down to the checks."""
        if isinstance(condition, FactComparison):
            on_file = condition.fact in ("holdings", "application_date")
            asked = ON_FILE if on_file else question(person, condition.fact)
            return Check(asked, condition.holds(self.people[person]) == wanted)
        if isinstance(condition, Not):
            return self._spelt_out(condition.part, person, not wanted)
        if isinstance(condition, Someone):
            members = self.members[condition.scope]
            return _joined(not wanted, [self._spelt_out(condition.part, member, wanted) for member in members])
        parts = [self._spelt_out(part, person, wanted) for part in condition.parts]
        return _joined(isinstance(condition, AllOf) == wanted, parts)

    def inferences(self) -> Iterator[Inference]:
        for person, facts in self.people.items():
            askable = self.scope.facts if person == APPLICANT else self.scope.relatives_facts
            for premise, when, following in self.scope.follows:
                given, holds = [name for name in following if name in askable], when.holds(facts)
                if holds and any(facts[name] != defaults()[name] for name in given):
                    raise UnsolvableError(f"The {person} belies what follows from `{when.text}`.")
                gives = tuple(question(person, name) for name in given)
                if gives and premise in askable:
                    yield Inference(question(person, premise), holds, gives)
                elif gives and holds and premise == "age":
                    yield Inference(ON_FILE, holds, gives)


def _joined(needs_all: bool, parts: list[Check | Clause]) -> Clause:
    """A part of the same kind is merged in, which keeps the stored rules small."""
    checks = [part for part in parts if isinstance(part, Check)]
    clauses: list[Clause] = []
    for part in parts:
        if isinstance(part, Clause) and part.needs_all == needs_all:
            checks += part.checks
            clauses += part.clauses
        elif isinstance(part, Clause):
            clauses.append(part)
    return Clause(needs_all=needs_all, checks=tuple(dict.fromkeys(checks)), clauses=tuple(clauses))


def _replies(case: Interview, facts: Facts) -> dict[str, bool | int | str]:
    file = case.file
    stated = {APPLICANT: file.papers[0].entries} | {one.relation: one.entries for one in file.relatives}
    entries = {question(person, _as_asked(entry)): entry for person, theirs in stated.items() for entry in theirs}
    if file.difficulty == "easy":
        return {asked: entry.value for asked, entry in entries.items()} | {question(APPLICANT, "age"): facts["age"]}
    voice = file.layouts["voice"]
    replies: dict[str, bool | int | str] = {q: spoken(entry, voice, file.language) for q, entry in entries.items()}
    replies |= {paper.question: cannot_say(voice, kind) for kind, paper in _papers(file).items()}
    return replies | dict.fromkeys(case.nobody_knows, cannot_say(voice, None))


def _as_asked(entry: StatedFact) -> str:
    return "age" if entry.fact == "date_of_birth" else entry.fact


def _papers(file: CitizenFile) -> dict[str, ShownPaper]:
    shown = {}
    for paper in file.papers[1:]:
        printed = paper_view(paper)
        lines = {"Name": printed["holder"], "Issued": printed["issued"], **dict(printed["rows"])}
        shown[paper.kind] = ShownPaper(question(APPLICANT, paper.entries[0].fact), lines)
    return shown
