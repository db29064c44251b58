"""What each granted scheme is worth a year, and on which facts."""

from collections.abc import Mapping
from typing import Any

from clerkbench.core.task import Trap
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.facts import Facts, known_facts
from clerkbench.tasks.schemes.ranking.case import Award, Ground, Ranking
from clerkbench.tasks.schemes.rulebook import Scheme, granted


def decide(file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> Ranking:
    awards = [
        Award(scheme.id, rupees, tuple(_ground(name, facts[name]) for name in scheme.cited))
        for scheme in granted(schemes, facts)
        if (rupees := scheme.yearly_value(facts))
    ]
    return Ranking(awards=tuple(sorted(awards, key=lambda award: -award.rupees)), traps=tuple(sorted(traps)))


def _ground(name: str, value: Any) -> Ground:
    return Ground(name, known_facts()[name].kind, value if isinstance(value, int) else str(value))
