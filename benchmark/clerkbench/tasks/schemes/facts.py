"""The facts that rules test and documents state, as facts.yaml defines them."""

import re
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Literal

import yaml
from pydantic import Field

from clerkbench.core.task import Record
from clerkbench.grading.values import ValueKind
from clerkbench.tasks.india import STATES

Facts = dict[str, Any]  # By name. A citizen's also has "spouse" and "residents" (lists of Facts) and "holdings".
Weights = dict[Any, int]  # A value, or a range written "1..9 by 2", and its weight.
Wording = str | dict[str, str]  # For every value, or by value.
FactType = Literal[
    "flag", "choice", "state", "number", "rupees", "acres", "date",
    "name", "aadhaar", "account", "ifsc", "mobile", "digits", "survey",
]  # fmt: skip

LOCALE = "en_IN"
KIN = "kin_"  # Marks the facts of the one relative who is drawn with the citizen.
_KINDS: dict[FactType, ValueKind] = {
    "flag": "boolean", "choice": "text", "state": "state", "number": "amount", "rupees": "amount", "acres": "amount",
    "date": "date", "name": "name", "mobile": "phone", "survey": "identifier",
}  # fmt: skip
_RANGE = re.compile(r"(\S+)\.\.(\S+)(?: by (\S+))?")


class Fact(Record):
    type: FactType
    default: str | None = None  # Of a choice. A flag defaults to false and a number to 0.
    means: str = ""
    label: str = ""
    paper: str | None = None  # The kind of paper that is the authority for it.
    disputed: bool = False  # Whether papers may disagree on it.
    monthly: bool = False  # Whether it may be stated by the month.
    says: Wording = ""
    denies: str = ""  # The wording of the default.
    hindi: Wording = Field("", alias="hi")
    romanised: Wording = Field("", alias="hi-Latn")
    draw: dict[str, Weights] = Field(default_factory=dict)

    @cached_property
    def kind(self) -> ValueKind:
        return _KINDS.get(self.type, "account")

    @cached_property
    def fallback(self) -> Any:
        """The value where no document gives one."""
        if self.type == "flag":
            return False
        return 0 if self.kind == "amount" else self.default

    @cached_property
    def branches(self) -> dict[str, Weights]:
        """`draw`, ending in a branch that always holds. A particular has none."""
        if self.type == "state":
            return {"otherwise": {state.name: 1 for state in STATES}}
        if not self.draw or "otherwise" in self.draw:
            return self.draw
        return self.draw | {"otherwise": {self.fallback: 1}}

    @cached_property
    def values(self) -> tuple[Any, ...]:
        return branch_values(self.branches)


def branch_values(branches: dict[str, Weights]) -> tuple[Any, ...]:
    return tuple(sorted({value for weights in branches.values() for entry in weights for value in expand_range(entry)}))


def expand_range(entry: Any) -> list[Any]:
    """The values of a range, ends included, or the one value."""
    match = _RANGE.fullmatch(entry) if isinstance(entry, str) else None
    if match is None:
        return [entry]
    if "-" in entry:
        start, end = date.fromisoformat(match[1]), date.fromisoformat(match[2])
        return [start + timedelta(days) for days in range((end - start).days + 1)]
    first, last, step = (Decimal(number) for number in match.groups("1"))
    return [trim_zeros(first + step * steps) for steps in range(int((last - first) / step) + 1)]


def trim_zeros(number: Decimal) -> int | Decimal:
    return int(number) if number == int(number) else number.normalize()


@cache
def read_data(name: str) -> Any:
    return yaml.safe_load(files(__package__).joinpath(name).read_text(encoding="utf-8"))


@cache
def known_facts() -> dict[str, Fact]:
    return {name: Fact.model_validate(entry) for name, entry in read_data("facts.yaml")["facts"].items()}


@cache
def defaults() -> Facts:
    return {name: fact.fallback for name, fact in known_facts().items()}
