"""Grading an entry's stored replies into its scorecard."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clerkbench.core.episode import Episode
from clerkbench.journal.records import Dropped, Entry, Reply, Try
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.fair_try import FairTryCheck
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


def score_entries(journal: Journal, entries: Mapping[str, Entry], scope: Scope) -> Iterator[Scorecard]:
    for name, replies in journal.replies(entries, set(scope.positions)):
        entry = entries[name]
        check = FairTryCheck(journal, entry, scope)
        readings = ReadingsCollector(entry.repeats, with_disputes=scope.imported and entry.kind == "model")
        frame, mistakes = _grade_replies(check.watching(replies), scope, readings)
        spoilt, notes = check.verdict()
        if spoilt:
            unscored = pd.MultiIndex.from_frame(frame[["episode_id", "repeat"]]).isin(spoilt)
            for column, blank in {"outcome": "provider_error", "score": None, "passed": None, "mistakes": ""}.items():
                frame.loc[unscored, column] = blank
        slots = (slot for slot in sorted(mistakes) if (scope.episodes[slot[0]].id, slot[1]) not in spoilt)
        packed = pack("".join(mistakes.pop(slot) for slot in slots))
        yield Scorecard(name, entry.kind, entry, scope, frame, notes, packed, readings.readings())


def _grade_replies(
    replies: Iterable[Try], scope: Scope, readings: ReadingsCollector
) -> tuple[pd.DataFrame, dict[tuple[int, int], str]]:
    mistakes: dict[tuple[int, int], str] = {}
    rows: dict[tuple[int, int], tuple[Any, ...]] = {}
    for reply in replies:
        position = scope.positions[reply.episode_id]
        episode = scope.episodes[position]
        graded = grade_reply(episode, reply)
        rows[position, reply.repeat] = reply_row(episode, reply, graded)
        readings.add(position, reply.repeat, graded)
        if graded.passed is False:
            source = episode.source if scope.imported else None
            mistakes[position, reply.repeat] = mistake_lines(episode, reply.repeat, graded, source)
    frame = pd.DataFrame([rows[slot] for slot in sorted(rows)], columns=list(REPLY_COLUMNS), dtype=object)
    return frame.astype(REPLY_COLUMNS).round(REPLY_DECIMALS), mistakes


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
