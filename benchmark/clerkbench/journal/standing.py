"""Which measurements are entries, and which of their replies count. Boards, runs and imports all ask here."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path

from clerkbench.core.errors import InputError
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.selection import Selection
from clerkbench.episodes.conversation import next_request
from clerkbench.episodes.render import OwnPrompts, first_messages
from clerkbench.episodes.schema import schema
from clerkbench.journal.keys import request_digest, request_key, short_digest
from clerkbench.journal.measurements import Measurement, sort_into_measurements
from clerkbench.journal.reading import JournalFile, ReplyRef, Slot, journal_files, read_replies
from clerkbench.journal.records import Entry, Run, Try

PUBLISHED_JOURNAL = "published"  # How the name of a journal file that `publish` wrote starts.

Standing = dict[Slot, ReplyRef]  # For each try of one measurement, the last turn that counts.


def made_on(run: Run, dataset: Dataset) -> bool:
    """A run on an earlier import into the same folder counts too, as far as its requests are still the same."""
    imported_again = dataset.manifest.origin == "imported" and run.source == dataset.source
    return run.dataset == dataset.manifest.digest or imported_again


class Journal:
    """The runs in a folder that were made on one dataset, as a board or a plan finds them now."""

    def __init__(self, out: Path, dataset: Dataset) -> None:
        self.out = out
        self.digest = dataset.manifest.digest
        self.all_files = journal_files(out)
        self.files = [file for file in self.all_files if made_on(file.run, dataset)]
        self.dataset = dataset
        self._episodes_by_digest: dict[tuple[str | None, bool], dict[str, list[str]]] = {}

    @property
    def published(self) -> bool:
        return bool(self.files) and all(file.path.name.startswith(PUBLISHED_JOURNAL) for file in self.files)

    @property
    def judged(self) -> bool:
        """Whether publishing has withdrawn every spoilt reply. It then lacks the evidence to judge the rest again."""
        return self.published and all(file.run.format > 1 for file in self.files)

    def entries(self, selection: Selection | None = None) -> list[Entry]:
        """Every measurement, oldest first, with the repeats that were asked of it on this selection.

        An entry's newest measurement keeps its id. Each older one has an id of its own, and says when it was measured.
        """
        newest = {measurement.entry.id: measurement for measurement in self._listed}
        has_name = {(measurement.entry.id, measurement.entry.name): measurement for measurement in self._listed}
        entries = []
        for measurement in self._listed:
            entry = measurement.entry.model_copy(update={"repeats": measurement.repeats_on(selection)})
            if measurement is not has_name[entry.id, entry.name]:
                entry.measured = measurement.started
            if measurement is not newest[entry.id]:
                entry.id = _older_id(entry)
            entries.append(entry)
        return entries

    def newest(self, entry_id: str) -> Measurement | None:
        return next((found for found in reversed(self._listed) if found.entry.id == entry_id), None)

    def files_of(self, entry: Entry) -> list[JournalFile]:
        """Those that make up this measurement, oldest first."""
        measurement = self._measurements.get((entry.id, entry.measurement))
        return measurement.files if measurement else []

    def standing(self, entries: Iterable[Entry], episode_ids: Collection[str] | None = None) -> dict[str, Standing]:
        """For each of these measurements, by entry id, where its standing replies lie."""
        wanted = {entry.id: entry for entry in entries}
        refs: dict[str, list[ReplyRef]] = {entry_id: [] for entry_id in wanted}
        by_file: dict[JournalFile, dict[str, Entry]] = {}  # So that each file is read once.
        for entry in wanted.values():
            if measurement := self._measurements.get((entry.id, entry.measurement)):
                for file in measurement.files:
                    by_file.setdefault(file, {})[measurement.entry.id] = entry
        for file, here in by_file.items():
            for ref in self._refs(file, episode_ids, here.keys()):
                if ref.entry in here and ref.slot.repeat < here[ref.entry].repeats:
                    refs[here[ref.entry].id].append(ref)
        return {entry_id: standing_among(found) for entry_id, found in refs.items()}

    def replies(self, entries: Mapping[str, Entry], episode_ids: set[str]) -> Iterator[tuple[str, Iterator[Try]]]:
        """For each entry's name, its tries at these episodes. A conversation that was left unfinished is no try."""
        standing = self.standing(entries.values(), episode_ids)
        for name, entry in entries.items():
            yield name, read_replies(ref for ref in standing.pop(entry.id).values() if not ref.continues)

    @cached_property
    def _in_order(self) -> list[Measurement]:
        return sort_into_measurements(self.files)

    @cached_property
    def _measurements(self) -> dict[tuple[str, str], Measurement]:
        """By entry id and measurement, under either id that `entries` may give it."""
        return {
            (entry_id, measurement.entry.measurement): measurement
            for measurement in self._in_order
            for entry_id in (measurement.entry.id, _older_id(measurement.entry))
        }

    @cached_property
    def _listed(self) -> list[Measurement]:
        """A measurement with no reply, as when the server was down, is listed only as the latest run's only one."""
        answered = [self._answered(measurement) for measurement in self._in_order]
        known = {measurement.entry.id for measurement, yes in zip(self._in_order, answered, strict=True) if yes}
        latest = [file for file in self.files[-1:] if file.run.dataset == self.digest]
        return [
            measurement
            for measurement, yes in zip(self._in_order, answered, strict=True)
            if yes or (measurement.files[-1] in latest and measurement.entry.id not in known)
        ]

    def _answered(self, measurement: Measurement) -> bool:
        """Its files are read no further than needed."""
        if measurement.entry.kind == "baseline":
            return any(file.run.dataset == self.digest for file in measurement.files)
        return any(self._answered_in(file, measurement.entry.id) for file in measurement.files)

    def _answered_in(self, file: JournalFile, entry_id: str) -> bool:
        refs = file.reply_refs(entry_ids={entry_id}) if file.run.dataset == self.digest else self._still_asked(file)
        return any(ref.entry == entry_id and ref.ending != "provider_error" for ref in refs)

    def _refs(
        self, file: JournalFile, episode_ids: Collection[str] | None, entry_ids: Collection[str]
    ) -> Iterator[ReplyRef]:
        if file.run.dataset == self.digest:
            return file.reply_refs(episode_ids, entry_ids)
        return (ref for ref in self._still_asked(file) if episode_ids is None or ref.slot.episode_id in episode_ids)

    def _still_asked(self, file: JournalFile) -> Iterator[ReplyRef]:
        """The replies to an earlier import whose very requests this one makes, under the ids that they have now."""
        episodes_by_key = {
            request_key(entry.id, repeat, digest): episode_ids
            for entry in file.run.entries
            for digest, episode_ids in self._requests(entry).items()
            for repeat in range(entry.repeats)
        }
        for ref in file.reply_refs():
            episode_ids = episodes_by_key.get(ref.key, [])
            for episode_id in [ref.slot.episode_id] if ref.slot.episode_id in episode_ids else episode_ids:
                yield ref._replace(slot=Slot(episode_id, ref.slot.repeat))

    def _requests(self, entry: Entry) -> dict[str, list[str]]:
        """Episode ids by the digest of what this entry would be sent. None are known if its templates are gone."""
        asked = entry.prompts, entry.json_schema  # An import has no shots.
        if asked not in self._episodes_by_digest:
            found = self._episodes_by_digest[asked] = {}
            with suppress(InputError):
                own = OwnPrompts(entry.prompts_folder) if entry.prompts_folder else None
                for _, episode in self.dataset.rows():
                    if request := next_request(episode, first_messages(episode, own)):
                        request = request._replace(schema=schema(episode) if entry.json_schema else None)
                        found.setdefault(request_digest(request), []).append(episode.id)
        return self._episodes_by_digest[asked]


def _older_id(entry: Entry) -> str:
    return f"{entry.id}-{short_digest(entry.measurement)[:8]}"


def standing_among(refs: Iterable[ReplyRef]) -> Standing:
    """Of one measurement's replies: the first turn that stands in each slot, followed as far as its chain goes."""
    firsts = []
    following: dict[tuple[Slot, int, datetime | None], ReplyRef] = {}
    for ref in sorted(refs):
        if ref.turn == 0:
            firsts.append(ref)
            continue
        place = ref.slot, ref.turn, ref.follows
        if place not in following or following[place].ending == "provider_error" or ref.spoilt:
            following[place] = ref

    standing: Standing = {}
    for last in firsts:
        while last.continues and (after := following.get((last.slot, last.turn + 1, last.at))):
            last = after._replace(earlier=(*last.earlier, last))
        if last.slot not in standing or _replaces(last, standing[last.slot]):
            standing[last.slot] = last
    return standing


def _replaces(later: ReplyRef, earlier: ReplyRef) -> bool:
    request_changed = later.first.key != earlier.first.key
    if request_changed or later.first.spoilt:
        return True
    if later.first.ending == "provider_error":
        return earlier.first.ending == "provider_error"
    return later.first.redo or not earlier.done
