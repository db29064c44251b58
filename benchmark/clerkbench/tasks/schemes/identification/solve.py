"""Which schemes the rules grant."""

from collections.abc import Mapping

from clerkbench.core.task import Trap
from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.facts import Facts
from clerkbench.tasks.schemes.identification.case import Eligibility
from clerkbench.tasks.schemes.rulebook import Scheme, granted


def decide(file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> Eligibility:
    return Eligibility(scheme_ids=tuple(one.id for one in granted(schemes, facts)), traps=tuple(sorted(traps)))
