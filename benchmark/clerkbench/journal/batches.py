"""The batches that a journal has sent out, and which of their rows have not come back."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from clerkbench.journal.reading import JournalFile
from clerkbench.journal.records import Batch, BatchClosed, BatchCreated, Entry
from clerkbench.journal.standing import Journal
from clerkbench.journal.writing import JournalError, append_to_closed


@dataclass(frozen=True)
class OpenBatch:
    batch: Batch
    entry: Entry
    batch_id: str | None  # None if it is not known whether the provider made it.
    rows: dict[str, str]  # Those that have not come back: each one's key by its custom id.
    files: tuple[JournalFile, ...]  # Those that name it. The first one sent it.


def open_batches(files: Iterable[JournalFile]) -> list[OpenBatch]:
    """Oldest first, as `files` must be."""
    files = list(files)
    sent: dict[str, tuple[Batch, JournalFile]] = {}
    named_in: dict[str, list[JournalFile]] = {}
    ids: dict[str, str] = {}
    closed = set()
    for file in files:
        for record in file.batch_records:
            named_in.setdefault(record.name, []).append(file)
            if isinstance(record, Batch):
                sent[record.name] = record, file
            elif isinstance(record, BatchCreated):
                ids[record.name] = record.id
            else:
                closed.add(record.name)

    found = []
    for name, (batch, file) in sent.items():
        if name not in closed and (entry := file.entry(batch.entry)):
            its_files = tuple(dict.fromkeys([file, *named_in[name]]))
            back = {row for collector in its_files for row in collector.batch_rows}
            if rows := {row: key for row, key in batch.rows().items() if row not in back}:
                found.append(OpenBatch(batch, entry, ids.get(name), rows, its_files))
    return found


def batches_out(journal: Journal, entry: Entry) -> list[OpenBatch]:
    """Those whose rows may answer this measurement's calls. An unlabelled endpoint may have had other weights."""
    found = open_batches(file for file in journal.all_files if file.entry(entry.id))
    measurement = set(journal.files_of(entry))
    return [
        out
        for out in found
        if out.entry.id == entry.id and not (entry.may_change and measurement.isdisjoint(out.files))
    ]


def forget_batch(out: OpenBatch) -> None:
    """Give up on its rows, so that the next run buys them again."""
    path = out.files[0].path
    try:
        append_to_closed(path, BatchClosed(name=out.batch.name, at=datetime.now(UTC)))
    except OSError as error:
        raise JournalError(path, error) from None
