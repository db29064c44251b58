"""Grading an entry's stored replies into its scorecard."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clerkbench.core.episode import Episode
from clerkbench.core.parallel import forkable_cores, in_forks
from clerkbench.journal.records import Dropped, Entry, Reply, Try
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.fair_try_notes import FairTryCheck
from clerkbench.leaderboards.graded_reply import GradedReply, grade_reply
from clerkbench.leaderboards.mistakes_csv import mistake_lines
from clerkbench.leaderboards.packed import pack
from clerkbench.leaderboards.readings import Readings, ReadingsCollector
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.statistics import Floats

AGENT_COLUMNS = {"calls": "Int64", "idle_questions": "Int64", "wrongly_paid": "float64"}  # From `Grade.figures`.
REPLY_COLUMNS = {
    "episode_id": "str",
    "task": "str",
    "difficulty": "str",
    "repeat": "int64",
    "outcome": "str",
    "score": "float64",
    "passed": "boolean",
    "bare_json": "boolean",
    "redone": "boolean",
    "mistakes": "str",
    "input_tokens": "Int64",
    "output_tokens": "Int64",
    "reasoning_tokens": "Int64",
    "cost_usd": "float64",
    "latency_s": "float64",
    "replied_at": "str",
    **AGENT_COLUMNS,
}
TOTALS = ("input_tokens", "output_tokens", "reasoning_tokens", "cost_usd")
TRIES_PER_FORK = 2000  # Fewer are graded before a fork has paid for itself.
_WITHDRAWN = {"outcome": "provider_error", "score": None, "passed": None, "mistakes": ""}
REPLY_DECIMALS = 9  # Rounded at once, so that a scorecard read back from episodes.csv is the same scorecard.


@dataclass
class Scorecard:
    """One entry's scores on the episodes of a scope."""

    name: str
    kind: str  # model, baseline or published
    entry: Entry
    scope: Scope
    replies: pd.DataFrame  # REPLY_COLUMNS
    notes: list[str] = field(default_factory=list)  # On whether the model had a fair try.
    packed_mistakes: str = ""  # Its lines of mistakes.csv.
    readings: Readings | None = None  # Of extraction episodes.

    @cached_property
    def scores(self) -> Floats:
        """Episodes by tries; NaN where there is no score."""
        return self._grid("score")

    @cached_property
    def passes(self) -> Floats:
        return self._grid("passed")

    @property
    def coverage(self) -> float:
        return float(np.mean(~np.isnan(self.scores)))

    @property
    def complete(self) -> bool:
        return self.coverage == 1

    @property
    def dropped(self) -> Dropped | None:
        return self.scope.decision.dropped.get(self.entry.id) if self.scope.decision else None

    @cached_property
    def totals(self) -> dict[str, float]:
        """Tokens and cost. NaN where a reply does not say, since that would hide part of the total."""
        return self._totals(np.full(len(self.replies), True))

    def _totals(self, rows: NDArray[np.bool_]) -> dict[str, float]:
        # In plain arrays, because a board may have hundreds of entries and each step of pandas is slow.
        outcomes = self.replies["outcome"].to_numpy(str)
        figures = {column: self.replies[column].to_numpy(float, na_value=np.nan) for column in TOTALS}
        # A request that the provider turned away reports no usage and costs nothing.
        turned_away = np.isin(outcomes, ["refused", "context_exceeded"]) & np.isnan(figures["input_tokens"])
        counted = rows & (outcomes != "provider_error") & ~turned_away
        return {column: values[counted].sum() if counted.any() else np.nan for column, values in figures.items()}

    @property
    def cost_per_1000(self) -> float:
        """Dollars for one try at each of a thousand episodes."""
        return 1000 * self.totals["cost_usd"] / self.scores.size if self.complete else np.nan

    def cost_per_1000_of(self, inside: NDArray[np.bool_]) -> float:
        """The same, on some episodes of a complete entry."""
        rows = np.repeat(inside, self.entry.repeats)
        return 1000 * self._totals(rows)["cost_usd"] / int(rows.sum())

    @property
    def unscored(self) -> list[str]:
        """The ids of the episodes that lack a score on some try."""
        return [self.scope.episodes[position].id for position in np.flatnonzero(np.isnan(self.scores).any(axis=1))]

    def _grid(self, column: str) -> Floats:
        grid = np.full((len(self.scope.episodes), self.entry.repeats), np.nan)
        positions = [self.scope.positions[episode_id] for episode_id in self.replies["episode_id"].tolist()]
        grid[positions, self.replies["repeat"].to_numpy()] = self.replies[column].to_numpy(float, na_value=np.nan)
        return grid


