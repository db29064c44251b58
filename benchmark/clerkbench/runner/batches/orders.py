"""One batch on its way: creating it at most once, and asking after it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import IO, TypeVar

from clerkbench.journal.records import Batch, BatchClosed, BatchCreated, JournalRecord
from clerkbench.providers.batches.service import BatchService, Status, understood
from clerkbench.providers.errors import CallError
from clerkbench.runner.budget import Reservation
from clerkbench.runner.calls import Call
from clerkbench.runner.pacing import backoff

ResultT = TypeVar("ResultT")

LOOK_FOR_S = 120.0  # A batch whose creation seemed to fail may take this long to show in the list.
MOST_TRIES = 30  # At a step that buys nothing: about ten minutes.
PASSING = ("transient", "throttled", "unreachable", "timeout")  # The kinds of error that may not come again.


@dataclass(eq=False)
class BatchOrder:
    """A batch that may exist, and the calls of this run that wait for it."""

    batch: Batch
    batch_id: str | None
    calls: dict[str, Call]  # By custom id.
    whole: bool = True  # False if it has rows for other runs too.
    reservations: dict[str, Reservation] = field(default_factory=dict)  # Empty if an earlier run bought it.
    seen_running: bool = False  # So if it is cancelled, that was meant for this run.
    error: CallError | None = None  # What its creation gave in the place of an id.
    missing_since: float | None = None


class BatchOrders:
    """A batch service, with each step that matters written to the journal."""

    def __init__(self, service: BatchService, store: Callable[[JournalRecord], None], known_ids: set[str]) -> None:
        self.service = service
        self._store = store
        self._known_ids = known_ids

    async def place(self, order: BatchOrder, rows: IO[bytes]) -> None:
        """Raises CallError only if nothing was bought. Where that is unknown, the order is left without an id."""
        file = await patiently(partial(self.service.upload, rows))
        order.batch = order.batch.model_copy(update={"file": file, "at": datetime.now(UTC)})
        self._store(order.batch)
        try:
            with understood():
                batch_id = await self.service.create(order.batch, rows)
        except CallError as error:
            if _surely_refused(error):
                await self.close(order)
                raise
            order.error = error
        else:
            self.identify(order, batch_id)

    def identify(self, order: BatchOrder, batch_id: str) -> None:
        order.batch_id = batch_id
        self._known_ids.add(batch_id)
        self._store(BatchCreated(name=order.batch.name, id=batch_id))

    async def status(self, order: BatchOrder) -> Status | None:
        """None once it is clear that the batch was never made."""
        if order.batch_id is None:
            found = await patiently(partial(self.service.find, order.batch, self._known_ids))
            if found.batch_id is None:
                order.missing_since = order.missing_since or time.monotonic()
                given_up = not found.undecided and time.monotonic() - order.missing_since >= LOOK_FOR_S
                return None if given_up else Status("running")
            self.identify(order, found.batch_id)
        return await patiently(partial(self.service.status, str(order.batch_id)))

    async def close(self, order: BatchOrder) -> None:
        """No row of it is awaited any more."""
        self._store(BatchClosed(name=order.batch.name, at=datetime.now(UTC)))
        with suppress(CallError), understood():
            await self.service.clean_up(order.batch)


async def patiently(step: Callable[[], Awaitable[ResultT]], most_tries: int = MOST_TRIES) -> ResultT:
    """For a step that buys nothing, and so may be tried again."""
    tries = 0
    while True:
        try:
            with understood():
                return await step()
        except CallError as error:
            tries += 1
            if error.kind not in PASSING or tries >= most_tries:
                raise
            await asyncio.sleep(error.retry_after or backoff(tries))


def _surely_refused(error: CallError) -> bool:
    """After a 500, a timeout or a broken connection, the batch may exist."""
    turned_away = error.status is not None and 300 <= error.status < 500 and error.kind != "transient"
    return turned_away or error.kind == "unreachable"
