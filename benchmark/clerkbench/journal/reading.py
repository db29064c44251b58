"""Finding the journal's files and reading their lines. Which of the replies count is for `standing.py` to say."""

import json
import logging
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from clerkbench.core.errors import InputError
from clerkbench.journal.records import FORMAT, Ending, Entry, Finished, Reply, Reported, Run

log = logging.getLogger(__name__)

RecordT = TypeVar("RecordT", bound=BaseModel)


class Slot(NamedTuple):
    """One try at one episode. An entry has at most one standing reply in each."""

    episode_id: str
    repeat: int


class ReplyRef(NamedTuple):
    """Where a reply lies, and enough of it to decide whether it stands. These sort oldest first."""

    at: datetime
    path: Path
    offset: int
    entry: str
    slot: Slot
    key: str
    ending: Ending
    redo: bool


class JournalFile(NamedTuple):
    """What one process wrote. Only its first line, the run, has been read."""

    path: Path
    run: Run

    def entry(self, entry_id: str) -> Entry | None:
        return next((entry for entry in self.run.entries if entry.id == entry_id), None)

    def reply_refs(self) -> Iterator[ReplyRef]:
        for offset, reply in _records(self.path, [Reply]):
            slot = Slot(reply.episode_id, reply.repeat)
            yield ReplyRef(reply.at, self.path, offset, reply.entry, slot, reply.key, reply.ending, reply.redo)

    def closing_records(self) -> list[Finished | Reported]:
        kinds: list[type[Finished | Reported]] = [Finished, Reported]
        return [record for _, record in _records(self.path, kinds)]


def runs_folder(out: Path) -> Path:
    return out / "runs"


def journal_files(out: Path, dataset_digest: str | None = None) -> list[JournalFile]:
    """Oldest first."""
    try:
        paths = [path for path in runs_folder(out).rglob("*.jsonl") if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"Cannot open {out}: {error.strerror}.") from None
    files = [JournalFile(path, run) for path in paths if (run := _header(path))]
    if dataset_digest is not None:
        files = [file for file in files if file.run.dataset == dataset_digest]
    return sorted(files, key=lambda file: (file.run.started, file.path.name))


def read_runs(out: Path) -> list[Run]:
    """Oldest first."""
    return [file.run for file in journal_files(out)]


def read_replies(refs: Iterable[ReplyRef]) -> Iterator[Reply]:
    """The whole replies, one at a time, in the order in which they lie in their files."""
    in_file_order = sorted(refs, key=lambda ref: (ref.path, ref.offset))
    for path, refs_here in groupby(in_file_order, key=lambda ref: ref.path):
        with path.open("rb") as file:
            for ref in refs_here:
                file.seek(ref.offset)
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


def _records(path: Path, kinds: Iterable[type[RecordT]]) -> Iterator[tuple[int, RecordT]]:
    """The file's records of these kinds, each with its offset. A torn last line is passed over."""
    wanted = {kind.model_fields["type"].default: kind for kind in kinds}
    offset = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    fields = json.loads(line)
                    if kind := wanted.get(fields["type"]):
                        yield offset, kind.model_validate(fields)
            except (ValueError, LookupError, TypeError):
                if line.endswith(b"\n"):
                    _warn_once(f"{path}, line {number}, is damaged and was left out.")
            offset += len(line)


@cache
def _warn_once(message: str) -> None:
    log.warning(message)
