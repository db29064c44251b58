"""Simulate boards whose true scores are known, and check the intervals and the ranking against them.

    python perf/intervals.py [--draws N] [--boards N]

Exits 1 unless every coverage is at least 93%, and at most 6% of boards of equal models show a difference.
"""

import argparse
import sys
from collections.abc import Callable

import numpy as np
from numpy.random import Generator, default_rng

from clerkbench.leaderboards.statistics import ALPHA, Design, Floats, Integers, holm

CELLS = 24
SIZES = (24, 240, 2400)
TRUTHS = (0.005, 0.03, 0.2, 0.5, 0.8, 0.97, 0.995)
MODELS = 20


def tiered(means: Floats, cells: Integers) -> Floats:
    """Easy cells above the mean and hard ones below, by 90% of the room that there is."""
    return means + (cells % 3 - 1) * 0.9 * np.minimum(means, 1 - means)


def partial_credit(rng: Generator, means: Floats) -> Floats:
    return rng.beta(2 * means, 2 * (1 - means))


def rare_zeros(rng: Generator, means: Floats) -> Floats:
    """Steady partial credit with an occasional total failure, which a small sample may not show."""
    steady = (means + np.minimum(1, means / 0.9)) / 2
    return steady * (rng.random(means.shape) < means / steady)


# Each draws scores with the given means.
SHAPES: dict[str, Callable[[Generator, Floats, Integers], Floats]] = {
    "pass or fail": lambda rng, means, cells: 1.0 * (rng.random(means.shape) < means),
    "pass or fail, tiers apart": lambda rng, means, cells: 1.0 * (rng.random(means.shape) < tiered(means, cells)),
    "partial credit": lambda rng, means, cells: partial_credit(rng, means),
    "partial credit, tiers apart": lambda rng, means, cells: partial_credit(rng, tiered(means, cells)),
    "steady, with rare zeros": lambda rng, means, cells: rare_zeros(rng, means),
    "4 tries that mostly agree": lambda rng, means, cells: rng.binomial(4, rng.beta(means / 2, (1 - means) / 2)) / 4,
}


def even_cells(episodes: int) -> Integers:
    return np.arange(episodes) % CELLS


def uneven_cells(episodes: int) -> Integers:
    """One episode in each cell, and all the rest in a quarter of them."""
    return np.concatenate([np.arange(CELLS), np.arange(episodes - CELLS) % (CELLS // 4)])


def interval_record(shape: str, cells: Integers, truth: float, draws: int, rng: Generator) -> tuple[float, float]:
    """How often the interval covers the truth, and its mean width over that of the normal interval."""
    scores = SHAPES[shape](rng, np.full((draws, len(cells)), truth), cells)
    batches = [Design(cells).estimate(batch) for batch in np.array_split(scores, max(1, scores.size // 25_000))]
    _, low, high = np.concatenate(batches, axis=1)
    normal = 2 * 1.96 * scores.std(axis=1, ddof=1) / np.sqrt(len(cells))
    return np.mean((low <= truth) & (truth <= high)), np.mean(high - low) / normal.mean()


def false_differences(shapes: list[str], cells: Integers, truth: float, boards: int, rng: Generator) -> float:
    """The share of boards of equal models, which take these shapes in turn, on which any pair differs."""
    design, means, found = Design(cells), np.full(len(cells), truth), 0
    for _ in range(boards):
        scores = np.array([SHAPES[shapes[model % len(shapes)]](rng, means, cells) for model in range(MODELS)])
        p_values = [design.p_value(scores[place - 1], scores[place:]) for place in range(1, MODELS)]
        found += holm(np.concatenate(p_values)).min() < ALPHA
    return found / boards


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--draws", type=int, default=2000, help="Samples for each coverage.")
    parser.add_argument("--boards", type=int, default=1000, help="Boards for each rate of false differences.")
    options = parser.parse_args()
    rng, coverages, false_rates = default_rng(0), [], []
    print(f"Lowest coverage over true scores {TRUTHS}, at {SIZES} episodes; then width over normal at {SIZES[-1]}")
    for shape in SHAPES:
        records = np.array(
            [[interval_record(shape, even_cells(n), t, options.draws, rng) for t in TRUTHS] for n in SIZES]
        )
        coverages += (lowest := records[..., 0].min(axis=1).tolist())
        print(f"{shape:28}", *(f"{c:6.1%}" for c in lowest), " |", *(f"{w:5.2f}" for w in records[-1, :, 1]))
    for n in (30, 60, 240):
        records = [interval_record(s, uneven_cells(n), t, options.draws, rng) for s in SHAPES for t in TRUTHS]
        coverages.append(min(coverage for coverage, _ in records))
        print(f"{f'uneven cells, {n} episodes':28} {coverages[-1]:6.1%}")
    print(f"\nBoards of {MODELS} equal models with any false difference, at {SIZES} episodes, then 60 in uneven cells")
    for name, shapes, truth in (
        ("pass or fail at 0.5", ["pass or fail"], 0.5),
        ("tiers apart at 0.5", ["pass or fail, tiers apart"], 0.5),
        ("partial credit at 0.8", ["partial credit"], 0.8),
        ("all shapes at 0.9", list(SHAPES), 0.9),
    ):
        layouts = [*map(even_cells, SIZES), uneven_cells(60)]
        false_rates += (rates := [false_differences(shapes, cells, truth, options.boards, rng) for cells in layouts])
        print(f"{name:28}", *(f"{rate:6.1%}" for rate in rates))
    return int(min(coverages) < 0.93 or max(false_rates) > 0.06)


if __name__ == "__main__":
    sys.exit(main())
