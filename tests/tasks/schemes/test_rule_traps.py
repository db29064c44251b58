"""The rule traps, against a second reading of the rulebook.

The generator and the solver both find these traps with `rule_traps`, so their agreeing proves nothing. Here Python
itself evaluates the text of rulebook.yaml, with none of the product's parser, conditions or compiled schemes.
"""

import ast
import re
from collections import ChainMap, Counter
from fractions import Fraction
from functools import cache
from math import floor

import pytest

import clerkbench
from clerkbench.core.task import Trap
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import get_task
from clerkbench.tasks.schemes.evidence import established
from clerkbench.tasks.schemes.facts import read_data

BOOK = read_data("rulebook.yaml")
CIRCULAR_KINDS = {"circular", "circular_not_in_force"}
RULE_KINDS = CIRCULAR_KINDS | {"already_held", "relative_bars", "not_open", "on_the_limit"}
NUMBER = re.compile(r"\b\d+(?:\.\d+)?\b")


class Words(dict):
    """A name that is no fact, such as `weaver`, stands for itself."""

    def __missing__(self, name):
        return name


WORDS = Words(BOOK["groups"], Fraction=Fraction, min=min, percent=lambda rate, whole: Fraction(rate * whole) / 100)


@cache
def compiled(text):
    exact = re.sub(r"\d+\.\d+", r"Fraction('\g<0>')", text)
    return compile(re.sub(r"\b(family|household)\((.*)\)", r'\1("\2")', exact), "rulebook.yaml", "eval")


def evaluate(text, person):
    calls = {
        "holds": lambda scheme_id: scheme_id in person["holdings"],
        "family": lambda inner: any(evaluate(inner, one) for one in (person, *person["spouse"])),
        "household": lambda inner: any(evaluate(inner, one) for one in (person, *person["residents"])),
    }
    return eval(compiled(text), {}, ChainMap(calls, person, WORDS))


@cache
def limits(text):
    """Each (fact, figure) that the text compares."""
    found = []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            fact = next(side.id for side in sides if isinstance(side, ast.Name))
            found += [(fact, ast.unparse(side)) for side in sides if isinstance(side, ast.Constant)]
    return found


class WrittenScheme:
    def __init__(self, scheme_id, amendments=()):
        self.id, written = scheme_id, BOOK["schemes"][scheme_id]
        figures = {str(old): str(new) for amended, old, new in amendments if amended == scheme_id}

        def amend(text):
            return NUMBER.sub(lambda number: figures.get(number[0], number[0]), str(text))

        self.needs, self.bars = ([amend(text) for text in written.get(key, ())] for key in ("needs", "bars"))
        self.amount, self.cost = (amend(written["benefit"].get(key, 0)) for key in ("amount", "cost"))
        self.share = Fraction(BOOK["valuation"][written["benefit"]["kind"]], 100)
        signs = {"opens": ">=", "closes": "<="}
        self.dates = [f"application_date {sign} '{written[end]}'" for end, sign in signs.items() if end in written]

    def obstacles(self, person):
        unmet = [text for text in self.needs + self.dates if not evaluate(text, person)]
        return unmet + [text for text in self.bars if evaluate(text, person)]

    def award(self, person):
        if self.id in person["holdings"] or self.obstacles(person):
            return None
        net = evaluate(self.amount, person) * self.share - evaluate(self.cost, person)
        return max(0, floor(net + Fraction(1, 2)))

    def meets_a_limit(self, person):
        pairs = [pair for text in self.needs + self.bars + self.dates for pair in limits(text)]
        return any(figure != "0" and evaluate(f"{fact} == {figure}", person) for fact, figure in pairs)


def applicant(case):
    facts = established(case)
    return facts | {
        "application_date": case.applied.isoformat(),
        "land_ownership_acres": Fraction(facts["land_ownership_acres"]),
    }


def kinds_by_the_manual(case, person, scheme_id):
    """The tags that docs/schemes.md defines, for one scheme."""
    amendments = case.circular.amendments if case.circular else ()
    in_force = bool(amendments) and case.circular.effective <= case.applied
    standing, amended = WrittenScheme(scheme_id), WrittenScheme(scheme_id, amendments)
    if amendments and standing.award(person) != amended.award(person):
        yield "circular" if in_force else "circular_not_in_force"
    if case.target:
        return
    if scheme_id in case.holdings:
        yield "already_held"
        return
    scheme = amended if in_force else standing
    obstacles = scheme.obstacles(person)
    if obstacles and not scheme.obstacles(person | {"spouse": [], "residents": []}):
        yield "relative_bars"
    if obstacles and set(obstacles) <= set(scheme.dates):
        yield "not_open"
    if len(obstacles) <= 1 and scheme.meets_a_limit(person):
        yield "on_the_limit"


def expected_traps(case):
    person = applicant(case)
    printed = [name for name, written in BOOK["schemes"].items() if case.difficulty != "easy" or written.get("core")]
    return {
        Trap(kind, scheme_id)
        for scheme_id in ([case.target] if case.target else printed)
        for kind in kinds_by_the_manual(case, person, scheme_id)
    }


@pytest.mark.parametrize(
    ("task", "kinds"),
    [("scheme_identification", RULE_KINDS), ("scheme_ranking", RULE_KINDS), ("form_filling", CIRCULAR_KINDS)],
)
def test_solve_finds_the_rule_traps_that_the_written_rules_give(task, kinds):
    seen = Counter()
    for episode in clerkbench.load(task):
        case = case_of(episode)
        expected = expected_traps(case)
        assert {trap for trap in get_task(task).solve(case).traps if trap.kind in RULE_KINDS} == expected, episode.id
        seen.update(trap.kind for trap in expected)
    assert set(seen) == kinds, "A kind that never occurs has not been checked."
