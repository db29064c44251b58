"""A citizen's file, and what it establishes once its papers are weighed against each other."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from clerkbench.core.task import Record, Trap, UnsolvableError
from clerkbench.tasks.schemes.facts import Facts, defaults, known_facts, plain
from clerkbench.tasks.schemes.rulebook import Amendment

ACRES_PER_HECTARE = Decimal("2.5")
STATEMENT = "statement"  # The profile or interview note, which opens every file.
_WEIGHTS = {STATEMENT: 0, "ration_card": 1}  # Every other kind of paper outranks these.


class Entry(NamedTuple):
    fact: str
    value: bool | int | str  # Dates and areas are text.
    unit: Literal["", "monthly", "hectares"] = ""
    wording: int = 0  # Picks among ways to say the same.


class Paper(Record):
    kind: str
    holder: str
    issued: date
    entries: tuple[Entry, ...]
    cancelled: bool = False


class Relative(Record):
    name: str
    relation: Literal["husband", "wife", "father", "mother", "son", "daughter", "brother", "sister"]
    age: int
    resident: bool
    entries: tuple[Entry, ...] = ()


class Circular(Record):
    number: int
    issued: date
    effective: date
    amendments: tuple[Amendment, ...]


class CitizenFile(Record):
    difficulty: str = Field(pattern="^(easy|medium|hard)$")
    citizen_id: str
    name: str
    applied: date
    papers: tuple[Paper, ...]
    relatives: tuple[Relative, ...]
    holdings: tuple[str, ...]
    circular: Circular | None = None
    target: str | None = None  # The scheme whose form is to be filled.
    language: str = "en"
    layouts: dict[str, str]
    remark: int = 0

    @model_validator(mode="after")
    def _opens_with_the_statement(self) -> Self:
        if [(first.kind, first.holder, first.cancelled) for first in self.papers[:1]] != [
            (STATEMENT, self.name, False)
        ]:
            raise ValueError("A file opens with the applicant's own statement.")
        return self

    @property
    def amendments(self) -> tuple[Amendment, ...]:
        """Those in force for this application."""
        return self.circular.amendments if self.circular and self.circular.effective <= self.applied else ()


def value_of(entry: Entry) -> Any:
    """In the fact's own type and unit."""
    fact = known_facts().get(entry.fact)
    try:
        if fact is None:
            raise ValueError
        if fact.type == "date":
            return date.fromisoformat(str(entry.value))
        if fact.type == "acres":
            return plain(Decimal(entry.value) * (ACRES_PER_HECTARE if entry.unit == "hectares" else 1))
    except (ValueError, ArithmeticError):
        raise UnsolvableError(f"{entry.value!r} is no value of a fact called {entry.fact}.") from None
    return entry.value * 12 if entry.unit == "monthly" else entry.value


def age_on(day: date, born: date) -> int:
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def established(file: CitizenFile) -> Facts:
    own = [paper for paper in file.papers if paper.holder == file.name and not paper.cancelled]
    weakest_first = sorted(own, key=lambda paper: (_WEIGHTS.get(paper.kind, 2), paper.issued))
    return with_household(_read(file, weakest_first), file.relatives)


def at_first_sight(file: CitizenFile) -> Facts:
    """Each fact as the first paper to mention it has it, whoever's that is, and no thought of relatives."""
    return with_household(_read(file, reversed(file.papers)), ())


def _read(file: CitizenFile, papers: Iterable[Paper]) -> Facts:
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


def paper_traps(file: CitizenFile, facts: Facts) -> set[Trap]:
    """The statements that must be converted or set aside."""
    traps = set()
    for paper in file.papers:
        if paper.holder != file.name:
            traps.add(Trap("relatives_paper", paper.kind))
            continue
        overruled = "cancelled_paper" if paper.cancelled else "outranked" if paper.kind in _WEIGHTS else "older_paper"
        for entry in paper.entries:
            if entry.unit:
                traps.add(Trap(entry.unit, entry.fact))
            if len(file.papers) > 1 and value_of(entry) != facts[entry.fact]:
                traps.add(Trap(overruled, entry.fact))
    return traps
