"""Finding the journal's files and reading their lines. Which of the replies count is for `standing.py` to say."""

import json
import logging
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from pydantic import BaseModel

from clerkbench.core.errors import InputError
from clerkbench.journal.records import (
    FORMAT,
    Batch,
    BatchClosed,
    BatchCreated,
    BatchRecord,
    Ending,
    Entry,
    Finished,
    Reply,
    Reported,
    Run,
    Try,
)

log = logging.getLogger(__name__)

RecordT = TypeVar("RecordT", bound=BaseModel)
Ids = Collection[str] | None  # None stands for all.

# How a reply's line starts as we write it, which tells its entry and its episode without parsing the rest.
_REPLY_START = re.compile(rb'\{"type": "reply", "key": "[^"]*", "entry": "([\w-]*)", "episode_id": "([ !#-\[\]-~]*)"')


class Slot(NamedTuple):
    """One try at one episode. An entry has at most one standing reply in each."""

    episode_id: str
    repeat: int


class ReplyRef(NamedTuple):
    """Where a reply lies, and enough of it to decide whether it stands. These sort in the order of storing."""

    stored: datetime
    path: Path
    offset: int
    at: datetime
    entry: str
    slot: Slot
    key: str
    ending: Ending
    redo: bool
    spoilt: bool
    turn: int
    follows: datetime | None
    continues: bool
    earlier: tuple["ReplyRef", ...] = ()  # The turns before it, once they have been found.

    @property
    def first(self) -> "ReplyRef":
        return self.earlier[0] if self.earlier else self

    @property
    def done(self) -> bool:
        """Whether its try needs no further call."""
        return self.ending != "provider_error" and not self.continues


@dataclass(frozen=True, eq=False)
class JournalFile:
    """What one process wrote. Only its first line, the run, has been read."""

    path: Path
    run: Run

    def entry(self, entry_id: str) -> Entry | None:
        return next((entry for entry in self.run.entries if entry.id == entry_id), None)

    def reply_refs(self, episode_ids: Ids = None, entry_ids: Ids = None) -> Iterator[ReplyRef]:
        for offset, r in _records(self.path, [Reply], episode_ids, entry_ids):
            if _among(r.episode_id, episode_ids) and _among(r.entry, entry_ids):
                place = r.copied_at or r.at, self.path, offset, r.at, r.entry, Slot(r.episode_id, r.repeat)
                yield ReplyRef(*place, r.key, r.ending, r.redo, bool(r.spoilt), r.turn, r.follows, r.continues)

    @cached_property
    def served_by(self) -> dict[str, set[str]]:
        """For each entry's id, what its server called itself."""
        names: dict[str, set[str]] = {}
        for _, reply in _records(self.path, [Reply]):
            if reply.served_by:
                names.setdefault(reply.entry, set()).add(reply.served_by)
        return names

    @cached_property
    def batch_records(self) -> list[BatchRecord]:
        kinds: list[type[BatchRecord]] = [Batch, BatchCreated, BatchClosed]
        return [record for _, record in _records(self.path, kinds, episode_ids=())]

    @cached_property
    def batch_rows(self) -> set[str]:
        """The custom ids of the rows that came back in this run."""
        return {reply.batch_row for _, reply in _records(self.path, [Reply]) if reply.batch_row}

    def closing_records(self) -> list[Finished | Reported]:
        kinds: list[type[Finished | Reported]] = [Finished, Reported]
        return [record for _, record in _records(self.path, kinds, episode_ids=())]

    def reported(self) -> set[str]:
        """The ids of the entries that got all their replies, and whose scores the run gave."""
        records = self.closing_records()
        scores_given = any(isinstance(record, Reported) for record in records)
        finished = [record for record in records if isinstance(record, Finished)]
        return {record.entry for record in finished if scores_given or not record.report_follows}


def runs_folder(out: Path) -> Path:
    return out / "runs"


def journal_files(out: Path) -> list[JournalFile]:
    """Oldest first."""
    try:
        paths = [path for path in runs_folder(out).rglob("*.jsonl") if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"Cannot open {out}: {error.strerror}.") from None
    files = [JournalFile(path, run) for path in paths if (run := _header(path))]
    return sorted(files, key=lambda file: (file.run.started, file.path.name))


def read_runs(out: Path) -> list[Run]:
    """Oldest first."""
    return [file.run for file in journal_files(out)]


def read_replies(refs: Iterable[ReplyRef]) -> Iterator[Try]:
    """The tries that end in these replies, one at a time, in the order in which they lie in their files."""
    in_file_order = sorted(refs, key=lambda ref: (ref.path, ref.offset))
    for _, refs_here in groupby(in_file_order, key=lambda ref: ref.path):
        with ExitStack() as opened:
            files: dict[Path, BinaryIO] = {}  # A resumed conversation began in another file.
            for ref in refs_here:
                turns = []
                for turn in (*ref.earlier, ref):
                    if turn.path not in files:
                        files[turn.path] = opened.enter_context(turn.path.open("rb"))
                    files[turn.path].seek(turn.offset)
                    fields = json.loads(files[turn.path].readline())
                    turns.append(Reply.model_validate(fields | {"episode_id": ref.slot.episode_id}))
                yield Try.of(turns)


def read_try(ref: ReplyRef) -> Try:
    (found,) = read_replies([ref])
    return found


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


def _records(
    path: Path, kinds: Iterable[type[RecordT]], episode_ids: Ids = None, entry_ids: Ids = None
) -> Iterator[tuple[int, RecordT]]:
    """The file's records of these kinds, with their offsets. Replies with other ids may be passed over unread."""
    wanted = {kind.model_fields["type"].default: kind for kind in kinds}
    offset = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            start = _REPLY_START.match(line)
            unwanted = start and not (_among(start[1].decode(), entry_ids) and _among(start[2].decode(), episode_ids))
            try:
                if not unwanted and line.strip():
                    fields = json.loads(line)
                    if kind := wanted.get(fields["type"]):
                        yield offset, kind.model_validate(fields)
            except (ValueError, LookupError, TypeError):
                if line.endswith(b"\n"):  # A torn last line is passed over in silence.
                    _warn_once(f"{path}, line {number}, is damaged and was left out.")
            offset += len(line)


def _among(given: str, ids: Ids) -> bool:
    return ids is None or given in ids


@cache
def _warn_once(message: str) -> None:
    log.warning(message)
