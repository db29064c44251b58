"""The published entries that ship with ClerkBench, as reference rows for a user's own board."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from clerkbench.core.paths import shipped
from clerkbench.dataset.loading import Dataset
from clerkbench.journal.records import Entry
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.names import named_entries, unused
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import REPLY_COLUMNS, Scorecard


class Published(NamedTuple):
    entry: Entry
    journal: Journal


def published_entries(dataset: Dataset, own: Journal) -> dict[str, Published]:
    """Those on this dataset, by a name that no entry of the user's has. A baseline appears once at most."""
    if own.published:
        return {}  # A published board stays the same, whatever else is published.
    taken = named_entries(own)
    found = {}
    # The largest folder comes first, as its baselines cover the most selections.
    for journal in sorted(_journals(dataset), key=lambda journal: -(journal.out / "episodes.csv").stat().st_size):
        for name, entry in named_entries(journal).items():
            if entry.kind == "baseline" and any(entry.model == other.model for other in taken.values()):
                continue
            free = unused(f"{name} [published]" if name in taken else name, taken)
            taken[free], found[free] = entry, Published(entry, journal)
    return found


def _journals(dataset: Dataset) -> Iterator[Journal]:
    return (Journal(table.parent, dataset) for table in sorted(shipped("results/published").glob("*/episodes.csv")))


def published_scorecards(entries: Mapping[str, Published], scope: Scope) -> Iterator[Scorecard]:
    """Read from each folder's episodes.csv, which its replies reproduce, so that no run pays to grade them again."""

    @cache
    def replies_in(folder: Path) -> pd.DataFrame:
        frame = pd.read_csv(folder / "episodes.csv", dtype={**REPLY_COLUMNS, "entry": "str"})
        return frame[frame["episode_id"].isin(scope.positions)]

    for name, (entry, journal) in entries.items():
        replies = replies_in(journal.out)
        yield Scorecard(name, "published", entry, scope, replies.loc[replies["entry"] == entry.id, list(REPLY_COLUMNS)])
