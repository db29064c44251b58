"""What an interview of each difficulty covers: its schemes, its facts, and the facts that follow from others."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from clerkbench.tasks.schemes.conditions import AllOf, AnyOf, Condition, FactComparison, Not, Someone, comparisons
from clerkbench.tasks.schemes.facts import known_facts
from clerkbench.tasks.schemes.parsing import Parser
from clerkbench.tasks.schemes.rulebook import rulebook

# Where a condition holds of a person, these facts of theirs have their defaults.
_FOLLOWS = {
    "age < 15": (
        "is_govt_employee", "monthly_pension_inr", "is_income_taxpayer", "was_income_taxpayer", "has_epfo_or_esic",
        "has_lpg", "newborn",
    ),
    "gender == male": ("newborn",),
    "occupation != student": ("course",),
    "not is_govt_employee": ("is_group_d",),
    "newborn == no_birth": ("delivery",),
    "delivery == no_birth": ("newborn",),
    "days_since_birth == 0": ("newborn",),
}  # fmt: skip


class Follows(NamedTuple):
    premise: str
    when: Condition
    facts: tuple[str, ...]


class InterviewScope(NamedTuple):
    book: str  # The difficulty whose schemes the other scheme tasks would print.
    facts: tuple[str, ...]
    relatives_facts: tuple[str, ...]
    follows: tuple[Follows, ...]


@cache
def scope_of(difficulty: str) -> InterviewScope:
    book = "hard" if difficulty == "hard" else "easy"
    schemes = rulebook().in_force(book).values()
    tested = {name for scheme in schemes for name in scheme.rule_names} - {"application_date"}
    of_relatives = {name for scheme in schemes for name in _tested_of_relatives(scheme.rule)}
    parser = Parser({name: fact.values for name, fact in known_facts().items()})
    follows = []
    for source, facts in _FOLLOWS.items():
        when = parser.condition(source)
        premise, given = next(comparisons(when)).fact, tuple(name for name in facts if name in tested)
        if premise in tested and given:
            follows.append(Follows(premise, when, given))
    return InterviewScope(
        book,
        tuple(name for name in known_facts() if name in tested),
        tuple(name for name in known_facts() if name in of_relatives),
        tuple(follows),
    )


def _tested_of_relatives(condition: Condition) -> Iterator[str]:
    match condition:
        case Someone():
            yield from (test.fact for test in comparisons(condition))
        case Not():
            yield from _tested_of_relatives(condition.part)
        case AllOf() | AnyOf():
            for part in condition.parts:
                yield from _tested_of_relatives(part)
        case FactComparison():
            return