class _Graded(NamedTuple):
    """A scorecard's contents as plain values, which another process can hand over."""

    rows: list[tuple[Any, ...]]
    notes: list[str]
    packed_mistakes: str
    readings: Readings | None


def score_entries(journal: Journal, entries: Mapping[str, Entry], scope: Scope) -> Iterator[Scorecard]:
    """A large board is graded on all cores, each taking a share of the entries."""
    tries = len(scope.episodes) * sum(entry.repeats for entry in entries.values())
    shares = max(min(forkable_cores(), len(entries), tries // TRIES_PER_FORK), 1)

    def grade_share(share: int) -> dict[str, _Graded]:
        ours = dict(list(entries.items())[share::shares])
        found = journal.replies(ours, set(scope.positions))
        return {name: _grade_entry(journal, ours[name], replies, scope) for name, replies in found}

    graded = {name: contents for share in in_forks(grade_share, shares) for name, contents in share.items()}
    for name, entry in entries.items():
        rows, notes, packed_mistakes, readings = graded.pop(name)
        frame = pd.DataFrame(rows, columns=list(REPLY_COLUMNS), dtype=object).astype(REPLY_COLUMNS)
        yield Scorecard(name, entry.kind, entry, scope, frame.round(REPLY_DECIMALS), notes, packed_mistakes, readings)


def _grade_entry(journal: Journal, entry: Entry, replies: Iterable[Try], scope: Scope) -> _Graded:
    check = FairTryCheck(journal, entry, scope)
    readings = ReadingsCollector(entry.repeats, with_disputes=scope.imported and entry.kind == "model")
    mistakes: dict[tuple[int, int], str] = {}  # Both by the episode's position and the repeat.
    rows: dict[tuple[int, int], tuple[Any, ...]] = {}
    for reply in check.watching(replies):
        position = scope.positions[reply.episode_id]
        episode = scope.episodes[position]
        graded = grade_reply(episode, reply)
        rows[position, reply.repeat] = reply_row(episode, reply, graded)
        readings.add(position, reply.repeat, graded)
        if graded.passed is False:
            source = episode.source if scope.imported else None
            mistakes[position, reply.repeat] = mistake_lines(episode, reply.repeat, graded, source)

    spoilt, notes = check.verdict()
    for slot in rows.keys() & {(scope.positions[episode_id], repeat) for episode_id, repeat in spoilt}:
        rows[slot] = tuple((dict(zip(REPLY_COLUMNS, rows[slot], strict=True)) | _WITHDRAWN).values())
        mistakes.pop(slot, None)
    packed = pack("".join(mistakes.pop(slot) for slot in sorted(mistakes)))
    return _Graded([rows[slot] for slot in sorted(rows)], notes, packed, readings.readings())


def reply_row(episode: Episode, reply: Reply, graded: GradedReply) -> tuple[Any, ...]:
    mistakes = graded.grade.mistakes if graded.grade else ()
    return (
        episode.id,
        episode.task,
        episode.difficulty,
        reply.repeat,
        graded.outcome,
        graded.score,
        graded.passed,
        bool(graded.grade and graded.grade.bare),
        reply.redo,
        " ".join(sorted({mistake.kind for mistake in mistakes})),
        reply.input_tokens,
        reply.output_tokens,
        reply.reasoning_tokens,
        reply.cost_usd,
        reply.latency_s,
        reply.at.astimezone(UTC).isoformat(timespec="seconds"),
        *map((graded.figures or {}).get, AGENT_COLUMNS),
    )
