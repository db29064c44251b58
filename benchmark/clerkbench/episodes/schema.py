"""The JSON Schema of an episode's answer."""

from copy import deepcopy

from clerkbench.core.episode import Episode
from clerkbench.core.schemas import Schema
from clerkbench.episodes.stored import check_episode, solution_of
from clerkbench.tasks import one_call_task


def schema(episode: Episode) -> Schema:
    """It holds only the names and types that the prompt asks for. An agent task has none."""
    check_episode(episode)
    return deepcopy(one_call_task(episode.task).schema(solution_of(episode)))  # Tasks share their parts.
