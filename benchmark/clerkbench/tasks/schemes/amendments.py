"""Drawing a circular: which figures of the rulebook it replaces, and from when."""

from collections.abc import Mapping, Sequence
from datetime import date
from random import Random

from clerkbench.tasks.circulars import circular_dates
from clerkbench.tasks.schemes.case import SchemeCircular
from clerkbench.tasks.schemes.rulebook import Amendment, Scheme, rulebook


def draw_applies(rng: Random) -> bool:
    """One circular in five takes effect only after the application."""
    return rng.randrange(5) > 0


def amend_rules(relevant: Sequence[Scheme], rng: Random) -> list[Amendment]:
    return _one_each({scheme.id: scheme.rule_amendments for scheme in _candidates(relevant, rng)}, rng)


def amend_benefits(relevant: Sequence[Scheme], rng: Random) -> list[Amendment]:
    return _one_each({scheme.id: scheme.value_amendments for scheme in _candidates(relevant, rng)}, rng)


def _candidates(relevant: Sequence[Scheme], rng: Random) -> list[Scheme]:
    """Up to two schemes that matter to this citizen, then others as cover. Each is as it stands, unamended."""
    standing = rulebook().schemes
    first = [standing[scheme.id] for scheme in rng.sample(relevant, min(2, len(relevant)))]
    return first + rng.sample(list(standing.values()), 12)


def _one_each(by_scheme: Mapping[str, Sequence[Amendment]], rng: Random) -> list[Amendment]:
    """One figure in each of the first three schemes that have any."""
    return [rng.choice(amendments) for amendments in by_scheme.values() if amendments][:3]


def draw_scheme_circular(amendments: Sequence[Amendment], applies: bool, applied: date, rng: Random) -> SchemeCircular:
    gap_days = rng.choice((0, rng.randrange(1, 90)))
    number = rng.randrange(11, 990)
    issued, effective = circular_dates(applied, applies, gap_days=gap_days, notice_days=rng.randrange(3, 30))
    return SchemeCircular(number=number, issued=issued, effective=effective, amendments=tuple(sorted(amendments)))
