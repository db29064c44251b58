"""Which calls a run still has to make, given the journal. Planning writes nothing and calls no model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import cast, get_args

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError, one_of
from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import Message, Request, text_of
from clerkbench.core.paths import expand_home
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.dataset.shots import Shots
from clerkbench.dataset.twins import required_twins
from clerkbench.episodes.baselines import Player
from clerkbench.episodes.conversation import Replay, next_request
from clerkbench.episodes.render import OwnPrompts, first_messages
from clerkbench.episodes.schema import schema
from clerkbench.journal.batches import OpenBatch, batches_out
from clerkbench.journal.earlier_runs import EarlierRuns, Elsewhere, Redo, replies_elsewhere
from clerkbench.journal.keys import baseline_key, request_digest, request_key
from clerkbench.journal.reading import ReplyRef, Slot, read_replies, read_try
from clerkbench.journal.records import Decision, Metric, Reply
from clerkbench.journal.standing import Journal, Standing
from clerkbench.providers.batches.refusals import check_batchable
from clerkbench.providers.fairness.stored import stored_faults
from clerkbench.providers.fairness.watcher import Watcher
from clerkbench.providers.model import Model
from clerkbench.providers.resolve import resolve_model
from clerkbench.runner.options import RunOptions
from clerkbench.runner.prompting import check_prompting

REDOABLE = ("unparseable", "truncated", "refused", "context_exceeded", "provider_error")


@dataclass(frozen=True, slots=True)
class FirstRequest:
    """The request that opens an episode. It is made and hashed once, for all repeats and for entries that ask alike."""

    episode: Episode
    request: Request
    digest: str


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


@dataclass(frozen=True)
class Plan:
    options: RunOptions
    out: Path
    dataset: Dataset
    selection: Selection
    shard: str | None
    redo: Redo | None
    first_requests: tuple[FirstRequest, ...]
    entries: tuple[EntryPlan, ...]
    decision: Decision | None = None
    own_prompts: OwnPrompts | None = None


def make_plan(options: RunOptions) -> Plan:
    if options.margin is not None and not options.until_decided:
        raise InputError("--margin goes with --until-decided.")
    if options.shard and options.until_decided:
        raise InputError("--until-decided needs every reply of a stage, so it cannot be run with --shard.")
    if options.twins and options.until_decided:
        raise InputError("--until-decided ranks models on the scans alone, so it cannot be run with --twins.")
    if options.rank_by:
        one_of("metric to rank by", options.rank_by, get_args(Metric))
    to_redo = tuple(sorted({one_of("outcome to redo", outcome, REDOABLE) for outcome in options.redo}))
    part, parts = _read_shard(options.shard)
    shard = f"{part + 1}/{parts}" if parts > 1 else None
    dataset = open_dataset(options.dataset, options.track, options.task)
    selection = dataset.selection(options.task, options.difficulty, options.split, options.limit)

    check_prompting(options.models, dataset)
    own = OwnPrompts(options.prompts) if options.prompts else None
    models = _distinct([resolve_model(settings, own, options.repeats, dataset) for settings in options.models])
    if shard and (unlabelled := [model.entry.name for model in models if model.entry.may_change]):
        raise InputError(f"The shards of {unlabelled[0]} need a --label, the same in each, to make one entry.")

    episodes = dataset.select(selection)[part::parts]
    if options.twins:
        episodes += required_twins(dataset, episodes)
    first_requests = _by_prefix(first_request(episode, own) for episode in episodes)

    if options.batch:
        check_batchable(models, (first.request for first in first_requests))

    out = expand_home(options.out)
    redo = Redo(to_redo, datetime.now(UTC)) if to_redo else None
    plan = Plan(options, out, dataset, selection, shard, redo, first_requests, entries=(), own_prompts=own)
    return replan(plan, models)


def replan(plan: Plan, models: Sequence[Model]) -> Plan:
    """These models' measurements and calls, as the journal is now. Only a plan made under the lock is carried out."""
    journal = Journal(plan.out, plan.dataset)
    earlier = EarlierRuns(journal, plan.selection, plan.shard)
    redo = earlier.redo(plan.redo, {model.entry.id for model in models}) if plan.redo else None
    models = [_with_measurement(model, earlier, redo) for model in models]
    entries = _plan_entries(journal, models, plan, redo)
    return replace(plan, redo=redo, entries=tuple(_with_batches(e, journal, plan.options.batch) for e in entries))


