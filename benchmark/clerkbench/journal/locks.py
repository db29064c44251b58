"""Making runs that share a folder take turns with a model, so that no reply is bought twice."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from clerkbench.core.terminal import say
from clerkbench.journal.keys import short_digest
from clerkbench.journal.reading import runs_folder
from clerkbench.journal.records import Entry
from clerkbench.journal.writing import JournalError

QUIET_WAIT_S = 0.5  # Shards that start together hold each other up for a moment.


@contextmanager
def lock_entries(out: Path, entries: Iterable[Entry], episodes: object, shard: str | None) -> Iterator[None]:
    """Only different shards of the same `episodes`, cut into as many parts, call one model side by side."""
    part, _, parts = (shard or "1/1").partition("/")
    cut = short_digest(episodes, parts) if shard else "whole"
    models = [entry for entry in entries if entry.kind == "model"]
    with ExitStack() as held:
        try:
            for entry in sorted(models, key=lambda entry: entry.id):  # One order for all, or two could deadlock.
                folder = runs_folder(out) / ".locks" / entry.id
                folder.mkdir(parents=True, exist_ok=True)
                waiting = f"Another run is calling {entry.name} for {out}. Waiting for it to end."
                with _acquire(folder / "gate", waiting):  # No run starts while we see the others out.
                    for path in folder.glob("*.part"):
                        if not path.name.startswith(cut):
                            with _acquire(path, waiting):
                                pass
                    held.enter_context(_acquire(folder / f"{cut}-{part}.part", waiting))
        except OSError as error:
            raise JournalError(out, error) from None
        yield


def _acquire(path: Path, waiting: str) -> AbstractContextManager[object]:
    lock = FileLock(path)
    try:
        return lock.acquire(timeout=QUIET_WAIT_S)
    except Timeout:
        say(waiting)
        return lock.acquire()
