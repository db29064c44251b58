"""Which of one entry's tries need no call, since their replies are stored, known beforehand or out in a batch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from itertools import product
from typing import cast

from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import Message, text_of
from clerkbench.dataset.shots import Shots
from clerkbench.episodes.baselines import Player
from clerkbench.journal.batches import batches_out
from clerkbench.journal.earlier_runs import Elsewhere, Redo, replies_elsewhere
from clerkbench.journal.keys import baseline_key, request_digest, request_key
from clerkbench.journal.reading import ReplyRef, Slot, read_replies, read_try
from clerkbench.journal.records import Reply
from clerkbench.journal.standing import Journal, Standing
from clerkbench.providers.fair_try.stored import stored_faults
from clerkbench.providers.fair_try.watcher import Watcher
from clerkbench.providers.model import Model
from clerkbench.runner.calls import Call, EntryPlan, FirstRequest


def plan_calls(
    journal: Journal, model: Model, first_requests: Sequence[FirstRequest], standing: Standing, redo: Redo | None
) -> EntryPlan:
    """Sort an entry's tries into the calls to make and those that are already answered."""
    entry_id = model.entry.id
    elsewhere = cache(lambda: replies_elsewhere(journal, model.entry))
    watcher, withdrawals = _judge_stored(journal, model, first_requests, standing)
    spoilt = {Slot(reply.episode_id, reply.repeat) for reply in withdrawals}
    calls, reused, copies = [], [], []
    for first, repeat in product(first_requests, range(model.entry.repeats)):
        key = request_key(entry_id, repeat, first.digest)
        opening = Call(first.episode, repeat, first.request, key, redo=False)
        stored = standing.get(slot := Slot(first.episode.id, repeat))
        call: Call | None
        if slot in spoilt or (stored and stored.first.spoilt):
            stored, call = None, opening
        elif stored and stored.first.key == key and stored.first.ending != "provider_error":
            call = None if stored.done else _resumed(stored, opening, entry_id)
        elif stored := _answer_elsewhere(elsewhere(), opening, first.digest):
            turns, call = _replayed(stored, opening, entry_id)
            copies += turns
        else:
            call = opening
        if stored and redo and redo.wants(stored, first.episode):
            call = replace(opening, redo=True)
        if call:
            calls.append(call)
        elif stored:
            reused.append(stored.at)
    return EntryPlan(model, tuple(calls), tuple(reused), (*withdrawals, *copies), watcher)


def _judge_stored(
    journal: Journal, model: Model, first_requests: Sequence[FirstRequest], standing: Standing
) -> tuple[Watcher, list[Reply]]:
    """Spoilt replies still stand where no one run saw enough of them, as with shards. Their withdrawals are given."""
    episodes = {first.episode.id: first.episode for first in first_requests}
    watcher, now = Watcher(model.entry, Shots(journal.dataset)), datetime.now(UTC)
    for stored in read_replies(standing.values()):
        watcher.see_try(stored, episodes[stored.episode_id])
    faults = stored_faults(watcher, journal, model.entry, episodes)
    withdrawals = [reply for fault in faults for reply in watcher.withdraw(fault, now)]
    watcher.forget_withdrawn()
    return watcher, withdrawals


def _answer_elsewhere(elsewhere: Sequence[Elsewhere], opening: Call, digest: str) -> ReplyRef | None:
    """The same episode's is preferred, and then the newest, which may be a redo."""
    found = [ref for other, by_key in elsewhere for ref in by_key.get(request_key(other, opening.repeat, digest), ())]
    return max(found, key=lambda ref: (ref.slot.episode_id == opening.episode.id, ref.done, ref.at), default=None)


def _resumed(stored: ReplyRef, opening: Call, entry_id: str) -> Call | None:
    """An unfinished conversation's next call. It starts again if the request of a stored turn has changed."""
    _, call = _replayed(stored, opening, entry_id)
    next_turn = stored.turn + 1 if stored.continues else stored.turn
    return opening if call and call.turn < next_turn else call


def _replayed(stored: ReplyRef, opening: Call, entry_id: str) -> tuple[list[Reply], Call | None]:
    """Copies of the stored turns that answer the very requests this entry would send, and the call after them."""
    copies, call, now = [], opening, datetime.now(UTC)
    for turn in read_try(stored).turns:
        same_request = turn.key == request_key(turn.entry, call.repeat, request_digest(call.request))
        if turn.ending == "provider_error" or not same_request:
            break
        following = call.after(entry_id, cast(Message, turn.message), turn.at) if turn.continues else None
        ours = {"key": call.key, "entry": entry_id, "episode_id": call.episode.id, "continues": following is not None}
        copies.append(turn.model_copy(update=ours | {"copied_at": now}))
        if following is None:
            return copies, None
        call = following
    return copies, call


def plan_known_replies(
    model: Model, play: Player, first_requests: Sequence[FirstRequest], standing: Standing
) -> EntryPlan:
    """There is one try and no redo, since the reply would be the same again."""
    entry_id, now = model.entry.id, datetime.now(UTC)
    known: list[Reply] = []
    reused = []
    for episode in (first.episode for first in first_requests):
        messages = play(episode)
        key = baseline_key(entry_id, 0, to_json(messages) if len(messages) > 1 else text_of(messages[0]))
        if (stored := standing.get(Slot(episode.id, 0))) and stored.key == key and stored.done:
            reused.append(stored.at)
        else:
            known += _as_turns(
                messages, Reply(key=key, entry=entry_id, episode_id=episode.id, at=now, ending="complete")
            )
    return EntryPlan(model, (), tuple(reused), tuple(known))


def _as_turns(messages: Sequence[Message], blank: Reply) -> Iterator[Reply]:
    for turn, message in enumerate(messages):
        place = {"turn": turn, "follows": blank.at if turn else None, "continues": turn + 1 < len(messages)}
        said = {"text": text_of(message), "message": message if len(messages) > 1 else None}
        yield blank.model_copy(update=place | said)


def with_batches(planned: EntryPlan, journal: Journal, in_batches: bool) -> EntryPlan:
    """Match the rows that are out with the calls. Episodes with the same request can take each other's rows."""
    if not planned.calls:
        return planned
    unmatched: dict[str, list[Call]] = {}
    for call in reversed(planned.calls):
        unmatched.setdefault(call.key, []).append(call)
    batches = [
        (out, calls)
        for out in batches_out(journal, planned.model.entry)
        if (calls := {row: unmatched[key].pop() for row, key in out.rows.items() if unmatched.get(key)})
    ]
    return replace(planned, in_batches=in_batches, batches=tuple(batches))
