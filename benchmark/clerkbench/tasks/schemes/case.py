"""A citizen's file: the case of every scheme task."""

from datetime import date
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from clerkbench.core.task import Record
from clerkbench.tasks.circulars import in_force
from clerkbench.tasks.schemes.rulebook import Amendment

STATEMENT = "statement"  # The profile or interview note, which opens every file.


class StatedFact(NamedTuple):
    """One fact, as a paper states it."""

    fact: str
    value: bool | int | str  # Dates and areas are text.
    unit: Literal["", "monthly", "hectares"] = ""
    wording: int = 0  # Picks among ways to say the same.


class CitizenPaper(Record):
    kind: str
    holder: str
    issued: date
    entries: tuple[StatedFact, ...]
    cancelled: bool = False


class Relative(Record):
    name: str
    relation: Literal["husband", "wife", "father", "mother", "son", "daughter", "brother", "sister"]
    age: int
    resident: bool
    entries: tuple[StatedFact, ...] = ()


class SchemeCircular(Record):
    number: int
    issued: date
    effective: date
    amendments: tuple[Amendment, ...]


class CitizenFile(Record):
    difficulty: str = Field(pattern="^(easy|medium|hard)$")
    citizen_id: str
    name: str
    applied: date
    papers: tuple[CitizenPaper, ...]
    relatives: tuple[Relative, ...]
    holdings: tuple[str, ...]
    circular: SchemeCircular | None = None
    target: str | None = None  # The scheme whose form is to be filled.
    language: str = "en"
    layouts: dict[str, str]
    remark: int = 0

    @model_validator(mode="after")
    def _opens_with_the_statement(self) -> Self:
        first = self.papers[0] if self.papers else None
        if first is None or first.kind != STATEMENT or first.holder != self.name or first.cancelled:
            raise ValueError("A file opens with the applicant's own statement.")
        return self

    @property
    def amendments(self) -> tuple[Amendment, ...]:
        """Those in force for this application."""
        return self.circular.amendments if in_force(self.circular, self.applied) else ()
