"""Three reference players that need no model."""

from collections.abc import Callable, Sequence
from functools import cache

from clerkbench.core.episode import Episode
from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import Message
from clerkbench.core.task import AgentTask
from clerkbench.episodes.conversation import reference_turns, scripted_turns
from clerkbench.episodes.grade import grade
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import get_task

Player = Callable[[Episode], list[Message]]  # Gives its own messages: any turns of tool calls, then its answer.
DevEpisodes = Callable[[str, str], Sequence[Episode]]  # Those to fit on, for a task and a difficulty.


def _oracle(_: DevEpisodes) -> Player:
    return reference_turns


def _naive(_: DevEpisodes) -> Player:
    def play(episode: Episode) -> list[Message]:
        if episode.misread:
            return scripted_turns([], episode.misread)
        task, case = get_task(episode.task), case_of(episode)
        turns, answer = task.naive(case) if isinstance(task, AgentTask) else ([], task.naive(case))
        return scripted_turns(turns, to_json(answer))

    return play


def _blind(dev_episodes: DevEpisodes) -> Player:
    @cache
    def fitted(name: str, difficulty: str) -> list[Message]:
        task, episodes = get_task(name), dev_episodes(name, difficulty)
        if isinstance(task, AgentTask):
            return max(map(reference_turns, episodes), key=lambda turns: sum(grade(e, turns).score for e in episodes))
        return scripted_turns([], to_json(task.blind([solution_of(episode) for episode in episodes])))

    return lambda episode: fitted(episode.task, episode.difficulty)


BASELINES: dict[str, Callable[[DevEpisodes], Player]] = {
    "baseline/oracle": _oracle,
    "baseline/naive": _naive,
    "baseline/blind": _blind,
}
