"""Which calls a run still has to make, given the journal. Planning writes nothing and calls no model."""

import json
import re
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError, one_of
from clerkbench.core.messages import Message
from clerkbench.core.paths import expand_home
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.episodes.baselines import BASELINES
from clerkbench.episodes.render import OwnPrompts, render
from clerkbench.grading.find_answer import find_answer
from clerkbench.journal.files import JournalFile, Slot, Stored, journal_files, read_stored, standing_index, unanswered
from clerkbench.providers.target import Target, make_target
from clerkbench.runner.options import RunOptions

REDOABLE = ("unparseable", "truncated", "refused", "context_exceeded", "provider_error")


@dataclass(frozen=True, slots=True)
class Prompt:
    episode: Episode
    messages: list[Message]
    digest: str
    size: int  # In bytes.
    shared_size: int  # Of the system message.

    @classmethod
    def of(cls, episode: Episode, prompts: OwnPrompts | None) -> "Prompt":
        messages = render(episode, prompts)
        parts = [message["content"].encode() for message in messages]
        digest = sha256(b"".join(b"%d:%b" % (len(part), part) for part in parts)).hexdigest()
        return cls(episode, messages, digest, sum(map(len, parts)), sum(map(len, parts[:-1])))


@dataclass(slots=True)
class Call:
    prompt: Prompt
    repeat: int
    key: str
    text: str | None = None  # A baseline's reply, which needs no call.
    redo: bool = False
    failures: int = 0
    timeouts: int = 0


@dataclass
class Job:
    """One entry's part of the run."""

    target: Target
    calls: list[Call] = field(default_factory=list)
    reused: list[datetime] = field(default_factory=list)  # When each stored reply was made.
    played: dict[str, str] = field(default_factory=dict)  # A baseline's replies, by episode id.


@dataclass
class Plan:
    config: RunOptions
    out: Path
    dataset: Dataset
    selection: Selection
    shard: str | None
    prompts: list[Prompt]
    jobs: list[Job]
    redo: list[str]
    redo_before: datetime | None = None  # Replies since then are this redo's own work.

    def consult_journal(self) -> None:
        """Sort every job's calls into those to make and those already answered."""
        files = journal_files(self.out, self.dataset.manifest.digest)
        index = standing_index(files, [job.target.entry for job in self.jobs])
        for job in self.jobs:
            standing = index[job.target.entry.id]
            unwanted = self._to_redo(standing) if job.target.route != "baseline" else set()
            job.calls, job.reused = [], []
            for call in _calls(job, self.prompts):
                stored = standing.get(slot := (call.prompt.episode.id, call.repeat))
                call.redo = slot in unwanted
                if stored and stored.key == call.key and stored.ending != "provider_error" and not call.redo:
                    job.reused.append(stored.at)
                else:
                    job.calls.append(call)

    def release(self) -> None:
        """Let go of the episodes once the calls are made: the board loads its own."""
        self.prompts = []
        for job in self.jobs:
            job.calls, job.played = [], {}

    def _to_redo(self, standing: dict[Slot, Stored]) -> set[Slot]:
        earlier = {slot: s for slot, s in standing.items() if self.redo_before and s.at < self.redo_before}
        endings = set(self.redo) - {"provider_error"}  # Those are called again anyway, and were never a try.
        slots = {slot for slot, stored in earlier.items() if stored.ending in endings}
        if "unparseable" in self.redo:
            replies = read_stored(stored for stored in earlier.values() if stored.ending == "complete")
            slots |= {(reply.episode_id, reply.repeat) for reply in replies if find_answer(reply.text) is None}
        return slots


