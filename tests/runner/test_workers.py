"""Worker processes, started from a script with no `__main__` guard that has set something in litellm."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from fake_provider import DROP, Error

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has workers.")

# The worker's calls carry its process id as their key.
SCRIPT = """
import os, signal, sys
import clerkbench
from clerkbench.providers import workers
from clerkbench.providers.via_litellm import litellm

signal.signal(signal.SIGINT, signal.default_int_handler)
workers.CALLS_PER_WORKER, workers.BUSY, workers.BUSY_WINDOW_S = 1, 0, 0
os.sched_getaffinity = lambda _: {0, 1}
os.environ["OPENAI_API_KEY"] = "parent"
os.register_at_fork(after_in_child=lambda: os.environ.update(OPENAI_API_KEY=str(os.getpid())))
litellm.api_base, dataset, out = sys.argv[1:]
board = clerkbench.run("gpt-4o-mini", dataset=dataset, out=out, concurrency=2, yes=True)
print(board.query("kind == 'model'").score.item(), workers.forkable_cores())
"""


@contextmanager
def started(bench):
    line = [sys.executable, "-c", SCRIPT, bench.provider.url, bench.dataset, bench.out]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            yield process
        finally:
            process.kill()


def worker_of(request):
    key = request.headers["authorization"].removeprefix("Bearer ")
    return None if key == "parent" else int(key)


def test_a_workers_replies_and_failures_count_as_our_own_and_its_death_loses_nothing(bench):
    faults, by_worker = [Error(429), Error(400, "context_length_exceeded"), DROP], []

    async def script(request):
        if not worker_of(request):
            await asyncio.sleep(0 if len(by_worker) >= 6 else 0.5)  # So that the worker is the freer.
            return bench.right(request)
        by_worker.append(bench.episode(request))
        if len(by_worker) == 6:
            os.kill(worker_of(request), signal.SIGKILL)
            await asyncio.sleep(60)
        return faults.pop(0) if faults else bench.right(request)

    bench.script(script)
    with started(bench) as process:
        score, cores_for_grading = map(float, process.communicate(timeout=120)[0].split())
    assert (score, cores_for_grading) == (pytest.approx(23 / 24, abs=1e-3), 2)
    assert len(by_worker) == 6
    assert bench.replies()[by_worker[1]].ending == "context_exceeded"
    assert len(bench.requests) == 24 + 3


@pytest.mark.parametrize(("sent", "stored"), [(signal.SIGKILL, 0), (signal.SIGINT, 2)])
def test_a_worker_ends_with_its_parent_but_lands_its_call_after_ctrl_c(bench, sent, stored):
    both_wait, release = threading.Event(), threading.Event()

    async def stall(request):
        if request.number == 1:
            both_wait.set()
        while not release.is_set():
            await asyncio.sleep(0.01)
        return bench.right(request)

    bench.script(stall)
    with started(bench) as process:
        assert both_wait.wait(120)
        assert len({worker_of(request) for request in bench.requests}) == 2
        if sent == signal.SIGKILL:
            process.kill()
        else:
            os.killpg(process.pid, sent)  # As a terminal does.
            threading.Timer(1, release.set).start()
        process.communicate(timeout=30)  # The worker holds the pipe too, so this waits for both.
    assert len(bench.replies()) == stored
