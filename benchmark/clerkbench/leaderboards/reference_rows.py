"""The published entries that ship with ClerkBench, as reference rows for a user's own board."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from clerkbench.core.paths import shipped
from clerkbench.dataset.loading import Dataset
from clerkbench.journal.records import Entry
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.names import named_entries, unused
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import REPLY_COLUMNS, Scorecard, score_entries


class Published(NamedTuple):
    entry: Entry
    journal: Journal


def published_entries(dataset: Dataset, own: Journal, wanted: Collection[str] = ()) -> dict[str, Published]:
    """Those on this dataset, by a name that no entry of the user's has.

    A name that several folders hold comes from the one that has most of the `wanted` episodes.
    """
    if own.published:
        return {}  # A published board stays the same, whatever else is published.
    taken = named_entries(own)
    namesakes: dict[str, list[Published]] = {}
    for journal in _journals(dataset):
        for name, entry in named_entries(journal).items():
            if entry.kind != "baseline" or all(entry.model != other.model for other in taken.values()):
                namesakes.setdefault(name, []).append(Published(entry, journal))
    found = {}
    for name, candidates in namesakes.items():
        best = max(candidates, key=lambda one: _coverage(one, wanted)) if len(candidates) > 1 else candidates[0]
        free = unused(f"{name} [published]" if name in taken else name, taken)
        taken[free], found[free] = best.entry, best
    return found


def _coverage(published: Published, wanted: Collection[str]) -> tuple[int, int]:
    """How many of these episodes it has a score for, and how many in all."""
    replies = _replies_in(published.journal.out)
    scored = replies.loc[(replies["entry"] == published.entry.id) & replies["score"].notna(), "episode_id"]
    return scored[scored.isin(wanted)].nunique(), scored.nunique()


def _replies_in(folder: Path) -> pd.DataFrame:
    table = folder / "episodes.csv"
    return _read_replies(table, table.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _read_replies(table: Path, _changed: int) -> pd.DataFrame:
    columns = REPLY_COLUMNS | {"entry": "str"}
    return pd.read_csv(table, dtype=dict(columns)).reindex(columns=list(columns)).astype(columns)


def _journals(dataset: Dataset) -> Iterator[Journal]:
    return (Journal(table.parent, dataset) for table in sorted(shipped("results/published").glob("*/episodes.csv")))


def published_scorecards(entries: Mapping[str, Published], scope: Scope) -> Iterator[Scorecard]:
    """Read from each folder's episodes.csv, which its replies reproduce, so that no run pays to grade them again."""
    for name, (entry, journal) in entries.items():
        if scope.fields:  # That table has the grades of whole replies.
            yield from (replace(card, kind="published") for card in score_entries(journal, {name: entry}, scope))
            continue
        replies = _replies_in(journal.out)
        rows = (replies["entry"] == entry.id) & replies["episode_id"].isin(scope.positions)
        yield Scorecard(name, "published", entry, scope, replies.loc[rows, list(REPLY_COLUMNS)])
