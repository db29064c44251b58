"""OpenAI's batch protocol, which other servers speak too: a file of rows, and a batch that names it."""

from collections.abc import Collection
from typing import IO

from clerkbench.journal.records import Batch
from clerkbench.providers.batches.service import CLOCKS_DIFFER, BatchService, FoundBatch, Status, path_part
from clerkbench.providers.errors import CallError

_RUNNING = ("validating", "in_progress", "finalizing", "cancelling")
_OVER = ("completed", "expired", "cancelled", "failed")


class OpenAIBatches(BatchService):
    most_rows = 50_000
    most_bytes = 200_000_000

    async def check(self) -> None:
        list((await self._ask("GET", "/batches", {"limit": "1"}))["data"])

    async def upload(self, rows: IO[bytes]) -> str:
        rows.seek(0)
        file = ("clerkbench.jsonl", rows, "application/jsonl")
        return str((await self._ask("POST", "/files", data={"purpose": "batch"}, files={"file": file}))["id"])

    async def create(self, batch: Batch, rows: IO[bytes]) -> str:
        order = {
            "input_file_id": batch.file,
            "endpoint": f"/v1{self._api_path}",
            "completion_window": "24h",
            "metadata": {"clerkbench": batch.name},
        }
        return str((await self._ask("POST", "/batches", json=order))["id"])

    async def find(self, batch: Batch, others: Collection[str]) -> FoundBatch:
        """By its file, which no other batch names."""
        async for listed in self._listed("/batches", cursor="after"):
            if listed["input_file_id"] == batch.file:
                return FoundBatch(listed["id"])
            if listed["created_at"] < (batch.at - CLOCKS_DIFFER).timestamp():
                break
        return FoundBatch()

    async def status(self, batch_id: str) -> Status:
        batch = await self._ask("GET", f"/batches/{path_part(batch_id)}")
        word = str(batch["status"]).lower()
        if word not in (*_RUNNING, *_OVER):
            raise CallError("fatal", f"The batch is in a state that is unknown here: {word}.")
        files = [batch[name] for name in ("output_file_id", "error_file_id") if batch.get(name)]
        # A batch can be over before the file of its finished rows is named.
        unnamed = (batch.get("request_counts") or {}).get("completed") and not batch.get("output_file_id")
        if word in _RUNNING or (word != "failed" and unnamed) or (word == "completed" and not files):
            return Status("running", cancelled=word.startswith("cancel"))
        errors = (batch.get("errors") or {}).get("data") or ()
        error = " ".join(f"{error.get('code')}: {error.get('message')}" for error in errors[:3])
        outputs = tuple(f"/files/{path_part(file)}/content" for file in files)
        return Status("rejected" if word == "failed" and not files else "ended", word == "cancelled", outputs, error)

    async def cancel(self, batch_id: str) -> None:
        await self._ask("POST", f"/batches/{path_part(batch_id)}/cancel")

    async def clean_up(self, batch: Batch) -> None:
        await self._ask("DELETE", f"/files/{path_part(batch.file)}")
