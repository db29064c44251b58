"""Anthropic's message batches. The rows go in the call that creates a batch, and a batch bears no name of ours."""

from collections.abc import AsyncIterator, Collection, Iterator
from datetime import datetime
from tempfile import TemporaryFile
from typing import IO

from clerkbench.journal.records import Batch
from clerkbench.providers.batches.service import CLOCKS_DIFFER, BatchService, FoundBatch, Status, path_part, results_in
from clerkbench.providers.errors import CallError
from clerkbench.providers.stand_in import HttpCall

_BATCHES = "/messages/batches"


class AnthropicBatches(BatchService):
    most_rows = 100_000
    most_bytes = 250_000_000  # Its limit is 256 MB.

    def __init__(self, live: HttpCall) -> None:
        super().__init__(live)
        self._owners: dict[str, str] = {}  # For the id of an ended batch, the name that its rows' ids begin with.

    async def check(self) -> None:
        list((await self._ask("GET", _BATCHES, {"limit": "1"}))["data"])

    async def upload(self, rows: IO[bytes]) -> None:
        return None

    async def create(self, batch: Batch, rows: IO[bytes]) -> str:
        async def body() -> AsyncIterator[bytes]:
            for piece in _as_one_object(rows):
                yield piece

        headers = {"content-type": "application/json", "content-length": str(sum(map(len, _as_one_object(rows))))}
        return str((await self._ask("POST", _BATCHES, content=body(), headers=headers))["id"])

    async def find(self, batch: Batch, others: Collection[str]) -> FoundBatch:
        """Any batch of that day with as many rows may be it. Only its results, once it has ended, tell whose it is."""
        undecided = False
        async for listed in self._listed(_BATCHES, cursor="after_id"):
            later = datetime.fromisoformat(listed["created_at"]) - batch.at
            if later < -CLOCKS_DIFFER:
                break
            alike = later < CLOCKS_DIFFER and sum(listed["request_counts"].values()) == len(batch.keys)
            if not alike or listed["id"] in others or listed.get("archived_at"):
                continue
            if listed["processing_status"] != "ended":
                undecided = True
            elif await self._owner(listed["id"]) == batch.name:
                return FoundBatch(listed["id"])
        return FoundBatch(undecided=undecided)

    async def status(self, batch_id: str) -> Status:
        batch = await self._ask("GET", f"{_BATCHES}/{path_part(batch_id)}")
        word, cancelled = batch["processing_status"], bool(batch.get("cancel_initiated_at"))
        if word not in ("in_progress", "canceling", "ended"):
            raise CallError("fatal", f"The batch is in a state that is unknown here: {word}.")
        return _ended(batch_id, cancelled) if word == "ended" else Status("running", cancelled)

    async def cancel(self, batch_id: str) -> None:
        await self._ask("POST", f"{_BATCHES}/{path_part(batch_id)}/cancel")

    async def clean_up(self, batch: Batch) -> None:
        """Nothing was uploaded."""

    async def _owner(self, batch_id: str) -> str:
        if batch_id not in self._owners:
            with TemporaryFile() as output:
                await self.download(_ended(batch_id), output)
                self._owners[batch_id] = next((row.custom_id.partition("-")[0] for row in results_in(output)), "")
        return self._owners[batch_id]


def _ended(batch_id: str, cancelled: bool = False) -> Status:
    return Status("ended", cancelled, (f"{_BATCHES}/{path_part(batch_id)}/results",))


def _as_one_object(rows: IO[bytes]) -> Iterator[bytes]:
    rows.seek(0)
    yield b'{"requests": ['
    for number, line in enumerate(rows):
        yield b"," + line if number else line
    yield b"]}"