def first_request(episode: Episode, own: OwnPrompts | None = None) -> FirstRequest:
    request = next_request(episode, first_messages(episode, own))
    assert request is not None  # No episode ends before the model has spoken.
    return FirstRequest(episode, request, request_digest(request))


def _read_shard(shard: str | None) -> tuple[int, int]:
    """Which part, from 0, of how many. 0/N is N/N, so a job array may count from 0 or from 1."""
    match = re.fullmatch(r"(\d{1,6}) */ *([1-9]\d{0,5})", shard or "1/1")
    if not match or int(match[1]) > int(match[2]):
        raise InputError(f"Write --shard as I/N with I at most N, such as 2/8, not {shard!r}.")
    number, parts = int(match[1]), int(match[2])
    return (number - 1) % parts, parts


def _distinct(models: list[Model]) -> list[Model]:
    distinct: dict[str, Model] = {}
    for model in models:
        if distinct.setdefault(model.entry.id, model).settings != model.settings:
            raise InputError(f"{model.entry.model} is listed twice as the same entry. Give each a label of its own.")
    return list(distinct.values())


def _by_prefix(first_requests: Iterable[FirstRequest]) -> tuple[FirstRequest, ...]:
    """Requests that start alike go out together, so that providers' caches hit."""
    groups: dict[tuple[str, ...], list[FirstRequest]] = {}
    for first in first_requests:
        prefix = tuple(text_of(message) for message in first.request.messages[:-1])
        groups.setdefault(prefix, []).append(first)
    return tuple(first for group in groups.values() for first in group)


def _with_measurement(model: Model, earlier: EarlierRuns, redo: Redo | None) -> Model:
    if not model.entry.may_change:
        return model
    measurement = earlier.measurement(model.entry.id, redoing=redo is not None)
    return replace(model, entry=model.entry.model_copy(update={"measurement": measurement}))


def _with_batches(planned: EntryPlan, journal: Journal, in_batches: bool) -> EntryPlan:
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


def _with_aids(plan: Plan, shots: int, json_schema: bool) -> Sequence[FirstRequest]:
    if not (shots or json_schema):
        return plan.first_requests
    examples, aided = Shots(plan.dataset), []
    for first in plan.first_requests:
        messages = examples.before(first.episode, first.request.messages, shots, plan.own_prompts)
        request = Request(messages, first.request.tools, schema(first.episode) if json_schema else None)
        aided.append(FirstRequest(first.episode, request, request_digest(request)))
    return aided


def _plan_entries(journal: Journal, models: Sequence[Model], plan: Plan, redo: Redo | None) -> tuple[EntryPlan, ...]:
    first_requests, aided = plan.first_requests, cache(partial(_with_aids, plan))
    standing = journal.standing((model.entry for model in models), {first.episode.id for first in first_requests})

    def plan_entry(model: Model) -> EntryPlan:
        entry = model.entry
        if model.known_reply:
            return _plan_known_replies(model, model.known_reply, first_requests, standing[entry.id])
        return _plan_calls(journal, model, aided(entry.shots, entry.json_schema), standing[entry.id], redo)

    return tuple(map(plan_entry, models))


def _plan_calls(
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
        opening = Call(first.episode, repeat, first.request, key, False)
        stored = standing.get(slot := Slot(first.episode.id, repeat))
        call: Call | None
        if slot in spoilt or (stored and stored.first.spoilt):
            stored, call = None, opening
        elif stored and stored.first.key == key and stored.first.ending != "provider_error":
            turns, call = ([], None) if stored.done else _replayed(stored, opening, entry_id)
            if turns and call and call.turn < stored.turn + stored.continues:
                call = opening  # A later request has changed, so the stored turns lead nowhere.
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


def _plan_known_replies(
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
