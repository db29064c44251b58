"""Formulas that several graders share."""

from collections.abc import Iterable, Mapping

from clerkbench.core.episode import Grade, Mistake


def weighted_grade(parts: Mapping[str, tuple[int, float]], mistakes: Iterable[Mistake]) -> Grade:
    """`parts` maps a name to (weight, share right). Whole weights keep a perfect score at exactly 1."""
    earned = sum(weight * share for weight, share in parts.values())
    possible = sum(weight for weight, _ in parts.values())
    return Grade(earned / possible, {name: share for name, (_, share) in parts.items()}, tuple(mistakes))


def f_score(right: int, required: int, submitted: int, beta: float = 1) -> float:
    """F-beta. Submitting nothing is fully right where nothing is required."""
    if required == submitted == 0:
        return 1.0
    return (1 + beta**2) * right / (beta**2 * required + submitted)
