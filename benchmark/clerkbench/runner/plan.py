"""Which calls a run still has to make, given the journal. Planning writes nothing and calls no model."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError, one_of
from clerkbench.core.messages import Request, text_of
from clerkbench.core.paths import expand_home
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.episodes.baselines import BASELINES, Player
from clerkbench.episodes.conversation import next_request
from clerkbench.episodes.render import OwnPrompts, first_messages
from clerkbench.journal.keys import baseline_key, request_digest, request_key
from clerkbench.journal.reading import Slot
from clerkbench.journal.standing import EarlierRuns, Journal, Redo, Standing, reusable, slots_to_redo
from clerkbench.providers.target import Target, make_target
from clerkbench.runner.options import RunOptions

REDOABLE = ("unparseable", "truncated", "refused", "context_exceeded", "provider_error")


@dataclass(frozen=True, slots=True)
class FirstRequest:
    """The request that opens an episode. It is made and hashed once, for all entries and repeats."""

    episode: Episode
    request: Request
    digest: str
    input_bytes: int  # Of its text and tools. Pages are not counted.
    shared_bytes: int  # Of what comes before the last message, which a provider may have cached.


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """One request to send to one entry."""

    episode: Episode
    repeat: int
    request: Request
    key: str
    redo: bool  # Its reply is to replace a stored one.
    input_bytes: int
    shared_bytes: int


@dataclass(frozen=True)
class EntryPlan:
    """One entry's part of the run."""

    target: Target
    calls: tuple[Call, ...]
    reused: tuple[datetime, ...]  # When each stored reply that spares a call was made.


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


def make_plan(options: RunOptions) -> Plan:
    to_redo = tuple(sorted({one_of("outcome to redo", outcome, REDOABLE) for outcome in options.redo}))
    part, parts = _read_shard(options.shard)
    shard = f"{part + 1}/{parts}" if parts > 1 else None
    own = OwnPrompts(options.prompts) if options.prompts else None
    targets = _distinct([make_target(model, own, options.repeats) for model in options.models])
    if shard and (unlabelled := [target.entry.name for target in targets if target.may_change]):
        raise InputError(f"The shards of {unlabelled[0]} need a --label, the same in each, to make one entry.")

    dataset = open_dataset(options.dataset, options.track, options.task)
    selection = dataset.selection(options.task, options.difficulty, options.split, options.limit)
    episodes = dataset.select(selection)[part::parts]
    first_requests = _by_prefix(first_request(episode, own) for episode in episodes)

    out = expand_home(options.out)
    journal = Journal(out, dataset)
    earlier = EarlierRuns(journal, {target.entry.id for target in targets}, selection, shard)
    redo = earlier.redo(to_redo) if to_redo else None
    targets = [_with_measurement(target, earlier, redo) for target in targets]
    entries = _plan_entries(journal, dataset, targets, first_requests, redo)
    return Plan(options, out, dataset, selection, shard, redo, first_requests, entries)


def replan(plan: Plan) -> Plan:
    """The same measurements, without the calls that another process has made since."""
    journal = Journal(plan.out, plan.dataset)
    targets = [entry.target for entry in plan.entries]
    return replace(plan, entries=_plan_entries(journal, plan.dataset, targets, plan.first_requests, plan.redo))


def first_request(episode: Episode, own: OwnPrompts | None = None) -> FirstRequest:
    request = next_request(episode, first_messages(episode, own))
    assert request is not None  # No episode ends before the model has spoken.
    *shared, last = (len(text_of(message).encode()) for message in request.messages)
    shared_bytes = sum(shared) + sum(len(json.dumps(tool)) for tool in request.tools)
    return FirstRequest(episode, request, request_digest(request), shared_bytes + last, shared_bytes)


def _read_shard(shard: str | None) -> tuple[int, int]:
    """Which part, from 0, of how many. 0/N is N/N, so a job array may count from 0 or from 1."""
    match = re.fullmatch(r"(\d{1,6}) */ *([1-9]\d{0,5})", shard or "1/1")
    if not match or int(match[1]) > int(match[2]):
        raise InputError(f"Write --shard as I/N with I at most N, such as 2/8, not {shard!r}.")
    number, parts = int(match[1]), int(match[2])
    return (number - 1) % parts, parts


def _distinct(targets: list[Target]) -> list[Target]:
    distinct: dict[str, Target] = {}
    for target in targets:
        if distinct.setdefault(target.entry.id, target).config != target.config:
            raise InputError(f"{target.entry.model} is listed twice as the same entry. Give each a label of its own.")
    return list(distinct.values())


def _by_prefix(first_requests: Iterable[FirstRequest]) -> tuple[FirstRequest, ...]:
    """Requests that start alike go out together, so that providers' caches hit."""
    groups: dict[tuple[str, ...], list[FirstRequest]] = {}
    for first in first_requests:
        prefix = tuple(text_of(message) for message in first.request.messages[:-1])
        groups.setdefault(prefix, []).append(first)
    return tuple(first for group in groups.values() for first in group)


def _with_measurement(target: Target, earlier: EarlierRuns, redo: Redo | None) -> Target:
    if not target.may_change:
        return target
    measurement = earlier.measurement(target.entry.id, redoing=redo is not None)
    return replace(target, entry=target.entry.model_copy(update={"measurement": measurement}))


def _plan_entries(
    journal: Journal,
    dataset: Dataset,
    targets: Sequence[Target],
    first_requests: Sequence[FirstRequest],
    redo: Redo | None,
) -> tuple[EntryPlan, ...]:
    standing = journal.standing(target.entry for target in targets)
    return tuple(_plan_entry(target, dataset, first_requests, standing[target.entry.id], redo) for target in targets)


def _plan_entry(
    target: Target, dataset: Dataset, first_requests: Sequence[FirstRequest], standing: Standing, redo: Redo | None
) -> EntryPlan:
    """Sort an entry's tries into the calls to make and those that are already answered."""
    # A baseline would only say the same again.
    to_redo = slots_to_redo(standing, redo) if redo and target.entry.kind == "model" else set()
    play = BASELINES[target.entry.model](dataset.dev_episodes) if target.entry.kind == "baseline" else None
    calls, reused = [], []
    for first in first_requests:
        for repeat in range(target.entry.repeats):
            slot, key = Slot(first.episode.id, repeat), _key(target, first, repeat, play)
            redone = slot in to_redo
            if slot in standing and reusable(standing[slot], key) and not redone:
                reused.append(standing[slot].at)
            else:
                calls.append(
                    Call(first.episode, repeat, first.request, key, redone, first.input_bytes, first.shared_bytes)
                )
    return EntryPlan(target, tuple(calls), tuple(reused))


def _key(target: Target, first: FirstRequest, repeat: int, play: Player | None) -> str:
    if play:
        return baseline_key(target.entry.id, repeat, play(first.episode))
    return request_key(target.entry.id, repeat, first.digest)
