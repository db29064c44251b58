"""A seeded simulation of --until-decided on 2,400 episodes in 24 cells: how often it errs, and what it saves.

Exits 1 if a best model is dropped in over 5% of runs, or if the four models below need over a quarter of the calls.
"""

import argparse
import sys

import numpy as np

from clerkbench.leaderboards.statistics import Design
from clerkbench.leaderboards.stopping import StoppingRule

EPISODES = 2400
CELLS = np.arange(EPISODES) % 24  # Stages take one episode from each cell in turn.
FOUR_MODELS = [0.9, 0.75, 0.6, 0.3]


def pass_or_fail(rng, means):
    return (rng.random((len(means), EPISODES)) < np.array(means)[:, None]).astype(float)


def partial(rng, means):
    means = np.array(means)[:, None]
    return rng.beta(3 * means, 3 * (1 - means), (len(means), EPISODES))


def mixed(rng, means):
    """Every second model is steady but for rare zeros, which is what fools a normal interval."""
    steady = np.array(means)[:, None] / 0.95 * (rng.random((len(means), EPISODES)) < 0.95)
    return np.where(np.arange(len(means))[:, None] % 2, steady, pass_or_fail(rng, means))


def decide(scores, margin=0.0):
    """The models kept, the share of a full run's calls that was made, and the verdict."""
    rule = StoppingRule(EPISODES, len(scores), margin)
    kept, calls, done = np.arange(len(scores)), 0, 0
    for size in rule.stages:
        calls, done = calls + len(kept) * (size - done), size
        look = rule.look(Design(CELLS[:size]), scores[kept, :size])
        kept = kept[look.kept]
        if look.verdict != "undecided":
            break
    return kept, calls / scores.size, look.verdict


def errors(rng, runs):
    print("Runs that dropped a best model, with all models equal at 0.7:\n")
    print("| Scores | 2 models | 3 | 5 | 10 |\n|---|--:|--:|--:|--:|")
    worst = 0
    for shape in (pass_or_fail, partial, mixed):
        shares = [np.mean([len(decide(shape(rng, [0.7] * n))[0]) < n for _ in range(runs)]) for n in (2, 3, 5, 10)]
        print(f"| {shape.__name__} | {' | '.join(f'{share:.1%}' for share in shares)} |")
        worst = max(worst, *shares)
    return worst


def savings(rng, runs):
    print("\n| True scores | Margin | Scores | Calls made | At worst | Decided | Best dropped |")
    print("|---|--:|---|--:|--:|--:|--:|")
    rows = [
        (FOUR_MODELS, 0),
        *(([0.8, round(0.8 - lead, 2)], 0) for lead in (0.2, 0.1, 0.05, 0.02, 0)),
        ([0.8, 0.8], 0.1),
    ]
    four = 0
    for means, margin in rows:
        for shape in (pass_or_fail, partial):
            kept, shares, verdicts = zip(*(decide(shape(rng, means), margin) for _ in range(runs)), strict=True)
            settled = np.mean([verdict != "undecided" for verdict in verdicts])
            lost = np.mean([0 not in models for models in kept])
            figures = f"{np.mean(shares):.0%} | {max(shares):.0%} | {settled:.0%} | {lost:.1%}"
            print(f"| {', '.join(map(str, means))} | {margin} | {shape.__name__} | {figures} |")
            four = max(four, np.mean(shares)) if means == FOUR_MODELS else four
    return four


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    runs, rng = parser.parse_args().runs, np.random.default_rng(0)
    wrongly_dropped, share_of_calls = errors(rng, runs), savings(rng, runs)
    sys.exit(int(wrongly_dropped > 0.05 or share_of_calls > 0.25))
