"""A seeded simulation: how many episodes find a lead of a given size four times in five, between two models."""

import numpy as np

from clerkbench.leaderboards.statistics import ALPHA, Design

RUNS = 400
SIZES = (24, 48, 96, 144, 240, 360, 600, 960, 1200, 1800, 2400, 3600, 4800, 7200, 9600)


def found(rng, lead, disagree, episodes):
    """Pass/fail scores, on which the two models differ in the share `disagree` of episodes."""
    luck = rng.random((RUNS, episodes))
    wins = (disagree + lead) / 2
    first, second = luck < wins, (luck >= wins) & (luck < disagree)
    return np.mean(Design(np.arange(episodes) % 24).p_value(first * 1.0, second * 1.0) < ALPHA)


if __name__ == "__main__":
    rng, leads = np.random.default_rng(0), (0.2, 0.1, 0.05, 0.02)
    print(f"| The models disagree on | {' | '.join(f'{lead * 100:g} points' for lead in leads)} |\n|---{'|--:' * 4}|")
    for disagree in (0.2, 0.4):
        needed = (next(n for n in SIZES if found(rng, lead, disagree, n) >= 0.8) for lead in leads)
        print(f"| {disagree:.0%} of episodes | {' | '.join(f'{n:,}' for n in needed)} |")
