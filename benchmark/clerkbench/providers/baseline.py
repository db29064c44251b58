"""The `baseline/` provider. It knows each reply without a call, so it needs no key, no budget and no pacing."""

from collections.abc import Callable

from clerkbench.core.episode import Episode
from clerkbench.episodes.baselines import BASELINES, DevEpisodes


def known_replies(name: str, dev_episodes: DevEpisodes) -> Callable[[Episode], str]:
    """The baseline's reply to an episode, worked out once however often a run is planned."""
    play = BASELINES[name](dev_episodes)
    replies: dict[str, str] = {}

    def reply(episode: Episode) -> str:
        if episode.id not in replies:
            replies[episode.id] = play(episode)
        return replies[episode.id]

    return reply
