"""What a server can play."""

from typing import Any, NamedTuple

from clerkbench.core.episode import DIFFICULTIES
from clerkbench.dataset.releases import RELEASES, current_release
from clerkbench.env.reset_arguments import Reset
from clerkbench.env.stored_episodes import StoredEpisodes
from clerkbench.tasks import TASK_NAMES, get_task


class Offer(NamedTuple):
    track: str
    task_name: str
    difficulty: str
    split: str
    episodes: int | None  # None where they are made on demand.


def fresh_offers() -> list[Offer]:
    tracks = dict.fromkeys(release.track for release in RELEASES)
    pairs = [(track, task) for track in tracks for task in current_release(track).tasks]
    pairs += [(current_release(task=task).track, task) for task in TASK_NAMES]  # A new task is in no release yet.
    return [Offer(*pair, difficulty, "train", None) for pair in dict.fromkeys(pairs) for difficulty in DIFFICULTIES]


def stored_offers(stored: StoredEpisodes) -> list[Offer]:
    track, parts = stored.dataset.track, stored.dataset.manifest.parts
    return [Offer(track, part.task, part.difficulty, part.split, part.episodes) for part in parts]


def list_tasks(own: StoredEpisodes | None) -> list[dict[str, Any]]:
    offers = stored_offers(own) if own else fresh_offers()
    return [
        {
            "task_name": task,
            "description": get_task(task).description,
            "default_difficulty": Reset.read({"task_name": task}, own).difficulty,
            "tracks": list(dict.fromkeys(offer.track for offer in offers if offer.task_name == task)),
        }
        for task in dict.fromkeys(offer.task_name for offer in offers)
    ]
