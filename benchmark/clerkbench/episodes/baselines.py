"""Three reference players that need no model."""

from collections.abc import Callable
from functools import cache

from clerkbench.core.episode import Episode
from clerkbench.core.jsontext import to_json
from clerkbench.dataset.loading import load
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import one_call_task


@cache
def _blind(task: str, difficulty: str) -> str:
    # Always fitted on the release's dev split: other datasets need not have one.
    return to_json(one_call_task(task).blind([solution_of(episode) for episode in load(task, difficulty, "dev")]))


BASELINES: dict[str, Callable[[Episode], str]] = {
    "baseline/oracle": lambda episode: episode.answer,
    "baseline/naive": lambda episode: to_json(one_call_task(episode.task).naive(case_of(episode))),
    "baseline/blind": lambda episode: _blind(episode.task, episode.difficulty),
}
