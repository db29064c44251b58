from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from clerkbench.leaderboards.statistics import Design, holm, pass_every_try


def one_cell(episodes):
    return Design(np.zeros(episodes, int))


def every_count(episodes):
    """Row k passes k episodes."""
    return 1.0 * (np.arange(episodes) < np.arange(episodes + 1)[:, None])


@pytest.mark.parametrize("cells", [np.zeros(24, int), np.arange(24)], ids=["one cell", "one episode a cell"])
def test_pass_or_fail_gives_the_clopper_pearson_interval(cells):
    estimate = Design(cells).estimate(every_count(24))
    exact = [stats.binomtest(passed, 24).proportion_ci() for passed in range(25)]
    assert np.allclose(np.column_stack([estimate.low, estimate.high]), exact, atol=1e-8)
    assert (estimate.low[24], estimate.high[24]) == pytest.approx((0.8575, 1), abs=1e-4)


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (6, 0), (3, 11), (20, 20), (40, 12)])
def test_pass_or_fail_gives_mcnemars_exact_test(wins, losses):
    first, second = (np.repeat([[a, b, 1.0]], [wins, losses, 30], axis=1) for a, b in ((1, 0), (0, 1)))
    exact = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1
    assert one_cell(first.size).p_value(first, second)[0] == pytest.approx(exact)


@pytest.mark.parametrize("episodes", [24, 240, 2400])
@pytest.mark.parametrize("truth", [0.005, 0.5, 0.995])
@pytest.mark.parametrize("partial_credit", [False, True])
def test_intervals_cover_the_truth(episodes, truth, partial_credit):
    rng, shape = np.random.default_rng(1), (200 if episodes == 2400 else 600, episodes)
    scores = rng.beta(2 * truth, 2 - 2 * truth, shape) if partial_credit else 1.0 * (rng.random(shape) < truth)
    _, low, high = Design(np.arange(episodes) % 24).estimate(scores)
    assert np.mean((low <= truth) & (truth <= high)) >= 0.93
    if episodes == 2400:
        assert np.mean(high - low) <= 1.25 * np.mean(2 * 1.96 * scores.std(axis=1) / np.sqrt(episodes))


def test_a_cell_of_one_episode_weighs_as_much_as_a_cell_of_a_hundred():
    design, scores = Design(np.array([0] + [1] * 100)), np.array([[0.0] + [1.0] * 100])
    mean, low, high = design.estimate(scores)
    assert mean == pytest.approx(0.5)
    assert low < 0.2
    assert high > 0.8
    assert design.p_value(np.ones((1, 101)), scores) > 0.05


def test_the_gap_between_cells_is_not_taken_for_noise():
    cells = np.repeat([0, 1], 200)
    scores = 1.0 * (np.random.default_rng(2).random((1, 400)) < np.where(cells, 0.95, 0.05))
    fixed, mixed = Design(cells).estimate(scores), one_cell(400).estimate(scores)
    assert fixed.high - fixed.low < 0.6 * (mixed.high - mixed.low)


def test_a_steady_small_lead_is_no_proof_against_rare_zeros():
    # The true means are equal if the first scores 0 one time in ten, and 8% of such samples show no 0.
    assert one_cell(24).p_value(np.ones((1, 24)), np.full((1, 24), 0.9)) > 0.08
    assert one_cell(240).p_value(np.ones((1, 240)), np.full((1, 240), 0.9)) < 1e-9


@pytest.mark.parametrize("episodes", [24, 240])
def test_twenty_equal_models_rarely_differ(episodes):
    rng, design = np.random.default_rng(3), Design(np.arange(episodes) % 24)
    first, second = np.array(list(combinations(range(20), 2))).T
    boards = 1.0 * (rng.random((200, 20, episodes)) < rng.random((200, 1, episodes)))
    assert np.mean([holm(design.p_value(board[first], board[second])).min() < 0.05 for board in boards]) <= 0.06


SCORES = st.sampled_from([0.0, 1.0, 0.4]) | st.floats(0, 1).map(lambda score: round(score, 9))


@given(st.lists(st.tuples(st.integers(0, 3), SCORES, SCORES), min_size=1, max_size=60))
def test_an_interval_holds_its_estimate_and_agrees_with_its_p_value(episodes):
    cells, first, second = map(np.array, zip(*episodes, strict=True))
    design = Design(cells)
    mean, low, high = design.estimate(first[None])
    assert 0 <= low <= mean + 1e-9 <= high + 2e-9 <= 1 + 2e-9
    assert high > low
    difference = design.difference(first[None], second[None])
    assert (design.p_value(first[None], second[None]) < 0.05) == (difference.low > 0 or difference.high < 0)


def test_a_row_with_a_gap_has_no_estimate():
    assert np.isnan(Design(np.array([0, 0, 1])).estimate(np.array([[1, np.nan, 1]]))).all()


def test_holm():
    assert holm(np.array([0.04, 0.005, 0.03, 0.9])) == pytest.approx([0.09, 0.02, 0.09, 0.9])


def test_pass_k_is_counted_per_episode():
    passes = np.array([[1, 1, 1, 1], [1, 0, 1, 1], [0, 0, 1, 0]], float)
    assert pass_every_try(passes, 2) == pytest.approx([1, 0.5, 0])


@pytest.mark.parametrize("episodes", [12, 48, 96])
@pytest.mark.parametrize("spread", [0.3, 2, 10])
def test_the_closed_form_agrees_with_gaffkes_test_by_monte_carlo(episodes, spread):
    rng = np.random.default_rng(episodes)
    first, second = rng.beta(spread * 0.7, spread * 0.3, (2, 1, episodes))
    # Gaffke's p-value: the chance that a uniformly random weighting of the sample, and of one 0, is at most the level.
    means = rng.dirichlet(np.ones(episodes + 1), 8_000_000 // episodes) @ np.append((first - second + 1) / 2, 0)
    for p_value, error in {0.005: 0.3, 0.025: 0.15, 0.2: 0.1}.items():  # The gamma fit loosens in the tail.
        lead = 2 * np.quantile(means, p_value) - 1
        assert one_cell(episodes).p_ahead(first, second, lead)[0] == pytest.approx(p_value, rel=error)
