"""Sorting a folder's runs into measurements: the replies that one entry gave with one set of weights.

A hosted or labelled model has only one. An unlabelled endpoint gets a new one for each run, unless that run carries on
the newest, and the server still names the same model.
"""

from dataclasses import dataclass, field
from datetime import datetime

from clerkbench.dataset.selection import Selection
from clerkbench.journal.keys import short_digest
from clerkbench.journal.reading import JournalFile
from clerkbench.journal.records import Entry

MOST_BACK_ENDS = 4  # A server that has given more names than this does not name its weights.


@dataclass
class Measurement:
    entry: Entry  # As its newest run lists it.
    files: list[JournalFile] = field(default_factory=list)  # Oldest first.

    @property
    def started(self) -> datetime:
        return self.files[0].run.started

    def repeats_on(self, selection: Selection | None) -> int:
        """The repeats of the newest run that covers the selection. If none does, the fewest that any run asked for."""
        asked = [(file.run.selection, entry.repeats) for file in self.files if (entry := file.entry(self.entry.id))]
        if selection is None:
            return max(repeats for _, repeats in asked)
        covering = [repeats for chosen, repeats in asked if _covers(chosen, selection)]
        return covering[-1] if covering else min(repeats for _, repeats in asked)


def sort_into_measurements(files: list[JournalFile]) -> list[Measurement]:
    """In the order of their newest runs. `files` come oldest first."""
    found: dict[tuple[str, str], Measurement] = {}
    for file in files:
        for entry in file.run.entries:
            name = entry.measurement
            while (earlier := found.get((entry.id, name))) and (other := _other_weights(file, earlier)):
                name = short_digest(name, other)
            before = found.pop((entry.id, name)).files if earlier else []
            found[entry.id, name] = Measurement(entry.model_copy(update={"measurement": name}), [*before, file])
    return list(found.values())


def _other_weights(file: JournalFile, measurement: Measurement) -> str | None:
    """What the server called itself in this run, if that shows it was not the one that began the measurement."""
    entry = measurement.entry
    if not entry.may_change:
        return None
    before = {name for earlier in measurement.files for name in earlier.served_by.get(entry.id, ())}
    now = file.served_by.get(entry.id, set())
    return min(now) if now and 0 < len(before) <= MOST_BACK_ENDS and before.isdisjoint(now) else None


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
