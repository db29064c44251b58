"""Appending to the journal. Each process has a file of its own, so journals merge by copying."""

import json
import os
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Self

from clerkbench.core.errors import InputError
from clerkbench.journal.reading import runs_folder
from clerkbench.journal.records import BatchRecord, JournalRecord, Reply, Reported, Run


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

    def append(self, record: JournalRecord) -> None:
        if self._failure is None:  # Nothing may land behind a torn line.
            try:
                self._file.write(_line(record))
                self._file.flush()
                if isinstance(record, BatchRecord):  # To lose it in a power cut would cost a whole batch.
                    with suppress(OSError):
                        os.fsync(self._file.fileno())
            except OSError as error:
                self._failure = error
                self.close()
        if self._failure is not None:
            raise JournalError(self.out, self._failure)

    def close(self) -> None:
        with suppress(OSError, ValueError), self._file:
            os.fsync(self._file.fileno())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def mark_reported(path: Path) -> None:
    """End the file that this process wrote and closed: its scores have been given."""
    append_to_closed(path, Reported())


def append_to_closed(path: Path, record: JournalRecord) -> None:
    with path.open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        torn = file.read(1) != b"\n"
        file.write(b"\n" * torn + _line(record))
        file.flush()
        with suppress(OSError):
            os.fsync(file.fileno())


def _line(record: JournalRecord) -> bytes:
    fields = record.model_dump(exclude_none=isinstance(record, Reply))
    # Escaped to ASCII by the standard library, because a reply may hold a lone surrogate.
    return json.dumps(fields, default=datetime.isoformat).encode() + b"\n"
