"""Which calls a run still has to make, given the journal. Planning writes nothing and calls no model."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import get_args

from clerkbench.core.errors import InputError, one_of
from clerkbench.core.messages import Request, text_of
from clerkbench.core.paths import expand_home
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.dataset.shots import Shots
from clerkbench.dataset.twins import required_twins
from clerkbench.episodes.render import OwnPrompts
from clerkbench.episodes.schema import schema
from clerkbench.journal.earlier_runs import EarlierRuns, Redo
from clerkbench.journal.keys import request_digest
from clerkbench.journal.records import Decision, Metric
from clerkbench.journal.standing import Journal
from clerkbench.providers.batches.refusals import check_batchable
from clerkbench.providers.model import Model
from clerkbench.providers.resolve import resolve_model
from clerkbench.runner.calls import EntryPlan, FirstRequest, first_request
from clerkbench.runner.options import RunOptions
from clerkbench.runner.prompting import check_prompting
from clerkbench.runner.reuse import plan_calls, plan_known_replies, with_batches

REDOABLE = ("unparseable", "truncated", "refused", "context_exceeded", "provider_error")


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
    _check_together(options)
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
    return replace(plan, redo=redo, entries=tuple(with_batches(e, journal, plan.options.batch) for e in entries))


def _check_together(options: RunOptions) -> None:
    if options.margin is not None and not options.until_decided:
        raise InputError("--margin goes with --until-decided.")
    if options.shard and options.until_decided:
        raise InputError("--until-decided needs every reply of a stage, so it cannot be run with --shard.")
    if options.twins and options.until_decided:
        raise InputError("--until-decided ranks models on the scans alone, so it cannot be run with --twins.")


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
            return plan_known_replies(model, model.known_reply, first_requests, standing[entry.id])
        return plan_calls(journal, model, aided(entry.shots, entry.json_schema), standing[entry.id], redo)

    return tuple(map(plan_entry, models))
