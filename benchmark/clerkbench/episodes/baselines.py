"""Three reference players that need no model."""

from collections.abc import Callable, Sequence
from functools import cache

from clerkbench.core.episode import Episode
from clerkbench.core.jsontext import to_json
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import one_call_task

Player = Callable[[Episode], str]  # Gives its reply.
DevEpisodes = Callable[[str, str], Sequence[Episode]]  # Those to fit on, for a task and a difficulty.


def _oracle(_: DevEpisodes) -> Player:
    return lambda episode: episode.answer


def _naive(_: DevEpisodes) -> Player:
    return lambda episode: to_json(one_call_task(episode.task).naive(case_of(episode)))


def _blind(dev_episodes: DevEpisodes) -> Player:
    @cache
    def fitted(task: str, difficulty: str) -> str:
        return to_json(one_call_task(task).blind([solution_of(episode) for episode in dev_episodes(task, difficulty)]))

    return lambda episode: fitted(episode.task, episode.difficulty)


BASELINES: dict[str, Callable[[DevEpisodes], Player]] = {
    "baseline/oracle": _oracle,
    "baseline/naive": _naive,
    "baseline/blind": _blind,
}
