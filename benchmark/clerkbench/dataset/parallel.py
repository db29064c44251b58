"""Spreading pure work over the cores, in order and in bounded memory."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from typing import TypeVar

from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")

JOBS_PER_BATCH = 10
MAX_WORKERS = 16  # One process writes the results, and keeps up with no more than these.


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job], total: int, title: str) -> Iterator[Result]:
    results = map(work, jobs) if total <= 2 * JOBS_PER_BATCH else _pooled(work, iter(jobs))
    yield from tqdm(results, total=total, desc=title, unit=" episodes", delay=1, mininterval=0.5)


def _pooled(work: Callable[[Job], Result], jobs: Iterator[Job]) -> Iterator[Result]:
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    # Ctrl-C is the parent's to handle. Spawn, because pyarrow's threads make forking unsafe.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    pending: deque[Future[list[Result]]] = deque()
    try:
        while batch := list(islice(jobs, JOBS_PER_BATCH)):
            pending.append(pool.submit(_each, work, batch))
            if len(pending) > 8 * workers:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _each(work: Callable[[Job], Result], batch: list[Job]) -> list[Result]:
    return [work(job) for job in batch]
