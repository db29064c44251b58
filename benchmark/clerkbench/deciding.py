"""`--until-decided`: a run in growing stages, each chosen from the stored replies of those before it."""

from dataclasses import replace

import numpy as np

from clerkbench.core.errors import InputError
from clerkbench.core.terminal import count, say
from clerkbench.dataset.selection import random_order
from clerkbench.journal.records import Decision, Dropped
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.names import named_entries
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import Scorecard, score_entries
from clerkbench.leaderboards.stopping import Look, StoppingRule
from clerkbench.leaderboards.tables import ranked_values
from clerkbench.runner.calls import EntryPlan
from clerkbench.runner.plan import Plan


class Contest:
    """It stores nothing until it has decided: a resumed run passes the same stages again, on the stored replies."""

    def __init__(self, whole: Plan) -> None:
        models = [planned for planned in whole.entries if planned.model.entry.kind == "model"]
        # Beside two models, baselines are for reference: the oracle would beat everyone.
        contestants = models if len(models) > 1 else list(whole.entries)
        if len(contestants) < 2:
            raise InputError("--until-decided chooses between models. Name two or more.")
        self._whole = whole
        self._order = [episode.id for episode in random_order(first.episode for first in whole.first_requests)]
        self._rule = StoppingRule(len(self._order), len(contestants), whole.options.margin or 0)
        self._repeats = {planned.model.entry.id: planned.model.entry.repeats for planned in contestants}
        self._kept = list(self._repeats)
        self._dropped: dict[str, Dropped] = {}
        self._size = 0  # The episodes that the stages so far hold.

    def first_stage(self) -> Plan:
        return self._stage()

    def next_stage(self, done: Plan) -> Plan | None:
        """The last one has no episodes, and carries the decision into the journal."""
        if done.decision:
            return None
        scope = Scope(done.dataset, done.selection, done.options.rank_by, sample=self._size)
        scorecards = self._scorecards(scope)
        if not all(scorecard.complete for scorecard in scorecards):
            return None
        design, values = scope.design(scope.metric), ranked_values(scorecards)
        look, means = self._rule.look(design, values), design.mean(values)
        for number, scorecard in enumerate(scorecards):
            if number not in look.kept:
                figures = {"episodes": self._size, "score": means[number], "leader_score": means[look.leader]}
                self._dropped[scorecard.entry.id] = Dropped.model_validate(figures)
                say(f"{scorecard.name} is dropped after {count(self._size, 'episode')}.")
        self._kept = [scorecards[number].entry.id for number in look.kept]
        if look.verdict == "undecided" and self._size < len(self._order):
            return self._stage()
        return replace(self._whole, first_requests=(), decision=self._decision(look, scorecards))

    def _stage(self) -> Plan:
        size = next(size for size in self._rule.stages if size > self._size)
        new, self._size = set(self._order[self._size : size]), size
        say(f"Running {len(self._kept)} entries up to {count(size, 'episode')}.")
        first_requests = tuple(first for first in self._whole.first_requests if first.episode.id in new)
        return replace(self._whole, first_requests=first_requests, entries=tuple(self._still_running()))

    def _still_running(self) -> list[EntryPlan]:
        return [planned for planned in self._whole.entries if planned.model.entry.id not in self._dropped]

    def _scorecards(self, scope: Scope) -> list[Scorecard]:
        journal = Journal(self._whole.out, scope.dataset)
        named = named_entries(journal, scope.selection)
        return list(score_entries(journal, {name: e for name, e in named.items() if e.id in self._kept}, scope))

    def _decision(self, look: Look, scorecards: list[Scorecard]) -> Decision:
        costs = {number: scorecards[number].cost_per_1000 for number in (look.leader, *look.close)}
        cheapest = None if np.isnan(list(costs.values())).any() else min(costs, key=costs.__getitem__)
        episodes = dict.fromkeys(self._kept, self._size) | {key: out.episodes for key, out in self._dropped.items()}
        calls = sum(episodes[key] * repeats for key, repeats in self._repeats.items())
        return Decision(
            verdict=look.verdict,
            rank_by=scorecards[0].scope.metric,
            margin=self._rule.margin,
            looks=len(self._rule.stages),
            episodes=self._size,
            leader=scorecards[look.leader].entry.id,
            kept=self._kept,
            dropped=self._dropped,
            cheapest=None if cheapest is None else scorecards[cheapest].entry.id,
            calls=calls,
            calls_saved=len(self._order) * sum(self._repeats.values()) - calls,
        )
