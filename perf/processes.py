"""Timing whole processes, with all that they start. Needs Linux."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

Command = list[str | Path]

SAMPLE_S = 0.5  # Reading a large process's memory takes milliseconds.


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    megabytes: float  # The most that its processes held together, with the pages that they share counted once.


def start(command: Command, folder: Path) -> subprocess.Popen:
    """It leads a process group, by which its children are found. It may write bytecode."""
    environment = {name: os.environ[name] for name in ("PATH", "HOME", "LANG") if name in os.environ}
    environment |= {"MOCK_API_KEY": "none", "HF_HOME": str(folder / "hf"), "HF_HUB_OFFLINE": "1"}
    with (folder / "log").open("a") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        return subprocess.Popen(command, cwd=folder, env=environment, process_group=0, **streams)


def members(groups: set[int]) -> list[Path]:
    """The folders in /proc of these groups' living processes."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, _, group, *_ = (process / "stat").read_text().rpartition(")")[2].split()
            if int(group) in groups and state != "Z":
                found.append(process)
    return found


def time_processes(commands: list[Command], folder: Path) -> Timing:
    started = time.perf_counter()
    processes = [start(command, folder) for command in commands]
    with _sampling_memory({process.pid for process in processes}) as kilobytes:
        ends = [os.wait4(process.pid, 0) for process in processes]
        seconds = time.perf_counter() - started
    if any(status for _, status, _ in ends):
        sys.exit(f"{commands[0][0]} failed:\n{(folder / 'log').read_text()[-3000:]}")
    kilobytes += [usage.ru_maxrss for _, _, usage in ends]  # Each one's own peak, which samples may miss.
    return Timing(seconds, sum(usage.ru_utime + usage.ru_stime for _, _, usage in ends), max(kilobytes) / 1024)


@contextmanager
def _sampling_memory(groups: set[int]) -> Iterator[list[int]]:
    kilobytes, ended = [], Event()

    def sample() -> None:
        while not ended.wait(SAMPLE_S):
            if len(processes := members(groups)) > 1:
                with suppress(OSError, IndexError):  # One has just ended.
                    kilobytes.append(sum(map(_share_of_memory, processes)))

    (sampler := Thread(target=sample)).start()
    try:
        yield kilobytes
    finally:
        ended.set()
        sampler.join()


def _share_of_memory(process: Path) -> int:
    return int((process / "smaps_rollup").read_text().partition("\nPss:")[2].split()[0])
