"""Starting episodes on a server without holding up its other clients."""

import os
from collections.abc import Mapping
from typing import Any

from anyio import CapacityLimiter, to_process

from clerkbench.core.episode import Episode
from clerkbench.core.papers import SCAN_TRACK
from clerkbench.env.live_episode import LiveEpisode
from clerkbench.env.loop import begin, reset
from clerkbench.env.reset_arguments import Reset
from clerkbench.env.stored_episodes import StoredEpisodes
from clerkbench.tasks import TASK_NAMES, get_task

WORKERS = min(max(os.cpu_count() or 1, 2), 8)  # Per lane; each starts on demand and stops when idle.
WORKER_NICENESS = 5  # More would starve the workers on a machine that is also training.


class Starter:
    """Quick cases are made in place. Others go to processes, as a thread would fight the server for the GIL."""

    def __init__(self, own: StoredEpisodes | None = None) -> None:
        self.own = own  # The dataset that is served in place of the benchmark.
        # Two lanes, so that a case of milliseconds never queues behind searches and scans of seconds.
        self._fast, self._slow = CapacityLimiter(WORKERS), CapacityLimiter(WORKERS)

    async def start(self, arguments: Mapping[str, Any]) -> LiveEpisode:
        asked = Reset.read(arguments, self.own)
        return begin(asked, await self.make(asked))

    async def make(self, asked: Reset) -> Episode:
        if asked.is_quick:
            return asked.episode()
        slow = asked.track == SCAN_TRACK or get_task(asked.task).kind == "search"
        return await to_process.run_sync(_in_worker, asked, limiter=self._slow if slow else self._fast)

    def warm_up(self) -> None:
        """Do the first reset's work now: it would pause the other players, or find a damaged file too late."""
        if self.own:
            for part in self.own.dataset.manifest.parts:
                self.own.episodes(part.task, part.difficulty, part.split)
        else:
            for name in TASK_NAMES:
                reset(task_name=name, difficulty="easy").step({})


def _in_worker(asked: Reset) -> Episode:
    if hasattr(os, "nice"):
        os.nice(max(0, WORKER_NICENESS - os.nice(0)))  # Where cores are few, the server's turn comes first.
    return asked.episode()