def make_plan(config: RunOptions) -> Plan:
    selection = Selection.of(config.task, config.difficulty, config.split, config.limit)
    redo = sorted({one_of("outcome to redo", outcome, REDOABLE) for outcome in config.redo})
    part, parts = _read_shard(config.shard)
    own = OwnPrompts(config.prompts) if config.prompts else None
    targets = _distinct([make_target(model, own, config.repeats) for model in config.models])
    if parts > 1 and (unlabelled := [target.entry.name for target in targets if target.may_change]):
        raise InputError(f"The shards of {unlabelled[0]} need a --label, the same in each, to make one entry.")

    dataset = open_dataset(config.dataset)
    prompts = [Prompt.of(episode, own) for episode in dataset.select(selection)[part::parts]]
    shard = f"{part + 1}/{parts}" if parts > 1 else None
    out = expand_home(config.out)
    jobs = [_job(target, prompts) for target in targets]
    plan = Plan(config, out, dataset, selection, shard, _by_prefix(prompts), jobs, redo)
    _take_up_earlier_runs(plan)
    plan.consult_journal()
    return plan


def _read_shard(shard: str | None) -> tuple[int, int]:
    """Which part, from 0, of how many. 0/N is N/N, so a job array may count from 0 or from 1."""
    match = re.fullmatch(r"(\d{1,6}) */ *([1-9]\d{0,5})", shard or "1/1")
    if not match or int(match[1]) > int(match[2]):
        raise InputError(f"Write --shard as I/N with I at most N, such as 2/8, not {shard!r}.")
    return (int(match[1]) - 1) % int(match[2]), int(match[2])


def _distinct(targets: list[Target]) -> list[Target]:
    distinct: dict[str, Target] = {}
    for target in targets:
        if distinct.setdefault(target.entry.id, target).config != target.config:
            raise InputError(f"{target.entry.model} is listed twice as the same entry. Give each a label of its own.")
    return list(distinct.values())


def _by_prefix(prompts: Iterable[Prompt]) -> list[Prompt]:
    """Prompts that start alike go out together, so that providers' caches hit."""
    groups: dict[str, list[Prompt]] = {}
    for prompt in prompts:
        groups.setdefault(prompt.messages[0]["content"] if prompt.shared_size else "", []).append(prompt)
    return [prompt for group in groups.values() for prompt in group]


def _job(target: Target, prompts: list[Prompt]) -> Job:
    play = BASELINES.get(target.entry.model)
    return Job(target, played={prompt.episode.id: play(prompt.episode) for prompt in prompts} if play else {})


def _calls(job: Job, prompts: list[Prompt]) -> Iterator[Call]:
    entry = job.target.entry
    for prompt in prompts:
        # A baseline's key is over its reply, so one stored by a version that answered otherwise is replaced.
        text = job.played.get(prompt.episode.id)
        request = prompt.digest if text is None else json.dumps(text)
        for repeat in range(entry.repeats):
            yield Call(prompt, repeat, sha256(f"{entry.id} {repeat} {request}".encode()).hexdigest()[:32], text)


def _take_up_earlier_runs(plan: Plan) -> None:
    """Carry on where an unfinished run of this selection stopped; else measure unlabelled endpoints afresh."""
    ours = {job.target.entry.id for job in plan.jobs}
    files = [
        file for file in journal_files(plan.out, plan.dataset.manifest.digest) if ours & _measurements(file).keys()
    ]
    alike = [file for file in files if (file.run.selection, file.run.shard) == (plan.selection, plan.shard)]

    @cache
    def unfinished(number: int) -> bool:
        return bool(ours & _measurements(alike[number]).keys() - alike[number].finished())

    if plan.redo:
        resumed = alike and alike[-1].run.redo == plan.redo and unfinished(len(alike) - 1)
        plan.redo_before = alike[-1].run.redo_before if resumed else datetime.now(UTC)
    empty = unanswered(files) if plan.redo else set()  # A redo is for the measurement that the board shows.
    for entry in (job.target.entry for job in plan.jobs if job.target.may_change):
        listed = {file.path: _measurements(file)[entry.id] for file in files if entry.id in _measurements(file)}
        earlier = {path: measurement for path, measurement in listed.items() if (entry.id, measurement) not in empty}
        last = max((number for number, file in enumerate(alike) if file.path in earlier), default=None)
        if last is not None and unfinished(last):
            entry.measurement = earlier[alike[last].path]
        elif plan.redo and earlier:
            entry.measurement = list(earlier.values())[-1]
        else:
            entry.measurement = secrets.token_hex(6)


def _measurements(file: JournalFile) -> dict[str, str]:
    return {entry.id: entry.measurement for entry in file.run.entries}
