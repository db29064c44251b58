"""The append-only record of every reply: one JSONL file per process, merged by copying."""

import json
import logging
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from clerkbench.core.errors import InputError
from clerkbench.journal.records import FORMAT, Ending, Entry, Finished, Reply, Run

log = logging.getLogger(__name__)

Slot = tuple[str, int]  # An episode's id and the repeat number.
Measurement = tuple[str, str]  # An entry's id and its `measurement`.


class JournalError(InputError):
    """The journal cannot be written."""

    def __init__(self, out: Path, cause: OSError) -> None:
        super().__init__(f"Cannot write to {out}: {cause.strerror or cause}. Mend that, or choose another --out.")


class JournalWriter:
    """This process's file. A record has reached the operating system when `append` returns."""

    def __init__(self, out: Path, run: Run) -> None:
        self.out = out
        self.path = runs_folder(out) / f"{run.started:%Y%m%dT%H%M%S}-{secrets.token_hex(4)}.jsonl"
        self._failure: OSError | None = None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("xb")
        except OSError as error:
            raise JournalError(out, error) from None
        self.append(run)

    def append(self, record: Run | Reply | Finished) -> None:
        # Escaped to ASCII by the standard library, because a reply may hold a lone surrogate.
        line = json.dumps(record.model_dump(exclude_none=isinstance(record, Reply)), default=datetime.isoformat)
        try:
            self._file.write(line.encode() + b"\n")
            self._file.flush()
        except OSError as error:
            self.close()
            self._failure = error
        except ValueError:  # Closed by an earlier failure, so that nothing lands behind a torn line.
            if self._failure is None:
                raise
        if self._failure:
            raise JournalError(self.out, self._failure)

    def close(self) -> None:
        with suppress(OSError, ValueError), self._file:
            os.fsync(self._file.fileno())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Stored(NamedTuple):
    """Where a reply lies, and enough of it to decide whether it stands."""

    at: datetime
    path: Path
    offset: int
    key: str
    ending: Ending
    redo: bool

    def replaces(self, earlier: "Stored") -> bool:
        if self.key != earlier.key or earlier.ending == "provider_error":
            return True
        return self.redo and self.ending != "provider_error"


class JournalFile(NamedTuple):
    path: Path
    run: Run

    def finished(self) -> set[str]:
        """The ids of the entries that this process saw through to the end."""
        return {record.entry for _, record in _records(self.path, Finished)}


def runs_folder(out: Path) -> Path:
    return out / "runs"


def journal_files(out: Path, dataset_digest: str | None = None) -> list[JournalFile]:
    """Oldest first."""
    try:
        paths = [path for path in runs_folder(out).rglob("*.jsonl") if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"Cannot open {out}: {error.strerror}.") from None
    files = [JournalFile(path, run) for path in paths if (run := _header(path))]
    files = [file for file in files if dataset_digest in (None, file.run.dataset)]
    return sorted(files, key=lambda file: (file.run.started, file.path.name))


def read_runs(out: Path) -> list[Run]:
    """Oldest first."""
    return [file.run for file in journal_files(out)]


def unanswered(files: Sequence[JournalFile]) -> set[Measurement]:
    """The measurements for which no call got through, as when the server was down or the model's name misspelt."""
    waiting = {(entry.id, entry.measurement) for _, run in files for entry in run.entries if entry.kind == "model"}
    for path, run in files:
        here = {entry.id: entry.measurement for entry in run.entries if (entry.id, entry.measurement) in waiting}
        for _, reply in _records(path, Reply) if here else ():
            if reply.entry in here and reply.ending != "provider_error":
                waiting.remove((reply.entry, here.pop(reply.entry)))
                if not here:
                    break
    return waiting


def standing_index(files: Iterable[JournalFile], entries: Iterable[Entry]) -> dict[str, dict[Slot, Stored]]:
    """For each of these measurements, by entry id, where its standing replies lie."""
    wanted = {entry.id: entry for entry in entries}
    index: dict[str, dict[Slot, Stored]] = {entry_id: {} for entry_id in wanted}
    found: list[tuple[Stored, str, Slot]] = []
    for path, run in files:
        here = {e.id for e in run.entries if e.id in wanted and e.measurement == wanted[e.id].measurement}
        for offset, reply in _records(path, Reply) if here else ():
            if reply.entry in here and reply.repeat < wanted[reply.entry].repeats:
                stored = Stored(reply.at, path, offset, reply.key, reply.ending, reply.redo)
                found.append((stored, reply.entry, (reply.episode_id, reply.repeat)))
    for stored, entry_id, slot in sorted(found):
        earlier = index[entry_id].get(slot)
        if earlier is None or stored.replaces(earlier):
            index[entry_id][slot] = stored
    return index


def read_stored(places: Iterable[Stored]) -> Iterator[Reply]:
    for path, group in groupby(sorted((s.path, s.offset) for s in places), key=lambda place: place[0]):
        with path.open("rb") as file:
            for _, offset in group:
                file.seek(offset)
                yield Reply.model_validate(json.loads(file.readline()))


def _header(path: Path) -> Run | None:
    try:
        with path.open("rb") as file:
            line = file.readline()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if not line.endswith(b"\n"):
        return None  # Its process died, or is still writing, before the first reply.
    try:
        fields = json.loads(line)
        if fields["format"] <= FORMAT:
            return Run.model_validate(fields)
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{path} does not start as a ClerkBench journal does. Move it out of that folder.") from None
    raise InputError(f"{path} has format {fields['format']}, and this ClerkBench reads up to {FORMAT}. Upgrade it.")


RecordT = TypeVar("RecordT", Reply, Finished)


def _records(path: Path, kind: type[RecordT]) -> Iterator[tuple[int, RecordT]]:
    """The file's records of one kind, each with its offset. A torn last line is passed over."""
    name = kind.model_fields["type"].default
    offset = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip() and (fields := json.loads(line))["type"] == name:
                    yield offset, kind.model_validate(fields)
            except (ValueError, LookupError, TypeError):
                if line.endswith(b"\n"):
                    _warn_once(f"{path}, line {number}, is damaged and was left out.")
            offset += len(line)


@cache
def _warn_once(message: str) -> None:
    log.warning(message)
