"""The schemes of rulebook.yaml, compiled once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, cached_property
from typing import NamedTuple

from pydantic import Field

from clerkbench.core.errors import InputError
from clerkbench.core.task import Record
from clerkbench.tasks.schemes.conditions import AllOf, Condition, FactComparison, Not, comparisons
from clerkbench.tasks.schemes.facts import Facts, known_facts, read_data
from clerkbench.tasks.schemes.parsing import Formula, Parser


class Benefit(Record):
    kind: str
    amount: str | int
    cost: str | int | None = None  # What the citizen pays a year.


class SchemeSpec(Record):
    """A scheme as rulebook.yaml writes it."""

    name: str
    core: bool = False
    opens: date | None = None
    closes: date | None = None
    needs: tuple[str, ...] = Field(min_length=1)
    bars: tuple[str, ...] = ()
    benefit: Benefit
    form: tuple[str, ...]
    amendable: dict[int, tuple[int, ...]] = Field(default_factory=dict)
    uptake: int = 20  # Of a hundred who qualify, how many are drawn as holding it already.
    source: str
    simplified: str = ""
    unverified: str = ""


class RulebookFile(Record):
    as_of: date
    valuation: dict[str, int]
    groups: dict[str, tuple[str, ...]]
    schemes: dict[str, SchemeSpec]


class Amendment(NamedTuple):
    scheme: str
    old: int
    new: int


@dataclass(frozen=True, eq=False)
class Scheme:
    id: str
    spec: SchemeSpec
    dates: tuple[Condition, ...]
    needs: tuple[Condition, ...]
    bars: tuple[Condition, ...]
    amount: Formula
    cost: Formula | None
    yearly_percent: int
    cited: tuple[str, ...]  # The facts that `needs` names.
    rule_names: tuple[str, ...]  # The facts and groups that the rule names,
    value_names: tuple[str, ...]  # and that the benefit names.
    rule_amendments: tuple[Amendment, ...]
    value_amendments: tuple[Amendment, ...]

    @cached_property
    def rule(self) -> AllOf:
        return AllOf((*self.needs, *map(Not, self.bars), *self.dates))

    @cached_property
    def limits(self) -> tuple[FactComparison, ...]:
        """The rule's comparisons with a number or a date."""
        return tuple(test for test in comparisons(self.rule) if type(test.operand) in (int, Decimal, date))

    def grants(self, facts: Facts) -> bool:
        return self.rule.holds(facts) and self.id not in facts["holdings"]

    def failures(self, facts: Facts) -> list[Condition]:
        return [line for line in self.rule.parts if not line.holds(facts)]

    def yearly_value(self, facts: Facts) -> int:
        value = Decimal(self.amount.work_out(facts)) * self.yearly_percent / 100
        net = value - self.cost.work_out(facts) if self.cost else value
        return max(0, int(net.to_integral_value(ROUND_HALF_UP)))


class Rulebook:
    def __init__(self, data: object) -> None:
        self.file = RulebookFile.model_validate(data)
        self._vocabulary = {name: fact.values for name, fact in known_facts().items()}
        self._amended: dict[tuple[Amendment, ...], Scheme] = {}
        self.schemes = {scheme_id: self._compile(scheme_id, {}) for scheme_id in self.file.schemes}
        self._core = {scheme.id: scheme for scheme in self.schemes.values() if scheme.spec.core}

    def in_force(self, difficulty: str, amendments: Iterable[Amendment] = ()) -> Mapping[str, Scheme]:
        """A tier's schemes, as these amendments leave them."""
        schemes = self._core if difficulty == "easy" else self.schemes
        ordered = sorted(amendments)
        for scheme_id in {amendment.scheme: None for amendment in ordered if amendment.scheme in schemes}:
            own = tuple(amendment for amendment in ordered if amendment.scheme == scheme_id)
            if own not in self._amended:
                self._amended[own] = self._compile(scheme_id, {old: new for _, old, new in own})
            schemes = schemes | {scheme_id: self._amended[own]}
        return schemes

    def _compile(self, scheme_id: str, swaps: Mapping[int, int]) -> Scheme:
        spec = self.file.schemes[scheme_id]
        try:
            scheme = self._parse(scheme_id, spec, swaps)
            held = [test.operand for test in comparisons(scheme.rule) if test.fact == "holdings"]
            undefined = [name for name in held if name not in self.file.schemes]
            undefined += [name for name in spec.form if name not in known_facts()]
            if undefined:
                raise ValueError(f"`{undefined[0]}` is not defined")
        except (ValueError, SyntaxError) as error:
            raise InputError(f"The rulebook's entry for {scheme_id} is wrong: {error}.") from None
        return scheme

    def _parse(self, scheme_id: str, spec: SchemeSpec, swaps: Mapping[int, int]) -> Scheme:
        rule, value, calendar = (Parser(self._vocabulary, self.file.groups, swaps) for _ in range(3))
        needs = tuple(map(rule.condition, spec.needs))
        cited = tuple(dict.fromkeys(name for name in rule.names if name in self._vocabulary))
        bars = tuple(map(rule.condition, spec.bars))
        ends = ((">=", spec.opens), ("<=", spec.closes))
        dates = tuple(calendar.condition(f"application_date {sign} '{day}'") for sign, day in ends if day)
        amount = value.formula(spec.benefit.amount)
        cost = None if spec.benefit.cost is None else value.formula(spec.benefit.cost)
        if spec.benefit.kind not in self.file.valuation:
            raise ValueError(f"`{spec.benefit.kind}` has no valuation")
        for old in spec.amendable:
            if not swaps and [*rule.figures, *value.figures].count(old) != 1:
                raise ValueError(f"a circular can name {old} only if it occurs exactly once")
            if any(old in news for news in spec.amendable.values()):
                raise ValueError(f"{old} is both an old and a new figure, so a circular could be read two ways")
        amendments = [Amendment(scheme_id, old, new) for old, news in spec.amendable.items() for new in news]
        return Scheme(
            id=scheme_id,
            spec=spec,
            dates=dates,
            needs=needs,
            bars=bars,
            amount=amount,
            cost=cost,
            yearly_percent=self.file.valuation[spec.benefit.kind],
            cited=cited,
            rule_names=tuple(rule.names),
            value_names=tuple(value.names),
            rule_amendments=tuple(amendment for amendment in amendments if amendment.old in rule.figures),
            value_amendments=tuple(amendment for amendment in amendments if amendment.old in value.figures),
        )


@cache
def rulebook() -> Rulebook:
    return Rulebook(read_data("rulebook.yaml"))


def granted(schemes: Mapping[str, Scheme], facts: Facts) -> list[Scheme]:
    return [scheme for scheme in schemes.values() if scheme.grants(facts)]
