"""Decisions count only if the answers received settle them, and idle questions scale the score down."""

from collections.abc import Sequence
from typing import NamedTuple

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.keys import MISSING, fold_key, lookup
from clerkbench.grading.mistakes import MistakeKind, extra, misshapen, missing
from clerkbench.tasks.schemes.interview.case import Decisions
from clerkbench.tasks.schemes.interview.inquiry import Inquiry

_AWARDS_WEIGHT = 0.75  # Refusals are most decisions, and silence gets them right.
# The idle share alone is too mild: asking everything, rarest facts first, dilutes it with questions that matter.
_KEPT_AFTER_AN_IDLE_QUESTION = 0.9


class GoodCall(NamedTuple):
    """A call that got no error: a question, or a look at the paper that answers it."""

    question: str
    on_paper: bool = False


def grade(solution: Decisions, calls: Sequence[GoodCall], final: Answer | None) -> Grade:
    inquiry = Inquiry(solution.rules, solution.inferences)
    needing_questions = [scheme for scheme in solution.rules if inquiry.verdict(scheme) is None]
    mattered, idle = _hear(inquiry, solution, calls)
    economy = mattered / (mattered + len(idle)) * _KEPT_AFTER_AN_IDLE_QUESTION ** len(idle) if idle else 1.0
    if final is None:
        awards, refusals, mistakes = 0.0, 0.0, [Mistake("reply", "a JSON object", None, MistakeKind.UNPARSEABLE)]
    else:
        awards, refusals, mistakes = _judge(inquiry, solution, needing_questions, final)
    return Grade(
        (_AWARDS_WEIGHT * awards + (1 - _AWARDS_WEIGHT) * refusals) * economy,
        {"awards": awards, "refusals": refusals, "economy": economy},
        (*mistakes, *idle),
        parsed=final is not None,
        figures={"idle_questions": len(idle)},
    )


def _hear(inquiry: Inquiry, solution: Decisions, calls: Sequence[GoodCall]) -> tuple[int, list[Mistake]]:
    """Take in the answers. Gives how many calls mattered, and those that were idle."""
    only_on_paper = {paper.question for paper in solution.papers.values()}
    mattered, idle, made = 0, [], set()
    for call in calls:
        asked, is_new = call.question, call not in made
        made.add(call)
        if is_new and inquiry.matters(asked):
            mattered += 1
        elif not (is_new and (asked in inquiry.known or inquiry.could_spare_a_question(asked))):
            idle.append(Mistake("see_paper" if call.on_paper else "ask", MISSING, asked, MistakeKind.IDLE_QUESTION))
        if asked in solution.nobody_knows:
            inquiry.unanswerable.add(asked)
        elif call.on_paper or asked not in only_on_paper:
            inquiry.learn([asked])
    return mattered, idle


def _judge(
    inquiry: Inquiry, solution: Decisions, needing_questions: Sequence[str], final: Answer
) -> tuple[float, float, list[Mistake]]:
    """The share of awards (schemes granted or undecided) that are right and settled, and that of refusals."""
    due = {"scheme_ids": solution.scheme_ids, "undecided": solution.undecided}
    lists = {key: lookup(final, key) for key in due}
    mistakes = [misshapen(key, due[key], listed) for key, listed in lists.items() if not isinstance(listed, list)]
    if not isinstance(lists["scheme_ids"], list):
        return 0.0, 0.0, mistakes
    schemes = {fold_key(scheme): scheme for scheme in solution.rules}
    listed_under: dict[str, list[str]] = {scheme: [] for scheme in solution.rules}
    for key, listed in lists.items():
        for item in listed if isinstance(listed, list) else ():
            scheme = schemes.get(fold_key(item)) if isinstance(item, str) else None
            if scheme is None:
                mistakes.append(extra(key, item))
            elif key in listed_under[scheme]:
                mistakes.append(Mistake(key, MISSING, item, MistakeKind.REPEATED))
            else:
                listed_under[scheme].append(key)
    awards, refusals = [False] * len(mistakes), []
    for scheme, keys in listed_under.items():
        right_key = next((key for key in due if scheme in due[key]), None)
        found = _mistakes_in_decision(inquiry, scheme, right_key, keys)
        mistakes += found
        if right_key or keys:
            awards.append(not found)
        if not right_key and scheme in needing_questions:
            refusals.append(not found)
    return sum(awards) / len(awards), sum(refusals) / len(refusals), mistakes


def _mistakes_in_decision(inquiry: Inquiry, scheme: str, right_key: str | None, keys: Sequence[str]) -> list[Mistake]:
    kinds = {"scheme_ids": MistakeKind.EXTRA if right_key else MistakeKind.NOT_ELIGIBLE, "undecided": MistakeKind.EXTRA}
    mistakes = [Mistake(key, MISSING, scheme, kinds[key]) for key in keys if key != right_key]
    if right_key and right_key not in keys:
        mistakes.append(missing(right_key, scheme))
    settled = inquiry.is_beyond_settling(scheme) if right_key == "undecided" else inquiry.verdict(scheme) is not None
    if mistakes or settled:
        return mistakes
    return [Mistake(right_key or "refused", "more questions", scheme, MistakeKind.GUESSED)]
