"""A trap is named as a weakness only on evidence, and every trap is explained."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

from clerkbench.core.task import TRAP_TAG
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.releases import RELEASES
from clerkbench.dataset.selection import Selection
from clerkbench.journal.records import Entry
from clerkbench.leaderboards.by_tag import by_tag
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import Scorecard
from clerkbench.leaderboards.statistics import p_more_with_tag
from clerkbench.tasks import get_task


@pytest.fixture(scope="module")
def scope():
    return Scope(open_dataset(), Selection())


def weaknesses(scope, chances, models):
    """Of models that pass each episode by its chance."""
    rng, cards = np.random.default_rng(0), []
    for name in map(str, range(models)):
        cards.append(card := Scorecard(name, "model", Entry(id=name, model=name, name=name), scope, None))
        card.scores = card.passes = (rng.random(len(scope.episodes)) < chances).astype(float)[:, None]
    return by_tag(cards, scope).query("significant")


def test_few_coin_flip_models_get_any_weakness_even_if_hard_is_harder(scope):
    by_tier = [{"easy": 0.97, "medium": 0.6, "hard": 0.2}[episode.difficulty] for episode in scope.episodes]
    for chances in (0.5, np.array(by_tier)):
        assert weaknesses(scope, chances, 200)["model"].nunique() <= 14


def test_a_planted_weakness_is_found(scope):
    chances = np.array([0.3 if "trap:tolerated_price" in episode.tags else 0.9 for episode in scope.episodes])
    found = weaknesses(scope, chances, 20)
    assert (found["tag"] == "trap:tolerated_price").sum() >= 18  # Chance hides it from a few.


def test_in_one_cell_the_test_is_fishers():
    p_value = p_more_with_tag(np.array([7]), np.array([[12]]), np.array([10]), np.array([40]))
    assert p_value[0] == pytest.approx(fisher_exact([[7, 3], [5, 25]], "greater").pvalue)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_every_trap_of_a_release_has_a_sentence(release):
    traps = {(e.task, tag) for _, e in open_dataset(release.name).rows() for tag in e.tags if tag.startswith(TRAP_TAG)}
    assert traps
    assert [(task, tag) for task, tag in traps if tag.removeprefix(TRAP_TAG) not in get_task(task).trap_meanings] == []
