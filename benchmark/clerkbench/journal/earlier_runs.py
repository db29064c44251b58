"""What a new run takes over from earlier ones: a measurement to carry on, a redo, and replies to the same requests."""

import secrets
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from clerkbench.core.episode import Episode
from clerkbench.dataset.selection import Selection
from clerkbench.episodes.grade import grade
from clerkbench.journal.reading import JournalFile, ReplyRef, read_try
from clerkbench.journal.records import Entry
from clerkbench.journal.standing import Journal, standing_among


class Redo(NamedTuple):
    """The outcomes to call again, among the replies made before a time. Later ones are the redo's own work."""

    outcomes: tuple[str, ...]
    before: datetime

    def wants(self, ref: ReplyRef, episode: Episode) -> bool:
        if ref.at >= self.before or not ref.done:  # The others are called again anyway, and were never a try.
            return False
        if ref.ending == "complete" and "unparseable" in self.outcomes:
            return not grade(episode, read_try(ref).to_grade).parsed
        return ref.ending in self.outcomes


class EarlierRuns:
    """A folder's runs, as a new run of this selection and shard finds them."""

    def __init__(self, journal: Journal, selection: Selection, shard: str | None) -> None:
        self._journal = journal
        self._same_episodes = [f for f in journal.files if (f.run.selection, f.run.shard) == (selection, shard)]

    def redo(self, asked: Redo, entry_ids: set[str]) -> Redo:
        """An interrupted redo keeps its time, or the replies that it has bought would be called a third time."""
        for last in reversed(self._same_episodes):
            if ours := set(filter(last.entry, entry_ids)):
                if tuple(last.run.redo) == asked.outcomes and last.run.redo_before and not ours <= last.reported():
                    return asked._replace(before=last.run.redo_before)
                break
        return asked

    def measurement(self, entry_id: str, redoing: bool) -> str:
        """The measurement that an unlabelled endpoint's replies go to. Only the newest is ever carried on."""
        newest = self._journal.newest(entry_id)
        if newest and not self._measured_since(entry_id, last := newest.files[-1]):
            unfinished = last in self._same_episodes and entry_id not in last.reported()
            if unfinished or redoing:
                return newest.entry.measurement
        return secrets.token_hex(6)

    def _measured_since(self, entry_id: str, last: JournalFile) -> bool:
        """On any dataset: whoever started afresh there may have changed the weights."""
        later = (file for file in self._journal.all_files if file.run.started > last.run.started)
        return any(
            ref.entry == entry_id and ref.ending != "provider_error"
            for file in later
            if file.entry(entry_id)
            for ref in file.reply_refs()
        )


class Elsewhere(NamedTuple):
    """An entry's standing replies on another dataset, or those of the same model under other templates."""

    entry_id: str
    by_key: Mapping[str, list[ReplyRef]]


def replies_elsewhere(journal: Journal, entry: Entry) -> list[Elsewhere]:
    """Where a hosted or labelled model may have answered a request already."""
    if entry.may_change:
        return []
    groups: dict[tuple[str, str], list[JournalFile]] = {}
    for file in journal.all_files:
        for other in file.run.entries:
            here = (other.id, file.run.dataset) == (entry.id, journal.digest)
            if not here and _same_model(other, entry):
                groups.setdefault((other.id, file.run.dataset), []).append(file)
    found = []
    for (entry_id, _), files in groups.items():
        by_key: dict[str, list[ReplyRef]] = {}
        refs = (ref for file in files for ref in file.reply_refs() if ref.entry == entry_id)
        for ref in standing_among(refs).values():
            if ref.first.ending != "provider_error":
                by_key.setdefault(ref.first.key, []).append(ref)
        found.append(Elsewhere(entry_id, by_key))
    return found


def _same_model(other: Entry, entry: Entry) -> bool:
    same_settings = (other.model, other.label, other.params) == (entry.model, entry.label, entry.params)
    return same_settings and other.request_version == entry.request_version and not other.may_change
