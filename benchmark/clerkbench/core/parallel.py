"""Spreading pure work over the cores, in order and in bounded memory."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing, contextmanager
from itertools import islice
from multiprocessing import get_context, parent_process
from multiprocessing.synchronize import Event
from threading import Thread
from typing import TypeVar

from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")

JOBS_PER_BATCH = 10
MAX_WORKERS = 16  # One process writes the results, and keeps up with no more than these.

_stop: Event  # In a worker: set once the parent wants no more results.


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job], total: int, title: str) -> Generator[Result]:
    few = total <= 2 * JOBS_PER_BATCH
    with closing((work(job) for job in jobs) if few else _pooled(work, iter(jobs))) as results:
        yield from tqdm(results, total=total, desc=title, unit=" episodes", delay=1, mininterval=0.5)


def _pooled(work: Callable[[Job], Result], jobs: Iterator[Job]) -> Generator[Result]:
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    context = get_context("spawn")  # pyarrow's threads make forking unsafe.
    stop = context.Event()
    pool = ProcessPoolExecutor(workers, context, _start_worker, (stop,))
    pending: deque[Future[list[Result]]] = deque()
    try:
        while batch := list(islice(jobs, JOBS_PER_BATCH)):
            with _ctrl_c_held():
                pending.append(pool.submit(_each, work, batch))
            if len(pending) > 8 * workers:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker that starts in here inherits the hold, so Ctrl-C during its imports prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows.
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(stop: Event) -> None:
    global _stop
    _stop = stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for jobs for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _each(work: Callable[[Job], Result], batch: list[Job]) -> list[Result]:
    return [work(job) for job in batch if not _stop.is_set()]
