"""by_tag.csv: how each entry does on the episodes with a trap, layout or other tag, and where that is a weakness."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import Scorecard
from clerkbench.leaderboards.statistics import Floats, Integers, holm, p_more_with_tag
from clerkbench.leaderboards.tables import episode_means, rounded

TAG_COLUMNS = ["model", "task", "tag", "episodes", "compared", "others", "score", "pass_rate"]
TAG_COLUMNS += ["pass_rate_with", "pass_rate_without", "significant"]


def by_tag(scorecards: Sequence[Scorecard], scope: Scope) -> pd.DataFrame:
    """Complete entries on the episodes with each tag, beside episodes of the same cells that lack it."""
    complete = [scorecard for scorecard in scorecards if scorecard.complete]
    tagged: dict[tuple[str, str], list[int]] = {}
    for position, episode in enumerate(scope.episodes if complete else ()):
        for tag in episode.tags:
            tagged.setdefault((episode.task, tag), []).append(position)
    tagged = dict(sorted(tagged.items()))
    scores, passes = episode_means(complete)
    weaknesses = _weaknesses(passes, list(tagged.values()), scope)
    rows: dict[str, list[tuple[Any, ...]]] = {scorecard.name: [] for scorecard in complete}
    for ((task, tag), positions), significant in zip(tagged.items(), weaknesses, strict=True):
        sides = _like_for_like(scope.cells, positions)
        counts = [len(positions), *map(np.count_nonzero, sides)]
        means = [values[:, positions].mean(axis=1) for values in (scores, passes)]
        means += [np.einsum("re,e->r", passes, weights) / (weights.sum() or np.nan) for weights in sides]
        for name, *figures in zip(rows, *means, significant, strict=True):
            rows[name].append((name, task, tag, *counts, *figures))
    return rounded(pd.DataFrame([row for group in rows.values() for row in group], columns=TAG_COLUMNS))


def _like_for_like(cells: Integers, positions: list[int]) -> tuple[Floats, Floats]:
    """Weights for these episodes and for the rest, alike in each cell: traps gather in the harder tiers."""
    tagged = np.bincount(positions, minlength=len(cells)).astype(float)
    with_tag, without = np.bincount(cells, tagged)[cells], np.bincount(cells, 1 - tagged)[cells]
    return tagged * np.sign(without), (1 - tagged) * with_tag / np.maximum(without, 1)


def _weaknesses(passes: Floats, tags: list[list[int]], scope: Scope) -> NDArray[np.bool_]:
    """Tags by entries: whether failures gather on the tag, after Holm's correction over all the entry's tags."""
    found = np.zeros((len(tags), len(passes)), bool)
    if not tags:
        return found
    failed = passes <= 0.5  # With repeats: on at least half of the tries.
    sizes = np.bincount(scope.cells)
    failures = np.array([np.bincount(scope.cells, row) for row in failed], int)
    p_values = {}
    for number, positions in enumerate(tags):
        with_tag = np.bincount(scope.cells[positions], minlength=len(sizes))
        if (mixed := (with_tag > 0) & (with_tag < sizes)).any():
            compared = np.array(positions)[mixed[scope.cells[positions]]]
            observed = failed[:, compared].sum(axis=1)
            p_values[number] = p_more_with_tag(observed, failures[:, mixed], with_tag[mixed], sizes[mixed])
    for entry, family in enumerate(np.array(list(p_values.values())).T):
        found[list(p_values), entry] = holm(family).round(12) < scope.alpha
    return found
