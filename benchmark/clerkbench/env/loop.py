"""The reset/step loop. Every server route plays an episode through this and nothing else."""

from pathlib import Path
from typing import Any

from clerkbench.core.episode import Episode
from clerkbench.env.answer_episode import AnswerEpisode
from clerkbench.env.live_episode import LiveEpisode
from clerkbench.env.reset_arguments import Reset
from clerkbench.env.stored_episodes import open_stored
from clerkbench.env.tool_episode import ToolEpisode
from clerkbench.tasks import get_task


def reset(dataset: str | Path | None = None, **arguments: Any) -> LiveEpisode:
    """Start an episode in this process. Never pass it a remote player's arguments: `dataset` names a path."""
    asked = Reset.read(arguments, None if dataset is None else open_stored(dataset))
    return begin(asked, asked.episode())


def begin(asked: Reset, episode: Episode) -> LiveEpisode:
    kind = ToolEpisode if get_task(episode.task).kind == "agent" else AnswerEpisode
    return kind(asked, episode)
