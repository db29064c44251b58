"""What a plan is made of: requests, calls, and each entry's share of them."""

from dataclasses import dataclass, replace
from datetime import datetime

from clerkbench.core.episode import Episode
from clerkbench.core.messages import Message, Request
from clerkbench.episodes.conversation import Replay, next_request
from clerkbench.episodes.render import OwnPrompts, first_messages
from clerkbench.journal.batches import OpenBatch
from clerkbench.journal.keys import request_digest, request_key
from clerkbench.journal.reading import Slot
from clerkbench.journal.records import Reply
from clerkbench.providers.fair_try.watcher import Watcher
from clerkbench.providers.model import Model


@dataclass(frozen=True, slots=True)
class FirstRequest:
    """The request that opens an episode. It is made and hashed once, for all repeats and for entries that ask alike."""

    episode: Episode
    request: Request
    digest: str


def first_request(episode: Episode, own: OwnPrompts | None = None) -> FirstRequest:
    request = next_request(episode, first_messages(episode, own))
    assert request is not None  # No episode ends before the model has spoken.
    return FirstRequest(episode, request, request_digest(request))


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """One request to send to one entry."""

    episode: Episode
    repeat: int
    request: Request
    key: str
    redo: bool  # Its reply is to replace a stored one.
    turn: int = 0
    follows: datetime | None = None  # When the turn before it was answered.
    replay: Replay | None = None  # The tools as the turns so far left them, so that no turn is played twice.

    @property
    def slot(self) -> Slot:
        return Slot(self.episode.id, self.repeat)

    def after(self, entry_id: str, message: Message, at: datetime) -> "Call | None":
        """The try's next call, once the model has sent this message; None if the episode has ended."""
        if not (self.request.tools and message.get("tool_calls")):
            return None
        replay = self.replay
        if replay is None or len(replay.messages) > len(self.request.messages):  # Another answer has moved it on.
            replay = Replay.of(self.episode, self.request.messages)
        replay.add(message)
        if (request := replay.next_request()) is None:
            return None
        key = request_key(entry_id, self.repeat, request_digest(request))
        return replace(self, request=request, key=key, turn=self.turn + 1, follows=at, replay=replay)


@dataclass(frozen=True)
class EntryPlan:
    """One entry's part of the run."""

    model: Model
    calls: tuple[Call, ...]
    reused: tuple[datetime, ...]  # When each stored reply that spares a call was made.
    known: tuple[Reply, ...] = ()  # Those that need no call, and only have to be stored.
    watcher: Watcher | None = None  # It has seen the stored replies.
    in_batches: bool = False  # Its calls are to be bought so.
    batches: tuple[tuple[OpenBatch, dict[str, Call]], ...] = ()  # Those out, each with the calls that it will answer.

    @property
    def to_buy(self) -> list[Call]:
        """The calls that are not out in a batch."""
        out = {call for _, calls in self.batches for call in calls.values()}
        return [call for call in self.calls if call not in out]
