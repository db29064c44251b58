"""The `baseline/` provider. It knows each reply without a call, so it needs no key, no budget and no pacing."""

from clerkbench.core.episode import Episode
from clerkbench.core.messages import Message
from clerkbench.episodes.baselines import BASELINES, DevEpisodes, Player


def known_replies(name: str, dev_episodes: DevEpisodes) -> Player:
    """The baseline's messages in an episode, worked out once however often a run is planned."""
    play = BASELINES[name](dev_episodes)
    replies: dict[str, list[Message]] = {}

    def reply(episode: Episode) -> list[Message]:
        if episode.id not in replies:
            replies[episode.id] = play(episode)
        return replies[episode.id]

    return reply
