"""What a citizen's file establishes, once its papers are weighed against each other."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any

from clerkbench.core.task import UnsolvableError
from clerkbench.tasks.schemes.case import STATEMENT, CitizenFile, CitizenPaper, Relative, StatedFact
from clerkbench.tasks.schemes.facts import Facts, defaults, known_facts, trim_zeros

ACRES_PER_HECTARE = Decimal("2.5")
WEAK_PAPERS = (STATEMENT, "ration_card")  # The weakest first. Every other kind of paper outranks these.


def value_of(entry: StatedFact) -> Any:
    """In the fact's own type and unit."""
    fact = known_facts().get(entry.fact)
    try:
        if fact is None:
            raise ValueError
        if fact.type == "date":
            return date.fromisoformat(str(entry.value))
        if fact.type == "acres":
            return trim_zeros(Decimal(entry.value) * (ACRES_PER_HECTARE if entry.unit == "hectares" else 1))
    except (ValueError, ArithmeticError):
        raise UnsolvableError(f"{entry.value!r} is no value of a fact called {entry.fact}.") from None
    return entry.value * 12 if entry.unit == "monthly" else entry.value


def age_on(day: date, born: date) -> int:
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def established(file: CitizenFile) -> Facts:
    """Each fact as the strongest of the applicant's own papers has it."""
    own = [paper for paper in file.papers if paper.holder == file.name and not paper.cancelled]
    weakest_first = sorted(own, key=lambda paper: (_authority(paper), paper.issued))
    return with_household(_read(file, weakest_first), file.relatives)


def at_first_sight(file: CitizenFile) -> Facts:
    """Each fact as the first paper to mention it has it, whoever's that is, and no thought of relatives."""
    return with_household(_read(file, reversed(file.papers)), ())


def _authority(paper: CitizenPaper) -> int:
    return WEAK_PAPERS.index(paper.kind) if paper.kind in WEAK_PAPERS else len(WEAK_PAPERS)


def _read(file: CitizenFile, papers: Iterable[CitizenPaper]) -> Facts:
    """Each paper overrules those before it."""
    facts = defaults() | {entry.fact: value_of(entry) for paper in papers for entry in paper.entries}
    if facts["date_of_birth"] is None:
        raise UnsolvableError("No paper gives the applicant's date of birth.")
    age = age_on(file.applied, facts["date_of_birth"])
    return facts | {"application_date": file.applied, "age": age, "holdings": file.holdings}


def with_household(facts: Facts, relatives: Iterable[Relative]) -> Facts:
    people = [(one, defaults() | {entry.fact: value_of(entry) for entry in one.entries}) for one in relatives]
    return facts | {
        "spouse": [theirs for relative, theirs in people if relative.relation in ("husband", "wife")],
        "residents": [theirs for relative, theirs in people if relative.resident],
    }
