"""Which measurement and which reply stand. Boards, runs and imports all ask here, so they cannot disagree.

A measurement is the replies that one entry gave with one set of weights. A hosted or labelled model has only one.
An unlabelled endpoint gets a new one for each run, unless that run carries on an earlier one.
"""

import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from clerkbench.core.episode import Episode
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.selection import Selection
from clerkbench.episodes.grade import grade
from clerkbench.journal.reading import JournalFile, ReplyRef, Slot, journal_files, read_replies
from clerkbench.journal.records import Entry, Finished, Reply, Reported

PUBLISHED_JOURNAL = "published"  # How the name of a journal file that `publish` wrote starts.

Standing = dict[Slot, ReplyRef]  # The replies of one measurement that count.


class Redo(NamedTuple):
    """The outcomes to call again, among the replies made before a time. Later ones are the redo's own work."""

    outcomes: tuple[str, ...]
    before: datetime


class Journal:
    """The runs in a folder that were made on one dataset, as a board or a plan finds them now."""

    def __init__(self, out: Path, dataset: Dataset) -> None:
        self.out = out
        self.files = journal_files(out, dataset.manifest.digest)

    @property
    def published(self) -> bool:
        return bool(self.files) and all(file.path.name.startswith(PUBLISHED_JOURNAL) for file in self.files)

    def entries(self, selection: Selection | None = None) -> list[Entry]:
        """Each entry's newest measurement, with the repeats that were asked of it on this selection."""
        entries = []
        for history in self._histories.values():
            _, newest = history[-1]
            asked = [(chosen, entry.repeats) for chosen, entry in history if entry.measurement == newest.measurement]
            entries.append(newest.model_copy(update={"repeats": _repeats_on(selection, asked)}))
        return entries

    def standing(self, entries: Iterable[Entry]) -> dict[str, Standing]:
        """For each of these measurements, by entry id, where its standing replies lie."""
        wanted = {entry.id: entry for entry in entries}
        measurements = {(entry.id, entry.measurement) for entry in wanted.values()}
        refs: list[ReplyRef] = []
        for file in self.files:
            if here := _ids_among(file, measurements):
                refs += (ref for ref in file.reply_refs() if ref.entry in here)

        standing: dict[str, Standing] = {entry_id: {} for entry_id in wanted}
        for ref in sorted(refs):
            if ref.slot.repeat >= wanted[ref.entry].repeats:
                continue
            earlier = standing[ref.entry].get(ref.slot)
            if earlier is None or _replaces(ref, earlier):
                standing[ref.entry][ref.slot] = ref
        return standing

    def replies(self, entries: Mapping[str, Entry], episode_ids: set[str]) -> Iterator[tuple[str, Iterator[Reply]]]:
        """For each entry's name, its standing replies to these episodes."""
        standing = self.standing(entries.values())
        for name, entry in entries.items():
            refs = standing.pop(entry.id).values()
            yield name, read_replies(ref for ref in refs if ref.slot.episode_id in episode_ids)

    @cached_property
    def _histories(self) -> dict[str, list[tuple[Selection, Entry]]]:
        """Each entry's runs. A measurement with no reply displaces none, and is listed only as the latest run's."""
        unanswered = _unanswered(self.files) if len(self.files) > 1 else set()
        histories: dict[str, list[tuple[Selection, Entry]]] = {}
        for file in self.files:
            for entry in file.run.entries:
                answered = (entry.id, entry.measurement) not in unanswered
                first_listed_by_latest_run = file is self.files[-1] and entry.id not in histories
                if answered or first_listed_by_latest_run:
                    histories.setdefault(entry.id, []).append((file.run.selection, entry))
        return histories


def _replaces(later: ReplyRef, earlier: ReplyRef) -> bool:
    request_changed = later.key != earlier.key
    if request_changed or earlier.ending == "provider_error":
        return True
    return later.redo and later.ending != "provider_error"


def _ids_among(file: JournalFile, measurements: Collection[tuple[str, str]]) -> set[str]:
    """The ids of the file's entries that belong to one of these pairs of entry id and measurement."""
    return {entry.id for entry in file.run.entries if (entry.id, entry.measurement) in measurements}


def _unanswered(files: list[JournalFile]) -> set[tuple[str, str]]:
    """The measurements for which no call got through, as when the server was down or the model's name misspelt."""
    models = (entry for file in files for entry in file.run.entries if entry.kind == "model")
    unanswered = {(entry.id, entry.measurement) for entry in models}
    for file in files:
        answered = _answered(file, _ids_among(file, unanswered))
        unanswered -= {(entry.id, entry.measurement) for entry in file.run.entries if entry.id in answered}
    return unanswered


def _answered(file: JournalFile, entry_ids: set[str]) -> set[str]:
    """Those of the entries that got a reply in this file. It is read no further than needed."""
    waiting = set(entry_ids)
    refs = file.reply_refs()
    while waiting and (ref := next(refs, None)):
        if ref.ending != "provider_error":
            waiting.discard(ref.entry)
    return entry_ids - waiting


def _repeats_on(selection: Selection | None, asked: list[tuple[Selection, int]]) -> int:
    """The repeats of the newest run that covers the selection. If none does, the fewest that any run asked for."""
    if selection is None:
        return max(repeats for _, repeats in asked)
    covering = [repeats for chosen, repeats in asked if _covers(chosen, selection)]
    return covering[-1] if covering else min(repeats for _, repeats in asked)


