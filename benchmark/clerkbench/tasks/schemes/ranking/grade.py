"""A ranking is scored on its order, its amounts and the facts that it cites."""

from collections.abc import Sequence
from decimal import Decimal
from math import log2

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.keys import MISSING, fold_key, fold_keys, lookup
from clerkbench.grading.scoring import f_score, weighted_grade
from clerkbench.grading.values import read_amount, same_value
from clerkbench.tasks.schemes.facts import LOCALE
from clerkbench.tasks.schemes.ranking.case import PLACES, Award, Ranking


def grade(solution: Ranking, given: Answer) -> Grade:
    best, listed = [award.rupees for award in solution.awards[:PLACES]], lookup(given, "ranked_schemes")
    entries = listed if isinstance(listed, list) else []
    unused = {fold_key(award.scheme_id): award for award in solution.awards}
    unfilled, gains, mistakes = best.copy(), [], []
    amounts = reasoning = 0.0
    for place, entry in enumerate(map(fold_keys, entries[:PLACES])):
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
