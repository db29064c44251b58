"""Which episode a plain HTTP call is about."""

from collections import OrderedDict
from dataclasses import dataclass
from time import monotonic
from typing import Any

from clerkbench.core.errors import InputError
from clerkbench.env.actions import Action
from clerkbench.env.live_episode import LiveEpisode, OutOfTurnError, Step


class UnknownEpisodeError(InputError):
    """No such episode is kept."""


class FullError(InputError):
    """There is no room for another episode."""


@dataclass
class _Session:
    play: LiveEpisode
    named: bool  # A call has given its id, so somebody is keeping track of it.
    touched: float


class Sessions:
    """Not for threads: every method runs to its end on the server's event loop."""

    def __init__(self, limit: int, idle_seconds: float, one_episode: bool = False) -> None:
        self._one_episode = one_episode  # Every reset replaces it.
        self._limit = limit
        self._idle_seconds = idle_seconds
        self._open: OrderedDict[str, _Session] = OrderedDict()  # Longest idle first.
        self._closed: OrderedDict[str, dict[str, Any]] = OrderedDict()  # Final states, oldest first.

    def add(self, play: LiveEpisode, named: bool, replace: bool) -> None:
        self._expire()
        if replace or self._one_episode:
            for key, session in list(self._open.items()):
                if self._one_episode or not session.named or key == play.id:
                    self._close(key, "replaced")
        if play.id in self._open:
            raise OutOfTurnError('An open episode has this episode_id. Choose another, or add "replace": true.')
        if len(self._open) >= self._limit:
            self._make_room()
        self._closed.pop(play.id, None)
        self._open[play.id] = _Session(play, named, monotonic())

    def step(self, action: Action) -> Step:
        key = self._meant(action.episode_id)
        if key in self._closed:
            raise OutOfTurnError(f"The episode is over ({self._closed[key]['ended']}). Reset to start another.")
        step = self._open[key].play.step(action)
        if step.done:
            self._close(key, "finished")
        return step

    def state(self, episode_id: str | None) -> dict[str, Any]:
        key = self._meant(episode_id)
        return self._closed.get(key) or self._open[key].play.state

    def _meant(self, episode_id: object) -> str:
        self._expire()
        key = self._only_one() if episode_id is None else episode_id
        if not isinstance(key, str) or (key not in self._open and key not in self._closed):
            raise UnknownEpisodeError("No episode has this episode_id. POST /reset starts one and returns its id.")
        if session := self._open.get(key):
            session.named |= episode_id is not None
            session.touched = monotonic()
            self._open.move_to_end(key)
        return key

    def _only_one(self) -> str:
        if len(self._open) > 1:
            raise OutOfTurnError(
                f"{len(self._open)} episodes are open, so this call could mean any of them. Pass the episode_id that "
                '/reset returned, or reset with "replace": true, which closes those that no call has named by id. '
                "For a script that can do neither, serve with --one-episode."
            )
        if not (self._open or self._closed):
            raise OutOfTurnError("No episode has started. POST /reset first.")
        return next(reversed(self._open or self._closed))

    def _expire(self) -> None:
        deadline = monotonic() - self._idle_seconds
        while self._open and (oldest := next(iter(self._open.values()))).touched < deadline:
            self._close(oldest.play.id, "expired")

    def _make_room(self) -> None:
        # Players who want one try walk away from the rest; an episode that has no grade yet is never dropped.
        answered = next((key for key, session in self._open.items() if session.play.last_grade), None)
        if answered is None:
            raise FullError(f"{self._limit} episodes await an answer. Finish some, or serve with more --max-episodes.")
        self._close(answered, "dropped to make room")

    def _close(self, key: str, how: str) -> None:
        self._closed[key] = self._open.pop(key).play.state | {"done": True, "ended": how}
        if len(self._closed) > self._limit:
            self._closed.popitem(last=False)
