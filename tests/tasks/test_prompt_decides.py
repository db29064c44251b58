"""Change one fact of a case: if the answer changes, so must the printed text."""

from functools import partial

import pytest

import clerkbench
from changed_facts import hidden_facts
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.episodes.render import shipped_templates
from clerkbench.tasks import ONE_CALL_TASK_NAMES, get_task

EPISODES, CHANGES_PER_EPISODE = 4, 40


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("name", ONE_CALL_TASK_NAMES)
def test_no_fact_that_decides_the_answer_is_left_unprinted(name, difficulty):
    if get_task(name).kind == "search" and difficulty == "hard":
        episodes = sorted(clerkbench.load(name, difficulty, "dev"), key=lambda episode: episode.size)[:1]
    else:
        episodes = clerkbench.load(name, difficulty, limit=EPISODES)
    show = partial(shipped_templates().print_case, name)
    assert {fact for episode in episodes for fact in hidden_facts(episode, CHANGES_PER_EPISODE, show)} == {None}
