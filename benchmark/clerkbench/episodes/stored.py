"""The typed case and solution that an episode stores as JSON text."""

from typing import Any

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.tasks import get_task


def check_episode(given: object) -> None:
    if not isinstance(given, Episode):
        raise InputError(f"Pass one episode from clerkbench.load or clerkbench.generate, not {type(given).__name__}.")


def case_of(episode: Episode) -> Any:
    return get_task(episode.task).case_type.model_validate_json(episode.case)


def solution_of(episode: Episode) -> Any:
    return get_task(episode.task).solution_type.model_validate_json(episode.solution)