def _covers(outer: Selection, inner: Selection) -> bool:
    if outer.split != inner.split:
        return False
    if outer.limit is None:
        return _includes(outer.tasks, inner.tasks) and _includes(outer.difficulties, inner.difficulties)
    same_cells = (outer.tasks, outer.difficulties) == (inner.tasks, inner.difficulties)
    return same_cells and inner.limit is not None and inner.limit <= outer.limit


def _includes(outer: tuple[str, ...], inner: tuple[str, ...]) -> bool:
    """In a selection, no names means all of them."""
    if not outer:
        return True
    return bool(inner) and set(inner) <= set(outer)


class EarlierRuns:
    """The runs that list any of a new run's entries, and what the new one takes over from them."""

    def __init__(self, journal: Journal, entry_ids: set[str], selection: Selection, shard: str | None) -> None:
        self._entry_ids = entry_ids
        self._files = [file for file in journal.files if any(map(file.entry, entry_ids))]
        self._same_episodes = [f for f in self._files if (f.run.selection, f.run.shard) == (selection, shard)]
        self._resumable_by_path: dict[Path, bool] = {}

    def redo(self, outcomes: tuple[str, ...]) -> Redo:
        """An interrupted redo keeps its time, or the replies that it has bought would be called a third time."""
        if self._same_episodes:
            last = self._same_episodes[-1]
            if tuple(last.run.redo) == outcomes and last.run.redo_before and self._resumable(last):
                return Redo(outcomes, last.run.redo_before)
        return Redo(outcomes, datetime.now(UTC))

    def measurement(self, entry_id: str, redoing: bool) -> str:
        """The measurement that an unlabelled endpoint's replies go to."""
        listings = [(file, entry.measurement) for file in self._files if (entry := file.entry(entry_id))]
        if redoing:  # A redo is for the measurement that the board shows.
            listings = [(file, name) for file, name in listings if (entry_id, name) not in self._unanswered]

        if on_same_episodes := [(file, name) for file, name in listings if file in self._same_episodes]:
            file, measurement = on_same_episodes[-1]
            if self._resumable(file):
                return measurement
        if redoing and listings:
            _, measurement = listings[-1]
            return measurement
        return secrets.token_hex(6)

    @cached_property
    def _unanswered(self) -> set[tuple[str, str]]:
        return _unanswered(self._files)

    def _resumable(self, file: JournalFile) -> bool:
        """Whether that run left one of our entries without all its replies, or never gave their scores."""
        if file.path not in self._resumable_by_path:
            ours = {entry.id for entry in file.run.entries} & self._entry_ids
            self._resumable_by_path[file.path] = not ours <= _finished_and_reported(file)
        return self._resumable_by_path[file.path]


def _finished_and_reported(file: JournalFile) -> set[str]:
    records = file.closing_records()
    reported = any(isinstance(record, Reported) for record in records)
    finished = [record for record in records if isinstance(record, Finished)]
    return {record.entry for record in finished if reported or not record.report_follows}


def reusable(ref: ReplyRef, key: str) -> bool:
    """Whether a standing reply answers the request with this key, so that the call need not be made."""
    return ref.key == key and ref.ending != "provider_error"


def slots_to_redo(standing: Standing, redo: Redo, episodes: Mapping[str, Episode]) -> set[Slot]:
    earlier = [ref for ref in standing.values() if ref.at < redo.before and ref.slot.episode_id in episodes]
    endings = set(redo.outcomes) - {"provider_error"}  # Those are called again anyway, and were never a try.
    slots = {ref.slot for ref in earlier if ref.ending in endings}
    if "unparseable" in redo.outcomes:
        complete = read_replies(ref for ref in earlier if ref.ending == "complete")
        unparsed = (reply for reply in complete if not grade(episodes[reply.episode_id], reply.text).parsed)
        slots |= {Slot(reply.episode_id, reply.repeat) for reply in unparsed}
    return slots


class Addition(NamedTuple):
    """How replies that were made elsewhere go into the journal."""

    entry: Entry
    texts: Mapping[Slot, str]  # Those that its measurement does not hold yet.
    replaces_earlier: bool


def addition(journal: Journal, entry: Entry, texts: Mapping[Slot, str]) -> Addition:
    """They add to the entry's newest measurement, unless one contradicts it: then they are a measurement alone."""
    known = next((known for known in journal.entries() if known.id == entry.id), None)
    if known is None:
        return Addition(entry, texts, replaces_earlier=False)

    standing = journal.standing([known])[known.id]
    given_again = read_replies(ref for slot, ref in standing.items() if slot in texts)
    if any(reply.text != texts[Slot(reply.episode_id, reply.repeat)] for reply in given_again):
        fresh = entry.model_copy(update={"measurement": datetime.now(UTC).isoformat()})
        return Addition(fresh, texts, replaces_earlier=True)

    extended = entry.model_copy(update={"measurement": known.measurement, "repeats": max(entry.repeats, known.repeats)})
    new_texts = {slot: text for slot, text in texts.items() if slot not in standing}
    return Addition(extended, new_texts, replaces_earlier=False)
