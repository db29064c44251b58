"""Random histories of one unlabelled endpoint: no score mixes weights, and no finished measurement is lost.

The real planner, lock and journal play them. Only the calls are stood in for, which keeps them quick and seeded.
"""

import shutil
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random

import pytest

from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.journal import measurements
from clerkbench.journal.earlier_runs import EarlierRuns
from clerkbench.journal.records import Reply
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.names import find_name, named_entries
from clerkbench.runner import execute
from clerkbench.runner.config import resolve_options
from clerkbench.runner.plan import make_plan

SEEDS = range(25)


class Killed(BaseException):
    pass


@dataclass
class Machine:
    """A folder, and the server behind its address. A reply's text is the name of the weights that gave it."""

    out: object
    weights: str
    says_which: bool
    unfinished: set = field(default_factory=set)  # The limit and weights of the last run that got a reply, if so.


class History:
    def __init__(self, seed, dataset, folder, monkeypatch):
        self.rng, self.dataset = Random(seed), open_dataset(dataset)
        self.machines = [Machine(folder / name, name, self.rng.random() < 0.5) for name in ("ann", "bob")]
        self.finished = []  # The folder, selection and replies of every run that gave a score.
        monkeypatch.setattr(execute, "_make_calls", self.make_calls)

    def step(self):
        here, there = self.rng.sample(self.machines, 2)
        action = self.rng.choice(["run"] * 5 + ["shard", "weights", "weights", "merge"])
        if action == "weights":
            here.weights += "+"
        elif action == "merge" and (there.out / "runs").exists():
            shutil.copytree(there.out / "runs", here.out / "runs", dirs_exist_ok=True)
            self.finished += [(here.out, *rest) for out, *rest in self.finished if out == there.out]
            here.unfinished |= there.unfinished
        elif action == "shard":
            self.run(here, limit=6, label=here.weights, shard=self.rng.choice(["1/2", "2/2", "1/3"]))
        elif action == "run":
            limit = self.rng.choice([2, 6, 6])
            # Other weights under the same name, straight after an unfinished run, cannot be told apart by anyone.
            while any(limit == left and weights != here.weights for left, weights in here.unfinished):
                if all(machine.says_which for machine in self.machines):
                    break
                limit += 1
            self.run(here, limit=limit)

    def run(self, machine, **options):
        self.machine, self.fate, self.answered = machine, self.rng.choice(["ends"] * 3 + ["killed", "fails", "down"]), 0
        where = {"api_base": "http://127.0.0.1:8000/v1", "dataset": self.dataset.source, "out": machine.out}
        plan = make_plan(resolve_options({"models": "direct/m"} | where | options))
        try:
            ended = execute.execute(plan)
            with ended.reporting():
                complete = not ended.missing
        except Killed:
            complete = False
        if "label" not in options and (self.answered or complete):
            machine.unfinished = set() if complete else {(options["limit"], machine.weights)}
            if complete:
                entry = ended.entries[0]
                self.finished.append((machine.out, plan.selection, self.replies(machine.out, plan.selection, entry)))

    def make_calls(self, plan, journal, *_):
        (planned,) = plan.entries
        entry, weights = planned.model.entry, self.machine.weights
        unlucky = self.rng.randrange(len(planned.calls) or 1)
        missing = {}
        for number, call in enumerate(planned.calls):
            fields = {"ending": "complete", "text": weights, "served_by": weights if self.machine.says_which else "m"}
            if self.fate == "killed" and number == unlucky:
                raise Killed
            if self.fate == "down" or (self.fate == "fails" and number == unlucky):
                fields, missing = {"ending": "provider_error"}, {entry.id: "It lacks replies."}
            self.answered += fields["ending"] == "complete"
            now = datetime.now(UTC)
            journal.append(Reply(key=call.key, entry=entry.id, episode_id=call.episode.id, at=now, **fields))
        return missing

    def replies(self, out, selection, entry, journal=None):
        ids = {episode.id for episode in self.dataset.select(selection)}
        ((_, replies),) = (journal or Journal(out, self.dataset)).replies({"": entry}, ids)
        return {(reply.episode_id, reply.at, reply.text) for reply in replies if reply.ending == "complete"}

    def check(self):
        for machine in self.machines:
            journal = Journal(machine.out, self.dataset)
            named = named_entries(journal)
            held = [self.replies(machine.out, Selection(), named[find_name(name, named)], journal) for name in named]
            for replies in held:
                assert len({text for *_, text in replies}) <= 1, "mixed weights"
            for out, selection, replies in self.finished:
                assert len(replies) == selection.limit, "a score with replies missing"
                assert out != machine.out or any(replies <= found for found in held), "a lost measurement"


@pytest.fixture
def play(dataset, episodes, tmp_path, monkeypatch):
    rows = [("test", episode) for episode in episodes[:10]]
    monkeypatch.setattr(
        "clerkbench.dataset.loading.Dataset._selected", lambda _, chosen: chosen.pick(e for _, e in rows)
    )

    def play():
        for seed in SEEDS:
            history = History(seed, dataset, tmp_path / str(seed), monkeypatch)
            for _ in range(20):
                history.step()
            history.check()

    return play


def test_no_score_mixes_weights_and_no_finished_measurement_is_lost(play):
    play()


def resume_any_unfinished(self, entry_id, redoing):
    last = next((file for file in reversed(self._same_episodes) if file.entry(entry_id)), None)
    return last.entry(entry_id).measurement if last and entry_id not in last.reported() else str(datetime.now(UTC))


def only_the_newest(self, selection=None, entries=Journal.entries):
    return [entry for entry in entries(self, selection) if not entry.measured]


@pytest.mark.parametrize(
    ("owner", "name", "fault", "found"),
    [
        (EarlierRuns, "measurement", resume_any_unfinished, "mixed weights"),
        (measurements, "_other_weights", lambda *_: None, "mixed weights"),
        (Journal, "entries", only_the_newest, "a lost measurement"),
    ],
)
def test_the_histories_find_a_planted_fault(play, monkeypatch, owner, name, fault, found):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(AssertionError, match=found):
        play()
