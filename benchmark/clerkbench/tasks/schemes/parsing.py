"""From a rule as written, in Python's expression syntax, to a condition or a formula. Nothing is executed."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from clerkbench.tasks.india import group_digits
from clerkbench.tasks.schemes.conditions import (
    SCOPES,
    AllOf,
    AnyOf,
    Condition,
    FactComparison,
    Not,
    Someone,
    comparisons,
)
from clerkbench.tasks.schemes.facts import KIN, Facts, read_data

_COMPARISONS: dict[type, tuple[str, Callable[[Any, Any], bool]]] = {
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
    ast.Eq: ("is", operator.eq),
    ast.NotEq: ("is not", operator.ne),
    ast.In: ("in", lambda value, members: value in members),
    ast.NotIn: ("not in", lambda value, members: value not in members),
}
_ARITHMETIC = {ast.Add: ("+", operator.add), ast.Mult: ("×", operator.mul)}


class Formula(NamedTuple):
    work_out: Callable[[Facts], int | Decimal]
    text: str
    bare: bool = False  # Needs no brackets inside another.

    def __str__(self) -> str:
        return self.text if self.bare else f"({self.text})"


@dataclass
class Parser:
    """Raises ValueError or SyntaxError on anything outside the rule language."""

    vocabulary: Mapping[str, Sequence[Any]]  # Each fact's possible values.
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    swaps: Mapping[int, int] = field(default_factory=dict)  # Figures that a circular replaces.
    figures: list[int | Decimal] = field(default_factory=list)  # All that were read so far,
    names: list[str] = field(default_factory=list)  # and every fact and group.

    def condition(self, source: str) -> Condition:
        return AllOf(()) if source == "otherwise" else self._condition(ast.parse(source, mode="eval").body)

    def formula(self, source: str | int) -> Formula:
        return self._formula(ast.parse(str(source), mode="eval").body)

    def _condition(self, node: ast.expr) -> Condition:
        match node:
            case ast.Name(name) if isinstance(self.vocabulary[self._fact(name)][0], bool):
                return FactComparison(name, operator.eq, True, name)
            case ast.UnaryOp(ast.Not(), operand):
                part = self._condition(operand)
                return Not(part, f"not {_nested(operand, part)}")
            case ast.BoolOp(joiner, operands):
                parts = tuple(map(self._condition, operands))
                kind, word = (AllOf, " and ") if isinstance(joiner, ast.And) else (AnyOf, " or ")
                return kind(parts, word.join(map(_nested, operands, parts)))
            case ast.Compare(ast.Name(name), [sign], [operand]) if type(sign) in _COMPARISONS:
                return self._comparison(name, type(sign), operand)
            case ast.Compare(low, [ast.LtE(), ast.LtE() | ast.Lt() as sign], [ast.Name(name), high]):
                start, end = self._comparison(name, ast.GtE, low), self._comparison(name, type(sign), high)
                return AllOf((start, end), f"{_printed(start.operand)} <= {end.text}")
            case ast.Call(ast.Name("holds"), [ast.Name(scheme)]):
                return FactComparison("holdings", operator.contains, scheme, f"holds {scheme}")
            case ast.Call(ast.Name(scope), [operand]) if scope in SCOPES:
                part = self._condition(operand)
                for test in comparisons(part):
                    if KIN + test.fact not in read_data("facts.yaml")["relative"]:
                        raise ValueError(f"no file gives a relative's {test.fact}")
                return Someone(scope, part, f"{scope}[{part.text}]")
        raise ValueError(f"`{ast.unparse(node)}` is not a condition")

    def _comparison(self, name: str, sign: type, node: ast.expr) -> FactComparison:
        word, compare = _COMPARISONS[sign]
        operand: Any
        match node, self.vocabulary[self._fact(name)][0], sign in (ast.In, ast.NotIn):
            case ast.Name(group), str(), True if group in self.groups:
                self.names.append(group)
                operand, text = tuple(self._choice(name, member) for member in self.groups[group]), group
            case ast.Tuple(members), str(), True:
                operand = tuple(self._choice(name, ast.unparse(member).strip("'")) for member in members)
                text = f"({', '.join(operand)})"
            case _, str(), False if sign in (ast.Eq, ast.NotEq):
                operand = text = self._choice(name, ast.unparse(node).strip("'"))
            case ast.Constant(str(day)), date(), False:
                operand = date.fromisoformat(day)
                text = _printed(operand)
            case ast.Constant(int() | float() as number), int() | Decimal(), False:
                operand = self._figure(number)
                text = _printed(operand)
            case _:
                raise ValueError(f"{name} cannot be tested with `{word} {ast.unparse(node)}`")
        return FactComparison(name, compare, operand, f"{name} {word} {text}")

    def _formula(self, node: ast.expr) -> Formula:
        match node:
            case ast.Constant(int() | float() as number):
                figure = self._figure(number)
                return Formula(lambda _: figure, _printed(figure), bare=True)
            case ast.Name(name) if isinstance(self.vocabulary[self._fact(name)][0], int | Decimal):
                return Formula(operator.itemgetter(name), name, bare=True)
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                word, apply = _ARITHMETIC[type(sign)]
                a, b = self._formula(left), self._formula(right)
                chained = isinstance(left, ast.BinOp) and type(left.op) is type(sign)
                return Formula(lambda f: apply(a.work_out(f), b.work_out(f)), f"{a.text if chained else a} {word} {b}")
            case ast.Call(ast.Name("min"), [left, right]):
                a, b = self._formula(left), self._formula(right)
                return Formula(lambda f: min(a.work_out(f), b.work_out(f)), f"{a} capped at {b}")
            case ast.Call(ast.Name("percent"), [left, right]):
                a, b = self._formula(left), self._formula(right)
                return Formula(lambda f: Decimal(a.work_out(f)) * b.work_out(f) / 100, f"{a}% of {b}")
            case ast.IfExp(test, body, rest):
                a, when, b = self._formula(body), self._condition(test), self._formula(rest)
                otherwise = b.text if isinstance(rest, ast.IfExp) else b
                return Formula(
                    lambda f: (a if when.holds(f) else b).work_out(f), f"{a} if {when.text}, else {otherwise}"
                )
        raise ValueError(f"`{ast.unparse(node)}` is not an amount")

    def _fact(self, name: str) -> str:
        if not self.vocabulary.get(name):
            raise ValueError(f"there is no fact `{name}` to test")
        self.names.append(name)
        return name

    def _choice(self, name: str, value: str) -> str:
        if value not in self.vocabulary[name]:
            raise ValueError(f"{name} is never `{value}`")
        return value

    def _figure(self, number: float) -> int | Decimal:
        figure = self.swaps.get(number, number) if isinstance(number, int) else Decimal(str(number))
        self.figures.append(figure)
        return figure


def _nested(node: ast.expr, condition: Condition) -> str:
    return f"({condition.text})" if isinstance(node, ast.BoolOp) else condition.text


def _printed(operand: int | Decimal | date) -> str:
    return f"{operand:%d/%m/%Y}" if isinstance(operand, date) else group_digits(operand)
