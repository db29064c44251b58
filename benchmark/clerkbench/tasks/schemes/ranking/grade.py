"""A ranking is scored on its order, its amounts and the facts that it cites."""

from collections.abc import Sequence
from decimal import Decimal
from math import log2

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.fields import GivenFields
from clerkbench.grading.keys import MISSING, fold_key, lookup
from clerkbench.grading.mistakes import MistakeKind, extra, missing
from clerkbench.grading.scoring import f_score, weighted_grade
from clerkbench.grading.values import read_amount
from clerkbench.tasks.schemes.facts import LOCALE
from clerkbench.tasks.schemes.ranking.case import PLACES, Award, Ranking


def grade(solution: Ranking, given: Answer) -> Grade:
    best, listed = [award.rupees for award in solution.awards[:PLACES]], lookup(given, "ranked_schemes")
    entries = listed if isinstance(listed, list) else []
    unused = {fold_key(award.scheme_id): award for award in solution.awards}
    unfilled, gains, mistakes = best.copy(), [], []
    amounts = reasoning = 0.0
    for place, entry in enumerate(map(GivenFields, entries[:PLACES])):
        named = entry.get("scheme_id")
        award = unused.pop(fold_key(named), None) if isinstance(named, str) else None
        gains.append(award.rupees if award else 0)
        if place < len(best) and gains[place] != best[place]:
            kind = MistakeKind.WRONG_ORDER if award else _why_no_award(named, solution)
            got = f"{named} a second time" if kind == MistakeKind.REPEATED else named
            mistakes.append(Mistake(f"rank {place + 1}", solution.awards[place].scheme_id, got, kind))
        if award and award.rupees in unfilled:  # By worth, not by name, so that schemes tied for fifth all fit.
            unfilled.remove(award.rupees)
            amounts += _amount_credit(award, entry.get("benefit_inr"), mistakes)
            reasoning += _reasoning_credit(award, entry.get("based_on"), mistakes)
    if len(entries) != len(best):
        kind = MistakeKind.EXTRA if len(entries) > len(best) else MistakeKind.MISSING
        mistakes.append(Mistake("ranked_schemes", f"{len(best)} schemes", f"{len(entries)} schemes", kind))
    places = max(1, len(best), len(entries))
    order = min(1.0, _discounted(gains) / _discounted(best)) if best else 0.0
    parts = {"order": (5, order), "amounts": (3, amounts / places), "reasoning": (2, reasoning / places)}
    return weighted_grade(parts, mistakes)


def _why_no_award(named: object, solution: Ranking) -> MistakeKind:
    if named is MISSING:
        return MistakeKind.MISSING
    eligible = isinstance(named, str) and any(fold_key(named) == fold_key(a.scheme_id) for a in solution.awards)
    return MistakeKind.REPEATED if eligible else MistakeKind.NOT_ELIGIBLE


def _discounted(gains: Sequence[int]) -> float:
    return sum(gain / log2(place + 2) for place, gain in enumerate(gains))


def _amount_credit(award: Award, given: object, mistakes: list[Mistake]) -> bool:
    amount = read_amount(given, LOCALE)
    near = amount is not None and award.rupees * Decimal("0.9") <= amount <= award.rupees * Decimal("1.1")
    where = f"{award.scheme_id}.benefit_inr"
    if given is MISSING:
        mistakes.append(missing(where, award.rupees))
    elif amount != award.rupees:
        kind = MistakeKind.INEXACT_AMOUNT if near else MistakeKind.WRONG_VALUE
        mistakes.append(Mistake(where, award.rupees, given, kind))
    return near


def _reasoning_credit(award: Award, given: object, mistakes: list[Mistake]) -> float:
    cited, prefix = GivenFields(given), f"{award.scheme_id}.based_on."
    wrong = cited.compare(((ground.fact, ground.kind, ground.plain) for ground in award.grounds), LOCALE, prefix)
    needless = cited.unasked(ground.fact for ground in award.grounds)
    mistakes += [*wrong, *(extra(prefix + name, value) for name, value in needless.items())]
    return f_score(len(award.grounds) - len(wrong), len(award.grounds), cited.count)
