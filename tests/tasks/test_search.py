"""The exact search against brute force, and what holds for both tasks that use it."""

import json
from itertools import combinations, product
from random import Random

import pytest

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.task import UnsolvableError
from clerkbench.episodes.generate import draw_episode
from clerkbench.tasks import get_task
from clerkbench.tasks.search.case import Group
from clerkbench.tasks.search.generate import counts_at, draw_counts
from clerkbench.tasks.search.solve import UnprovenError, only_assignment

both_tasks = pytest.mark.parametrize("name", ["register_recovery", "payment_matching"])


def every_assignment(groups):
    fillings = [
        [
            items
            for count in group.counts
            for items in combinations(sorted(group.values), count)
            if sum(group.values[item] for item in items) == group.total
            and all(set(clue) & set(items) for clue in group.clues)
        ]
        for group in groups
    ]
    return [list(choice) for choice in product(*fillings) if len(set().union(*choice)) == sum(map(len, choice))]


def crowded_groups(rng):
    """Small values, so that ties and rival answers are common."""
    items, groups = list(range(10)), []
    rng.shuffle(items)
    spread = rng.choice((8, 40, 200))
    for own in (items[: rng.randint(1, 6)], items[6:8], items[rng.randint(7, 9) :]):
        values = {item: rng.randint(-spread // 4, spread) for item in range(10) if item in own or rng.randrange(5)}
        clues = [tuple(rng.sample(range(10), rng.randint(1, 4))) for _ in range(rng.choice((0, 0, 0, 1, 2)))]
        counts = range(len(own) - rng.randint(0, 1), len(own) + rng.randint(1, 2))
        groups.append(Group(sum(values[item] for item in own), counts, values, clues))
    return groups


def test_the_search_agrees_with_brute_force():
    outcomes = []
    for seed in range(400):
        groups = crowded_groups(Random(seed))
        fits = every_assignment(groups)
        outcomes.append(min(len(fits), 2))
        if len(fits) == 1:
            assert only_assignment(groups) == fits[0]
        else:
            with pytest.raises(UnsolvableError, match="More than one" if fits else "No assignment"):
                only_assignment(groups)
    assert all(outcomes.count(outcome) >= 20 for outcome in (0, 1, 2))


def test_the_search_gives_up_by_a_count_of_steps():
    groups = [Group(7, range(3, 4), {0: 1, 1: 2, 2: 4, 3: 8})]
    assert only_assignment(groups) == [(0, 1, 2)]
    with pytest.raises(UnprovenError, match="ran out of steps"):
        only_assignment(groups, max_steps=1)


@pytest.mark.parametrize(("allowed", "fewest_items"), [(range(2, 4), 4), (range(4, 6), 12), (range(5, 7), 20)])
def test_items_are_shared_out_in_groups_of_an_allowed_size(allowed, fewest_items):
    for items in range(fewest_items, 130):
        counts = draw_counts(Random(items), items, allowed)
        assert sum(counts) == items
        assert set(counts) <= set(allowed)


def test_a_step_of_the_dial_holds_from_its_own_size():
    steps = {8: range(2, 4), 20: range(3, 5)}
    assert [counts_at(size, steps)[0] for size in (8, 19, 20, 99)] == [2, 2, 3, 3]


@both_tasks
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_the_dial_sets_the_number_of_items(name, difficulty):
    sizes = get_task(name).sizes
    for size in (sizes[0], 33, *([sizes[-1]] if difficulty == "hard" else [])):
        episode = clerkbench.generate(name, difficulty, "dial", size=size)
        case = json.loads(episode.case)
        assert episode.size == len(case.get("entries") or case["items"]) == size


@both_tasks
def test_the_circular_always_matters(name):
    task = get_task(name)
    for key in range(20):
        case = task.generate(Draw(name, "medium", str(key))).case
        with pytest.raises(UnsolvableError):
            task.solve(case.model_copy(update={"circular": None}))


@both_tasks
def test_the_greedy_guess_does_worse_at_each_tier(name):
    task = get_task(name)

    def mean_score(difficulty, episodes):
        cases = [task.generate(Draw(name, difficulty, str(key))).case for key in range(episodes)]
        return sum(task.grade(task.solve(case), task.naive(case)).score for case in cases) / episodes

    assert mean_score("easy", 20) > mean_score("medium", 20) > mean_score("hard", 3)


@both_tasks
def test_every_layout_and_language_prints_every_group(name):
    tags = set()
    for key in range(90):
        episode = draw_episode(Draw(name, "medium", str(key), size=9, may_hold_out=True), "test")
        tags.update(episode.tags)
        (groups,) = json.loads(episode.answer).values()
        assert all(str(label) in episode.documents for group, items in groups.items() for label in (group, *items))
    assert sum(tag.startswith("layout:") for tag in tags) == 3 * 8
    assert sum(tag.startswith("language:") for tag in tags) == 3
