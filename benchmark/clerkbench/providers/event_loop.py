"""One event loop for the whole process, on a thread of its own.

A notebook's loop is already running, and litellm's clients and workers break when the loop under them changes.
"""

import asyncio
import atexit
import os
import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from threading import Thread
from typing import Any, TypeVar

from clerkbench.core.parallel import CALLING_THREAD

ResultT = TypeVar("ResultT")

OPEN_FILES = 10_240  # Each call in flight holds a socket, and shells allow as few as 256.


@cache
def _loop_of(process: int) -> asyncio.AbstractEventLoop:
    """Cached by process id, because a fork keeps no thread."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(thread_name_prefix=CALLING_THREAD))
    Thread(target=loop.run_forever, name=CALLING_THREAD, daemon=True).start()
    return loop


def has_started() -> bool:
    return bool(_loop_of.cache_info().currsize)


def submit(work: Coroutine[Any, Any, ResultT]) -> Future[ResultT]:
    return asyncio.run_coroutine_threadsafe(work, _loop_of(os.getpid()))


def call_soon(action: Callable[[], object]) -> None:
    _loop_of(os.getpid()).call_soon_threadsafe(action)


def before_exit(close: Callable[[], Coroutine[Any, Any, None]]) -> None:
    async def wind_down() -> None:
        await close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    @atexit.register
    def _() -> None:
        if has_started():
            with suppress(TimeoutError):
                submit(wind_down()).result(timeout=2)
