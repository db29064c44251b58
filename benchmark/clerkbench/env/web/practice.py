"""The page's episodes. They alone show their answers, so no training client's reset can reach them."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.papers import SCAN_TRACK
from clerkbench.env.catalogue import Offer, fresh_offers, stored_offers
from clerkbench.env.reset_arguments import Reset
from clerkbench.env.starting import Starter
from clerkbench.env.stored_episodes import open_stored
from clerkbench.episodes.scan import check_can_draw
from clerkbench.tasks import get_task

KEY_PREFIX = "web."  # A reset's key is digits alone, and training_dataset's begins with one.
EPISODES_KEPT = 32  # A hard search or a scan takes seconds to make again.


class Choice(BaseModel, frozen=True, extra="forbid", strict=True):
    track: str
    task_name: str
    difficulty: str
    split: str
    seed: int


class Practice:
    def __init__(self, starter: Starter, show_own_answers: bool) -> None:
        # A stored dataset has no episodes to set apart, so whoever sees its answers could use them anywhere.
        self.shows_answers = starter.own is None or show_own_answers
        self._starter = starter
        self._made: dict[Choice, Episode] = {}

    def menu(self) -> dict[str, Any]:
        offers, own = self._offers(), self._starter.own
        return {
            "dataset": own.dataset.manifest.label if own else None,
            "offers": [offer._asdict() for offer in offers],
            "descriptions": {offer.task_name: get_task(offer.task_name).description for offer in offers},
        }

    async def open(self, choice: Choice) -> tuple[Reset, Episode]:
        cell = (choice.track, choice.task_name, choice.difficulty, choice.split)
        if not any(offer[: len(cell)] == cell for offer in self._offers()):
            raise InputError("This server has no such episode. Choose one above.")
        asked = replace(Reset.read(choice.model_dump(), self._starter.own), key_prefix=KEY_PREFIX)
        episode = self._made.pop(choice, None) or await self._starter.make(asked)
        self._made[choice] = episode
        if len(self._made) > EPISODES_KEPT:
            del self._made[next(iter(self._made))]
        return asked, episode

    def _offers(self) -> list[Offer]:
        if self._starter.own:
            return stored_offers(self._starter.own)
        try:
            check_can_draw()
        except InputError:  # The frozen scans need no extra, and their answers are public.
            frozen = [offer for offer in stored_offers(open_stored(track=SCAN_TRACK)) if offer.split == "test"]
            return [offer for offer in fresh_offers() if offer.track != SCAN_TRACK] + frozen
        return fresh_offers()
