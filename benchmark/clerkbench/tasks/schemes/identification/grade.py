"""A list of schemes is scored by its F-score, with recall counting for more."""

from clerkbench.core.episode import Answer, Grade, Mistake
from clerkbench.grading.keys import MISSING, fold_key, lookup
from clerkbench.grading.mistakes import MistakeKind, misshapen, missing
from clerkbench.grading.scoring import f_score
from clerkbench.tasks.schemes.identification.case import Eligibility

_BETA = 1.5  # To miss a scheme costs the citizen more than to try for one in vain.


def grade(solution: Eligibility, given: Answer) -> Grade:
    required, listed = solution.scheme_ids, lookup(given, "scheme_ids")
    if not isinstance(listed, list):
        return Grade(0.0, {"precision": 0.0, "recall": 0.0}, (misshapen("scheme_ids", required, listed),))
    wanted = {fold_key(scheme_id): scheme_id for scheme_id in required}
    unnamed, mistakes = wanted.copy(), []
    for item in listed:
        name = lookup(item, "scheme_id") if isinstance(item, dict) else item
        key = fold_key(name) if isinstance(name, str) else ""
        if unnamed.pop(key, None) is None:
            kind = MistakeKind.REPEATED if key in wanted else MistakeKind.NOT_ELIGIBLE
            mistakes.append(Mistake("scheme_ids", MISSING, item, kind))
    mistakes += [missing("scheme_ids", scheme_id) for scheme_id in unnamed.values()]
    right = len(required) - len(unnamed)
    parts = {"precision": right / max(1, len(listed)), "recall": right / max(1, len(required))}
    return Grade(f_score(right, len(required), len(listed), _BETA), parts, tuple(mistakes))
