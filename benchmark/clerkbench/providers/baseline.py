"""The `baseline/` provider. It knows each reply without a call, so it needs no key, no budget and no pacing."""

from collections.abc import Callable

from clerkbench.core.episode import Episode
from clerkbench.core.messages import text_of
from clerkbench.episodes.baselines import BASELINES, DevEpisodes
from clerkbench.tasks import one_call_task


def known_replies(name: str, dev_episodes: DevEpisodes) -> Callable[[Episode], str]:
    """The baseline's reply to an episode, worked out once however often a run is planned."""
    play = BASELINES[name](dev_episodes)
    replies: dict[str, str] = {}

    def reply(episode: Episode) -> str:
        if episode.id not in replies:
            one_call_task(episode.task)  # One reply cannot stand for a conversation.
            replies[episode.id] = text_of(play(episode)[-1])
        return replies[episode.id]

    return reply
