"""What reading costs an entry: its scans beside their text twins, which have the same cases and answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from clerkbench.core.episode import Episode
from clerkbench.dataset.twins import twin_release, twins_in
from clerkbench.episodes.fields import only_fields
from clerkbench.journal.records import Entry, Try
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.cache import cached_scorecards
from clerkbench.leaderboards.differences import differences_by_task
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import Scorecard
from clerkbench.leaderboards.tables import ranked_values

TWIN_COLUMNS = ["model", "task", "episodes", "scan", "text", "difference", "difference_low", "difference_high"]
TWIN_COLUMNS += ["p_value", "note"]
UNSURE = "Warning: these are two runs of an endpoint with no --label, so its weights may have changed in between."


@dataclass(frozen=True)
class TwinScope(Scope):
    """A scan board's scope, with each episode's twin in its place."""

    scans: Sequence[Episode] = ()

    @cached_property
    def episodes(self) -> list[Episode]:
        twins = twins_in(self.dataset, self.scans)
        return [only_fields(twin, self.fields) or twin for twin in twins] if self.fields else twins


class TwinReplies(NamedTuple):
    """Where an entry's replies to the twins lie: with its scans, after --twins, or in a run on the text track."""

    scans: Scorecard
    journal: Journal
    entry: Entry
    scope: TwinScope
    unsure: bool  # Other weights may have given them.

    def tries(self) -> Iterator[Try]:
        for _, tries in self.journal.replies({self.scans.name: self.entry}, set(self.scope.positions)):
            yield from tries


def find_twin_replies(journal: Journal, scorecards: Sequence[Scorecard], scope: Scope) -> list[TwinReplies]:
    if (release := twin_release(scope.dataset)) is None:
        return []
    twins = TwinScope(release, scope.selection, fields=scope.fields, scans=scope.episodes)
    ids = {str(episode.twin) for episode in scope.episodes}
    text_journal = Journal(journal.out, release)
    on_text = {entry.id: entry for entry in text_journal.entries()}
    unsure = {entry_id for file in journal.files for entry_id in file.run.unsure_twins}

    def answered(source: TwinReplies) -> int:
        refs = source.journal.standing([source.entry], ids)[source.entry.id].values()
        return sum(ref.ending != "provider_error" for ref in refs)

    found = []
    for card in (card for card in scorecards if card.complete):
        sources = [TwinReplies(card, journal, card.entry, twins, card.entry.id in unsure)]
        if (other := on_text.get(card.entry.id)) and _may_pair(card.entry, journal, other, text_journal):
            same_tries = other.model_copy(update={"repeats": card.entry.repeats})
            sources.append(TwinReplies(card, text_journal, same_tries, twins, other.may_change))
        ranks = {at: (not source.unsure, n) for at, source in enumerate(sources) if (n := answered(source))}
        if ranks:
            found.append(sources[max(ranks, key=ranks.__getitem__)])
    return found


def _may_pair(entry: Entry, journal: Journal, other: Entry, other_journal: Journal) -> bool:
    """Not if the two runs sent other settings, or an unlabelled server named other models in them."""
    names, other_names = (
        {name for file in where.files_of(one) for name in file.served_by.get(one.id, ())}
        for one, where in ((entry, journal), (other, other_journal))
    )
    told_apart = entry.may_change and names and other_names and names.isdisjoint(other_names)
    return entry.request_version == other.request_version and not told_apart


def twins_table(found: Sequence[TwinReplies], scope: Scope) -> pd.DataFrame:
    """On the scans whose twins have a score on the first try. A difference is the scan's figure less the text's."""
    tables = []
    for scans, journal, entry, twins, unsure in found:
        (text,) = cached_scorecards(journal, {scans.name: entry}, twins)
        grid = text.passes if scope.metric == "pass_rate" else text.scores
        scored = ~np.isnan(grid[:, 0])
        if scored.any():
            means = np.full(len(grid), np.nan)
            means[scored] = np.nanmean(grid[scored], axis=1)
            table = differences_by_task(np.vstack([means, ranked_values([scans])]), scope)
            table = table.assign(model=scans.name, scan=table["new"], text=table["base"], note=UNSURE if unsure else "")
            tables.append(table[TWIN_COLUMNS])
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=TWIN_COLUMNS)
