"""Spreading pure work over the cores, in order and in bounded memory."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing, contextmanager
from itertools import islice
from multiprocessing import get_context, parent_process
from multiprocessing.synchronize import Event
from typing import Any, TypeVar

from tqdm import tqdm

Job = TypeVar("Job")
ResultT = TypeVar("ResultT")

JOBS_PER_BATCH = 10
MAX_WORKERS = 16  # One process writes the results, and keeps up with no more than these.
CALLING_THREAD = "clerkbench-calls"  # Starts the names of the threads that call models. Between runs they sleep.

_stop: Event  # In a worker: set once the parent wants no more results.
_work: Callable[[int], object]  # In a fork: what it inherited to do, which need not be picklable.


def in_parallel(work: Callable[[Job], ResultT], jobs: Iterable[Job], total: int, title: str) -> Generator[ResultT]:
    few = total <= 2 * JOBS_PER_BATCH
    with closing((work(job) for job in jobs) if few else _pooled(work, iter(jobs))) as results:
        yield from tqdm(results, total=total, desc=title, unit=" episodes", delay=1, mininterval=0.5)


def _pooled(work: Callable[[Job], ResultT], jobs: Iterator[Job]) -> Generator[ResultT]:
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    context = get_context("spawn")  # pyarrow's threads make forking unsafe.
    stop = context.Event()
    pool = ProcessPoolExecutor(workers, context, _start_worker, (stop,))
    pending: deque[Future[list[ResultT]]] = deque()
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


def forkable_cores() -> int:
    """How many forked copies of this process could work at once.

    1 where a fork is unsafe: off Linux, or beside another thread that may be at work, as in a notebook.
    """
    at_work = [thread for thread in threading.enumerate() if not thread.name.startswith(CALLING_THREAD)]
    if sys.platform != "linux" or len(at_work) > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), MAX_WORKERS)


def in_forks(work: Callable[[int], ResultT], shares: int) -> list[ResultT]:
    """Each share's result, the first from this process. Forks start with all that it has loaded, closures included."""
    if shares == 1:
        return [work(0)]
    gc.freeze()  # Or the collector would copy every page of memory that the forks share.
    context = get_context("fork")
    pool = ProcessPoolExecutor(shares - 1, context, _start_fork, (context.Event(), work))
    try:
        with _ctrl_c_held():
            others = pool.map(_do_share, range(1, shares))
        return [work(0), *others]
    finally:
        gc.unfreeze()
        pool.shutdown(cancel_futures=True)


def _start_fork(stop: Event, work: Callable[[int], object]) -> None:
    global _work
    _work = work
    _start_worker(stop)


def _do_share(share: int) -> Any:
    return _work(share)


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
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for jobs for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _each(work: Callable[[Job], ResultT], batch: list[Job]) -> list[ResultT]:
    return [work(job) for job in batch if not _stop.is_set()]
