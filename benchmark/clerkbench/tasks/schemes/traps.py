"""The traps in a file: statements that must be converted or set aside, and points of the rules on which it turns."""

from clerkbench.core.task import Trap
from clerkbench.tasks.circulars import circular_trap, in_force
from clerkbench.tasks.schemes.case import CitizenFile, CitizenPaper
from clerkbench.tasks.schemes.evidence import WEAK_PAPERS, value_of
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.rulebook import Scheme, rulebook


def paper_traps(file: CitizenFile, facts: Facts) -> set[Trap]:
    traps = set()
    for paper in file.papers:
        if paper.holder != file.name:
            traps.add(Trap("relatives_paper", paper.kind))
            continue
        for entry in paper.entries:
            if entry.unit:
                traps.add(Trap(entry.unit, entry.fact))
            if len(file.papers) > 1 and value_of(entry) != facts[entry.fact]:
                traps.add(Trap(_why_overruled(paper), entry.fact))
    return traps


def _why_overruled(paper: CitizenPaper) -> str:
    if paper.cancelled:
        return "cancelled_paper"
    return "outranked" if paper.kind in WEAK_PAPERS else "older_paper"


def rule_traps(file: CitizenFile, facts: Facts) -> set[Trap]:
    """These arise by chance as well as by steering, so even the generator finds them by looking."""
    traps = _circular_traps(file, facts)
    if file.target:  # A form's prompt prints no conditions.
        return traps
    for scheme in rulebook().in_force(file.difficulty, file.amendments).values():
        if scheme.id in file.holdings:
            traps.add(Trap("already_held", scheme.id))
            continue
        if _barred_by_a_relative(scheme, facts):
            traps.add(Trap("relative_bars", scheme.id))
        if _refused_only_for_its_dates(scheme, facts):
            traps.add(Trap("not_open", scheme.id))
        if _on_the_limit(scheme, facts):
            traps.add(Trap("on_the_limit", scheme.id))
    return traps


def _barred_by_a_relative(scheme: Scheme, facts: Facts) -> bool:
    if not scheme.bars or scheme.rule.holds(facts):
        return False
    return scheme.rule.holds(facts | {"spouse": (), "residents": ()})


def _refused_only_for_its_dates(scheme: Scheme, facts: Facts) -> bool:
    if all(date_test.holds(facts) for date_test in scheme.dates):
        return False
    return all(failure in scheme.dates for failure in scheme.failures(facts))


def _on_the_limit(scheme: Scheme, facts: Facts) -> bool:
    """A value equals a limit other than 0, in a scheme that is granted or nearly so."""
    equals_a_limit = any(test.operand != 0 and facts[test.fact] == test.operand for test in scheme.limits)
    return equals_a_limit and len(scheme.failures(facts)) <= 1


def _circular_traps(file: CitizenFile, facts: Facts) -> set[Trap]:
    if file.circular is None:
        return set()
    before = rulebook().in_force(file.difficulty)
    after = rulebook().in_force(file.difficulty, file.circular.amendments)
    asked_about = [file.target] if file.target else before
    return {
        circular_trap(in_force(file.circular, file.applied), amendment.scheme)
        for amendment in file.circular.amendments
        if amendment.scheme in asked_about
        and _award(before[amendment.scheme], facts) != _award(after[amendment.scheme], facts)
    }


def _award(scheme: Scheme, facts: Facts) -> int | None:
    return scheme.yearly_value(facts) if scheme.grants(facts) else None
