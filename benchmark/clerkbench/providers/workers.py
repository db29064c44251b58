"""Copies of this process that take a share of a large run's litellm calls, which cost about 3 ms of CPU each.

They are forked, so they import nothing again and keep whatever the user's program has set in litellm. They only make
calls: pacing, the budget and the journal stay here. A worker ends when its socket closes, as it does if we are killed.
"""

import asyncio
import gc
import os
import pickle
import signal
import socket
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, Never

from clerkbench.core.messages import Request, with_images
from clerkbench.core.parallel import forkable_cores
from clerkbench.providers import event_loop
from clerkbench.providers.completion import Completion
from clerkbench.providers.errors import CallError, as_call_error
from clerkbench.providers.model import Model
from clerkbench.providers.stand_in import stand_in
from clerkbench.providers.transport import Transport, open_transport

CALLS_PER_WORKER = 500  # Fewer are over before a worker has paid for itself.
MOST_WORKERS = 3
BUSY = 0.4  # The share of a core from which this process hands calls over. Most runs never reach it.
BUSY_WINDOW_S = 0.1


class _Worker:
    """Our end of one worker's socket."""

    def __init__(self, pid: int, connection: socket.socket) -> None:
        self.pid, self.connection = pid, connection
        self.waiting: dict[int, asyncio.Future[Completion | CallError]] = {}
        self.alive = True
        self._numbers = count()

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        reader, self._writer = await asyncio.open_connection(sock=self.connection)
        listening = asyncio.create_task(self._listen(reader))
        try:
            yield
        finally:
            listening.cancel()
            self._writer.transport.abort()

    async def complete(self, model: Model, request: Request, repeat: int) -> Completion:
        number = next(self._numbers)
        self.waiting[number] = asyncio.get_running_loop().create_future()
        try:
            _send(self._writer, number, model.entry.id, _with_pages_read(request), repeat)
            outcome = await self.waiting[number]
        finally:
            del self.waiting[number]
        if isinstance(outcome, CallError):
            raise outcome
        return outcome

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        async for number, outcome in _received(reader):
            self._settle(number, outcome)
        self.alive = False
        for number in self.waiting:
            self._settle(number, CallError("transient", "The worker process that made this call has ended."))

    def _settle(self, number: int, outcome: Completion | CallError) -> None:
        if (future := self.waiting.get(number)) and not future.done():  # Or else its time has run out.
            future.set_result(outcome)


class Workers:
    """Chooses who makes each call. With no worker, that is always this process."""

    def __init__(self) -> None:
        self.forked: list[_Worker] = []
        self._calls_here = 0
        self._busy = False
        self._window = time.monotonic(), time.process_time()

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for worker in self.forked:
                await stack.enter_async_context(worker.connected())
            yield

    def helping(self, model: Model, transport: Transport) -> Transport:
        return _Helped(self, model, transport) if self.forked and model.uses_litellm else transport

    async def complete(self, model: Model, own: Transport, request: Request, repeat: int) -> Completion:
        freer = [worker for worker in self.forked if worker.alive and len(worker.waiting) < self._calls_here]
        if freer and self._is_busy() and not stand_in.get():
            return await min(freer, key=lambda worker: len(worker.waiting)).complete(model, request, repeat)
        self._calls_here += 1
        try:
            return await own.complete(request, repeat)
        finally:
            self._calls_here -= 1

    def _is_busy(self) -> bool:
        began, cpu_before = self._window
        if (lasted := time.monotonic() - began) >= BUSY_WINDOW_S:
            self._busy = (time.process_time() - cpu_before) / lasted >= BUSY
            self._window = time.monotonic(), time.process_time()
        return self._busy


@dataclass(frozen=True)
class _Helped:
    workers: Workers
    model: Model
    own: Transport

    async def complete(self, request: Request, repeat: int = 0) -> Completion:
        return await self.workers.complete(self.model, self.own, request, repeat)

    async def aclose(self) -> None:
        await self.own.aclose()


@contextmanager
def forked_workers(models: Sequence[Model], timeout: float, calls: int) -> Iterator[Workers]:
    workers = Workers()
    # After an earlier run, a fork would share the connections that litellm keeps open.
    spare_cores = 0 if event_loop.has_started() else forkable_cores() - 1
    try:
        with suppress(OSError):  # The machine allows no more processes.
            for _ in range(min(calls // CALLS_PER_WORKER, MOST_WORKERS, spare_cores)):
                ours, theirs = socket.socketpair()
                if (pid := os.fork()) == 0:
                    ours.close()
                    _work(theirs, models, timeout)
                theirs.close()
                workers.forked.append(_Worker(pid, ours))
        yield workers
    finally:
        for worker in workers.forked:
            with suppress(OSError):  # The user's program may have reaped it.
                os.kill(worker.pid, signal.SIGKILL)
                os.waitpid(worker.pid, 0)


def _work(connection: socket.socket, models: Sequence[Model], timeout: float) -> Never:
    try:
        gc.freeze()  # Or the collector would copy every page of memory that we share.
        for stop in (signal.SIGINT, signal.SIGTERM):  # The parent gets them too, and waits for the calls in flight.
            signal.signal(stop, signal.SIG_IGN)
        event_loop.submit(_serve(connection, models, timeout)).result()
    finally:
        os._exit(0)  # None of the parent's tidying up may run here.


async def _serve(connection: socket.socket, models: Sequence[Model], timeout: float) -> None:
    transports = {model.entry.id: open_transport(model, timeout) for model in models}
    reader, writer = await asyncio.open_connection(sock=connection)

    async def answer(number: int, entry_id: str, request: Request, repeat: int) -> None:
        with suppress(TimeoutError):  # The parent's clock started first, so it has given up already.
            async with asyncio.timeout(timeout):
                try:
                    _send(writer, number, await transports[entry_id].complete(request, repeat))
                except Exception as error:
                    _send(writer, number, as_call_error(error))

    calls: set[asyncio.Task[None]] = set()
    async for asked in _received(reader):
        calls.add(call := asyncio.create_task(answer(*asked)))
        call.add_done_callback(calls.remove)


def _with_pages_read(request: Request) -> Request:
    return request._replace(messages=[with_images(message) for message in request.messages])


def _send(writer: asyncio.StreamWriter, *values: object) -> None:
    data = pickle.dumps(values)
    if not writer.is_closing():
        writer.write(len(data).to_bytes(8) + data)


async def _received(reader: asyncio.StreamReader) -> AsyncIterator[Any]:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            size = int.from_bytes(await reader.readexactly(8))
            yield pickle.loads(await reader.readexactly(size))
