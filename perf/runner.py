"""Times whole runs of ClerkBench, Inspect AI and lm-eval against one mock server.

    uv venv ../peers && uv pip install -p ../peers inspect-ai==0.3.299 openai "lm-eval[api]==0.4.13"
    python perf/runner.py --peers ../peers

ClerkBench's time includes grading and reports. Each leg first runs once on a few prompts, untimed, so that its bytecode
is compiled. Then the legs take turns, and each figure is the median of the rounds. A leg counts only if the server
served every call. Last, a run is killed to see that it leaves no worker. Needs Linux.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from processes import Timing, members, start, time_processes
from runner_legs import Legs, Work, write_prompts, write_track

OURS, PEERS = ("direct", "litellm"), ("lm_eval", "inspect")


@dataclass(frozen=True)
class Row:
    models: int
    episodes: int
    legs: tuple[str, ...]
    track: str = "text"
    latency: float = 0
    slots: int = 0

    @property
    def floor(self) -> float:
        """The least time that the server's limit allows, on average."""
        return self.episodes * self.latency / self.slots if self.slots else 0


ROWS = {
    "limited": Row(6, 900, OURS, latency=1, slots=32),
    "instant": Row(1, 2_000, OURS + PEERS),
    "scan": Row(1, 240, (*OURS, "inspect"), "scan"),
    "agent": Row(1, 180, (*OURS, "inspect"), "agent"),
    "killed": Row(1, 1_000, ("litellm",), latency=1),
}
SLOW_ROWS = {
    "limited-peers": replace(ROWS["limited"], legs=OURS + PEERS),
    "large": Row(1, 20_000, (*OURS, "lm_eval")),
}


@contextmanager
def mock_provider(*flags: str) -> Iterator[str]:
    script = Path(__file__).with_name("mock_provider.py")
    with subprocess.Popen([sys.executable, script, *flags], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.terminate()


def take_counts(server: str) -> dict[str, int]:
    with build_opener(ProxyHandler({})).open(f"{server}/counts") as response:
        return json.load(response)


def write_work(row: Row, folder: Path) -> Work:
    with ProcessPoolExecutor(1) as apart:  # A child's peak memory starts from its parent's, so this one stays small.
        if row.track == "text":
            return apart.submit(write_prompts, folder, row.episodes).result()
        return apart.submit(write_track, folder, row.track, row.episodes).result()


def time_leg(leg: str, legs: Legs, server: str) -> tuple[Timing, float]:
    """Its timing, and the share of its requests that were refused."""
    take_counts(server)
    timing = time_processes(getattr(legs, leg)(), legs.out.parent)
    shutil.rmtree(legs.out)
    counts, due = take_counts(server), len(legs.models) * legs.work.calls
    if not legs.limit and counts["served"] != due:
        sys.exit(f"{leg} had {counts['served']} calls served, not {due}.")
    return timing, counts["refused"] / sum(counts.values())


def time_row(row: Row, legs: Legs, server: str, rounds: int) -> None:
    for leg in row.legs:
        time_leg(leg, replace(legs, models=legs.models[:1], limit=4), server)
    results = [[time_leg(leg, legs, server) for leg in row.legs] for _ in range(rounds)]
    medians = {}
    for leg, taken in zip(row.legs, zip(*results, strict=True), strict=True):
        timings, refused = zip(*taken, strict=True)
        medians[leg] = timing = Timing(*map(median, zip(*map(astuple, timings), strict=True)))
        print(
            f"  {leg:8}{timing.seconds:7.1f} s{timing.cpu_seconds:7.1f} s CPU{timing.megabytes:7.0f} MB"
            + (f"{median(refused):7.1%} refused{timing.seconds / row.floor:7.2f} x the limit" if row.floor else "")
            + f"   rounds: {', '.join(f'{each.seconds:.1f}' for each in timings)}"
        )
    for ours, peer in ((a, b) for a in OURS for b in PEERS if {a, b} <= medians.keys()):
        speed, memory = medians[peer].seconds / medians[ours].seconds, medians[ours].megabytes / medians[peer].megabytes
        print(f"  {ours} is {speed:.1f} x as fast as {peer}, in {memory:.2f} x the memory")


def kill_a_run(legs: Legs, server: str) -> None:
    with start(legs.litellm()[0], legs.out.parent) as run:
        while run.poll() is None and not take_counts(server)["served"]:
            time.sleep(0.2)
        workers = len(members({run.pid})) - 1
        run.kill()
    if workers < 1:
        sys.exit("The run had no worker to leave. It needs two cores and 500 calls for one.")
    time.sleep(2)
    left = len(members({run.pid}))
    print(f"  Workers before kill -9: {workers}. Left after 2 s: {left}.")
    if left:
        sys.exit(1)


def run_row(name: str, row: Row, peers: Path, rounds: int, folder: Path) -> None:
    work = write_work(row, folder)
    limit = f", for which the server's limit is {row.floor:.1f} s" if row.floor else ""
    print(f"\n{name}: {row.models} x {row.episodes:,} episodes, {row.models * work.calls:,} calls{limit}")
    with mock_provider(work.server_flag, f"--latency={row.latency}", f"--slots={row.slots}") as server:
        legs = Legs(f"{server}/v1", [f"model{n}" for n in range(row.models)], work, peers, folder / "out")
        if name == "killed":
            kill_a_run(legs, server)
        else:
            time_row(row, legs, server, rounds)


def main() -> None:
    rows = ROWS | SLOW_ROWS
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peers", type=Path, help="the peers' virtual environment; without it only ClerkBench runs")
    parser.add_argument("--row", action="append", choices=rows, help=f"repeatable; default: {', '.join(ROWS)}")
    parser.add_argument("--leg", action="append", choices=OURS + PEERS, help="repeatable; default: all of the row's")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--episodes", type=int, help="per model, in place of the row's")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    chosen = [leg for leg in options.leg or OURS + PEERS if options.peers or leg in OURS]
    for name in options.row or ROWS:
        legs = tuple(leg for leg in rows[name].legs if leg in chosen)
        row = replace(rows[name], legs=legs, episodes=options.episodes or rows[name].episodes)
        if legs:
            with tempfile.TemporaryDirectory() as folder:
                run_row(name, row, (options.peers or Path()).resolve(), options.rounds, Path(folder))


if __name__ == "__main__":
    main()
