"""The points of the rules on which a file's answer turns."""

from clerkbench.core.task import Trap
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.rulebook import Scheme, rulebook


def rule_traps(file: CitizenFile, facts: Facts) -> set[Trap]:
    traps = _circular_traps(file, facts)
    if file.target:
        return traps
    alone = facts | {"spouse": (), "residents": ()}
    for scheme in rulebook().in_force(file.difficulty, file.amendments).values():
        if scheme.id in file.holdings:
            traps.add(Trap("already_held", scheme.id))
            continue
        if scheme.bars and scheme.rule.holds(alone) and not scheme.rule.holds(facts):
            traps.add(Trap("relative_bars", scheme.id))
        if scheme.dates and (failures := scheme.failures(facts)) and failures[0] in scheme.dates:
            traps.add(Trap("not_open", scheme.id))
        for test in scheme.limits:
            if facts[test.fact] == test.operand != 0 and len(scheme.failures(facts)) <= 1:
                traps.add(Trap("on_the_limit", scheme.id))
    return traps


def _circular_traps(file: CitizenFile, facts: Facts) -> set[Trap]:
    if file.circular is None:
        return set()
    before, after = rulebook().in_force(file.difficulty), rulebook().in_force(file.difficulty, file.circular.amendments)
    return {
        Trap("circular" if file.amendments else "circular_not_in_force", scheme_id)
        for scheme_id in ([file.target] if file.target else before)
        if before[scheme_id] is not after[scheme_id]
        and _award(before[scheme_id], facts) != _award(after[scheme_id], facts)
    }


def _award(scheme: Scheme, facts: Facts) -> int | None:
    return scheme.yearly_value(facts) if scheme.grants(facts) else None
