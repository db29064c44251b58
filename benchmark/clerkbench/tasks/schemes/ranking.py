"""scheme_ranking: a citizen's best five schemes, what each is worth, and the facts on which each rests."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import log2
from typing import Any, NamedTuple

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.core.task import Solution, Trap
from clerkbench.grading.keys import MISSING, fold_key, fold_keys, lookup
from clerkbench.grading.scoring import f_score, weighted_grade
from clerkbench.grading.values import ValueKind, read_amount, same_value
from clerkbench.tasks.schemes.base import SchemeTask
from clerkbench.tasks.schemes.case import CitizenFile, established
from clerkbench.tasks.schemes.facts import LOCALE, Facts, known_facts
from clerkbench.tasks.schemes.rulebook import Scheme, granted, rulebook

_PLACES = 5


class Ground(NamedTuple):
    fact: str
    kind: ValueKind
    value: bool | int | str

    @property
    def plain(self) -> bool | int | str | Decimal:
        return Decimal(self.value) if self.kind == "amount" and isinstance(self.value, str) else self.value


class Award(NamedTuple):
    scheme_id: str
    rupees: int
    grounds: tuple[Ground, ...]


class Ranking(Solution):
    awards: tuple[Award, ...]  # Every scheme that is worth something, the best first.


class SchemeRanking(SchemeTask[Ranking]):
    name = "scheme_ranking"
    description = "Rank a citizen's best five welfare schemes by yearly benefit, citing the facts behind each."
    job = "rank"
    action_type = "rank_schemes"
    default_difficulty = "medium"
    solution_type = Ranking

    def decide(self, file: CitizenFile, schemes: Mapping[str, Scheme], facts: Facts, traps: set[Trap]) -> Ranking:
        awards = [
            Award(scheme.id, rupees, tuple(_ground(name, facts[name]) for name in scheme.cited))
            for scheme in granted(schemes, facts)
            if (rupees := scheme.yearly_value(facts))
        ]
        return Ranking(awards=tuple(sorted(awards, key=lambda award: -award.rupees)), traps=tuple(sorted(traps)))

    def answer(self, solution: Ranking) -> Answer:
        entries = [
            {
                "scheme_id": award.scheme_id,
                "rank": rank,
                "benefit_inr": award.rupees,
                "reason": "Every need is met and no bar applies.",
                "based_on": {ground.fact: ground.plain for ground in award.grounds},
            }
            for rank, award in enumerate(solution.awards[:_PLACES], 1)
        ]
        return {"ranked_schemes": entries}

    def grade(self, solution: Ranking, given: Answer) -> Grade:
        best, listed = [award.rupees for award in solution.awards[:_PLACES]], lookup(given, "ranked_schemes")
        entries = listed if isinstance(listed, list) else []
        unused = {fold_key(award.scheme_id): award for award in solution.awards}
        unfilled, gains, mistakes = best.copy(), [], []
        amounts = reasoning = 0.0
        for place, entry in enumerate(map(fold_keys, entries[:_PLACES])):
            named = entry.get("schemeid", MISSING)
            award = unused.pop(fold_key(named), None) if isinstance(named, str) else None
            gains.append(award.rupees if award else 0)
            if place < len(best) and gains[place] != best[place]:
                kind = "wrong_order" if award else "not_eligible_or_repeated"
                mistakes.append(Mistake(f"rank {place + 1}", solution.awards[place].scheme_id, named, kind))
            if award and award.rupees in unfilled:  # By worth, not by name, so that schemes tied for fifth all fit.
                unfilled.remove(award.rupees)
                amounts += _amount_credit(award, entry.get("benefitinr", MISSING), mistakes)
                reasoning += _reasoning_credit(award, entry.get("basedon"), mistakes)
        if len(entries) != len(best):
            kind = "too_many" if len(entries) > len(best) else "too_few"
            mistakes.append(Mistake("ranked_schemes", f"{len(best)} schemes", f"{len(entries)} schemes", kind))
        places = max(1, len(best), len(entries))
        order = min(1.0, _discounted(gains) / _discounted(best)) if best else 0.0
        parts = {"order": (5, order), "amounts": (3, amounts / places), "reasoning": (2, reasoning / places)}
        return weighted_grade(parts, mistakes)

    def view(self, case: CitizenFile) -> dict[str, Any]:
        return super().view(case) | {"eligible": _named_schemes(case)}

    def observe(self, case: CitizenFile, documents: str) -> Answer:
        return super().observe(case, documents) | {"identified_schemes": _named_schemes(case)}


def _named_schemes(file: CitizenFile) -> list[str]:
    """Only an easy file names the eligible schemes."""
    if file.difficulty != "easy":
        return []
    return sorted(scheme.id for scheme in granted(rulebook().in_force("easy"), established(file)))


def _ground(name: str, value: Any) -> Ground:
    return Ground(name, known_facts()[name].kind, value if isinstance(value, int) else str(value))


def _discounted(gains: Sequence[int]) -> float:
    return sum(gain / log2(place + 2) for place, gain in enumerate(gains))


def _amount_credit(award: Award, given: object, mistakes: list[Mistake]) -> bool:
    amount = read_amount(given, LOCALE)
    near = amount is not None and award.rupees * Decimal("0.9") <= amount <= award.rupees * Decimal("1.1")
    if amount != award.rupees:
        kind = "inexact_amount" if near else "wrong_amount"
        mistakes.append(Mistake(f"{award.scheme_id}.benefit_inr", award.rupees, given, kind))
    return near


def _reasoning_credit(award: Award, given: object, mistakes: list[Mistake]) -> float:
    cited = fold_keys(given)
    submitted, right = len(cited), 0
    for ground in award.grounds:
        value = cited.pop(fold_key(ground.fact), MISSING)
        if same_value(ground.kind, ground.plain, value, LOCALE):
            right += 1
        else:
            kind = "fact_not_cited" if value is MISSING else "wrong_fact"
            mistakes.append(Mistake(f"{award.scheme_id}.based_on.{ground.fact}", ground.plain, value, kind))
    if cited:
        mistakes.append(Mistake(f"{award.scheme_id}.based_on", None, cited, "needless_fact"))
    return f_score(right, len(award.grounds), submitted)


TASK = SchemeRanking()
