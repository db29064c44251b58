"""Starting episodes on a server without holding up its other clients."""

import os
from collections.abc import Mapping
from typing import Any

from anyio import CapacityLimiter, to_process

from clerkbench.core.episode import Episode
from clerkbench.env.loop import LiveEpisode, reset
from clerkbench.env.reset_arguments import Reset
from clerkbench.tasks import ONE_CALL_TASK_NAMES, get_task

WORKERS = min(max(os.cpu_count() or 1, 2), 8)  # Per kind of task; each starts on demand and stops when idle.
WORKER_NICENESS = 5  # More would starve the workers on a machine that is also training.


class Starter:
    """Quick cases are made in place. Others go to processes, as a thread would fight the server for the GIL."""

    def __init__(self) -> None:
        # Two lanes, so that a case of milliseconds never queues behind searches of seconds.
        self._lanes = {kind: CapacityLimiter(WORKERS) for kind in ("reading", "search")}

    async def start(self, arguments: Mapping[str, Any]) -> LiveEpisode:
        asked = Reset.read(arguments)
        if asked.is_quick:
            return LiveEpisode(asked, asked.episode())
        lane = self._lanes[get_task(asked.task).kind]
        return LiveEpisode(asked, await to_process.run_sync(_in_worker, asked, limiter=lane))


def warm_up() -> None:
    """Import every task and compile its templates, so that no player's first reset pauses the others."""
    for name in ONE_CALL_TASK_NAMES:
        reset(task_name=name, difficulty="easy").step({})


def _in_worker(asked: Reset) -> Episode:
    if hasattr(os, "nice"):
        os.nice(max(0, WORKER_NICENESS - os.nice(0)))  # Where cores are few, the server's turn comes first.
    return asked.episode()
