"""Intervals and paired tests for weighted means of bounded scores. docs/statistics.md explains the method.

The test is Gaffke's (2005), with weights and cells added. It serves both, so an interval excludes zero exactly when its
p-value is under 0.05. It uses no random numbers. On pass/fail scores in one cell it is Clopper and Pearson's interval
and McNemar's exact test.
"""

from functools import reduce
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaincinv, gammaln

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ALPHA = 0.05
_HALVINGS = 30  # Places a bound to within 1e-9.


class Interval(NamedTuple):
    """One value for each row of the input; NaN where the row had one."""

    mean: Floats
    low: Floats
    high: Floats


class Design:
    """Which cell each episode was drawn in. Cells weigh the same, unless `pooled` makes episodes do so."""

    def __init__(self, cells: Integers, pooled: bool = False, alpha: float = ALPHA) -> None:
        self._alpha = alpha  # The chance that an interval misses.
        _, self._cells, self._sizes = np.unique(cells, return_inverse=True, return_counts=True)
        weights = np.ones(len(cells)) if pooled else 1 / self._sizes[self._cells]
        self._weights = weights / weights.sum()

    def mean(self, scores: Floats) -> Floats:
        """`scores` has a row for each entry and a column for each episode, from 0 to 1."""
        means: Floats = np.einsum("re,e->r", scores, self._weights)
        return means

    def estimate(self, scores: Floats) -> Interval:
        mean = self.mean(scores)
        from_below, from_above = np.split(self._lower_bound(np.vstack([scores, 1 - scores])), 2)
        return Interval(*(np.where(np.isnan(mean), np.nan, value) for value in (mean, from_below, 1 - from_above)))

    def difference(self, first: Floats, second: Floats) -> Interval:
        """`first` less `second`, on the same episodes."""
        return Interval(*(2 * value - 1 for value in self.estimate(_lead(first, second))))

    def p_value(self, first: Floats, second: Floats) -> Floats:
        """Two-sided, for no difference between the true means."""
        lead = _lead(first, second)
        tie, within = np.full(len(lead), 0.5), self._share_within_cells(lead)
        one_sided = np.minimum(self._test(lead, tie, within), self._test(1 - lead, tie, within))
        p_values: Floats = np.minimum(1, 2 * one_sided)
        return p_values

    def p_ahead(self, first: Floats, second: Floats, by: float) -> Floats:
        """One-sided, for the claim that the true lead of `first` is at most `by`."""
        lead = _lead(first, second)
        return self._test(lead, np.full(len(lead), (by + 1) / 2), self._share_within_cells(lead))

    def _lower_bound(self, scores: Floats) -> Floats:
        within = self._share_within_cells(scores)
        bound = np.zeros(len(scores))
        for halving in range(1, _HALVINGS + 1):
            higher = bound + 0.5**halving
            bound = np.where(self._test(scores, higher, within) <= self._alpha / 2, higher, bound)
        return bound

    def _test(self, scores: Floats, level: Floats, within: Floats) -> Floats:
        """The p-value for the claim that the true mean is at most `level`.

        Each episode's distance from the level gets an exponential weight, and so does one unseen episode that
        scores 0. The p-value is the chance that the losses outweigh the gains, each sum taken as gamma-distributed.
        """
        distance = (scores - level[:, None]) * self._weights
        gains = np.maximum(distance, 0)
        losses = gains - distance
        unseen = self._weights.max() * level
        gain, loss = gains.sum(axis=1), losses.sum(axis=1) + unseen
        with np.errstate(divide="ignore", invalid="ignore"):
            gain_scale = within * _squares(gains) / gain
            loss_scale = (within * _squares(losses) + unseen**2) / loss
            chance = betainc(gain / gain_scale, loss / loss_scale, loss_scale / (gain_scale + loss_scale))
        return np.where(gain_scale > 0, chance, 1.0)

    def _share_within_cells(self, scores: Floats) -> Floats:
        """Cells are fixed, so the spread between them is no noise. A small cell borrows the overall spread."""
        if len(self._sizes) == 1:
            return np.ones(len(scores))
        cell_means = np.array([np.bincount(self._cells, row) for row in scores]).reshape(-1, len(self._sizes))
        about_cell = (scores - (cell_means / self._sizes)[:, self._cells]) * self._weights
        about_mean = (scores - self.mean(scores)[:, None]) * self._weights
        within = _squares(about_cell) + _squares(about_mean / np.sqrt(self._sizes[self._cells]))
        total = _squares(about_mean)
        varies = total > 1e-24  # Anything less is rounding.
        return np.where(varies, within / np.where(varies, total, 1), 1.0)


def _lead(first: Floats, second: Floats) -> Floats:
    """A difference as a score: from 0 to 1, with a tie at one half."""
    return (first - second + 1) / 2


def _squares(rows: Floats) -> Floats:
    sums: Floats = np.einsum("re,re->r", rows, rows)
    return sums


def exact_share(hits: Floats, trials: Floats, alpha: float = ALPHA) -> Interval:
    """Clopper and Pearson's interval. All three figures are NaN where there was no trial."""
    misses = np.maximum(trials - hits, 0)
    low = np.where(hits > 0, betaincinv(hits, misses + 1, alpha / 2), 0)
    high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - alpha / 2), 1)
    return Interval(*(np.where(trials > 0, value, np.nan) for value in (hits / np.maximum(trials, 1), low, high)))


def p_more_with_tag(observed: Integers, failures: Integers, tagged: Integers, sizes: Integers) -> Floats:
    """For each entry, the chance of so many failures on a tag's episodes, if each cell's fell where they liked.

    This is Fisher's exact test, one-sided and by strata. `failures` is entries by cells, and the last two go by cell.
    """
    by_cell = []
    for failed, drawn, size in zip(failures.T, tagged, sizes, strict=True):
        hits, failed = np.arange(drawn + 1), failed[:, None]
        by_cell.append(
            np.exp(_log_ways(failed, hits) + _log_ways(size - failed, drawn - hits) - _log_ways(size, drawn))
        )
    return np.array(
        [reduce(np.convolve, chances)[seen:].sum() for seen, *chances in zip(observed, *by_cell, strict=True)]
    )


def _log_ways(among: Integers, chosen: Integers) -> Floats:
    """Minus infinity where there is no way."""
    ways: Floats = gammaln(among + 1) - gammaln(chosen + 1) - gammaln(np.maximum(among - chosen + 1, 0))
    return ways


def holm(p_values: Floats) -> Floats:
    """Corrected so that the chance of any false finding among all these tests stays under the threshold."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(corrected, 1)


def pass_every_try(passes: Floats, k: int) -> Floats:
    """pass^k for each episode (row): the share of the ways to pick k of its tries in which all k passed."""
    tries = passes.shape[1]
    shares = np.array([comb(passed, k) / comb(tries, k) for passed in range(tries + 1)])
    chosen: Floats = shares[passes.sum(axis=1).astype(int)]
    return chosen
