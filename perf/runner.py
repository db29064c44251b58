"""Times whole runs of ClerkBench, Inspect AI and lm-eval against one mock server.

    uv venv ../peers && uv pip install -p ../peers inspect-ai==0.3.299 openai "lm-eval[api]==0.4.13"
    python perf/runner.py --peers ../peers

ClerkBench's time includes grading and reports. Each leg first runs once on a few prompts, untimed, so that its bytecode
is compiled. A leg counts only if the server served every call. Needs Linux or macOS.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from runner_legs import Command, Legs, write_prompts

OURS, PEERS = ("direct", "litellm"), ("lm_eval", "inspect")
MAXRSS_PER_MB = 1 << (20 if sys.platform == "darwin" else 10)


@dataclass(frozen=True)
class Row:
    models: int
    calls: int  # Per model.
    legs: tuple[str, ...]
    latency: float = 0
    slots: int = 0


ROWS = {
    "limited": Row(6, 900, OURS + PEERS, latency=1, slots=32),
    "instant": Row(1, 2_000, OURS + PEERS),
    "large": Row(1, 20_000, ("direct", "lm_eval")),
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    megabytes: float  # The sum of its processes' peaks.


def time_processes(commands: list[Command], folder: Path) -> Timing:
    environment = {name: os.environ[name] for name in ("PATH", "HOME", "LANG") if name in os.environ}
    environment |= {"MOCK_API_KEY": "none", "HF_HOME": str(folder / "hf"), "HF_HUB_OFFLINE": "1"}
    with (folder / "log").open("w") as log:
        started = time.perf_counter()
        options = {"cwd": folder, "env": environment, "stdout": log, "stderr": log, "stdin": subprocess.DEVNULL}
        processes = [subprocess.Popen(command, **options) for command in commands]
        ends = [os.wait4(process.pid, 0) for process in processes]
        seconds = time.perf_counter() - started
    if any(status for _, status, _ in ends):
        sys.exit(f"{commands[0][0]} failed:\n{(folder / 'log').read_text()[-3000:]}")
    cpu = sum(usage.ru_utime + usage.ru_stime for _, _, usage in ends)
    return Timing(seconds, cpu, sum(usage.ru_maxrss for _, _, usage in ends) / MAXRSS_PER_MB)


@contextmanager
def mock_provider(row: Row, reply: str) -> Iterator[str]:
    settings = [f"--reply={reply}", f"--latency={row.latency}", f"--slots={row.slots}"]
    script = Path(__file__).with_name("mock_provider.py")
    with subprocess.Popen([sys.executable, script, *settings], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.terminate()


def take_counts(server: str) -> dict[str, int]:
    with build_opener(ProxyHandler({})).open(f"{server}/counts") as response:
        return json.load(response)


def run_row(row: Row, peers: Path, folder: Path) -> None:
    with ProcessPoolExecutor(1) as apart:  # A child's peak memory starts from its parent's, so this one stays small.
        reply = apart.submit(write_prompts, folder, row.calls).result()
    floor = row.calls * row.latency / row.slots if row.slots else 0
    print(f"\n{row.models} x {row.calls:,} calls, " + (f"server's limit {floor:.1f} s" if floor else "instant server"))
    timings = {}
    with mock_provider(row, reply) as server:
        for leg in row.legs:
            legs = Legs(f"{server}/v1", [f"model{n}" for n in range(row.models)], peers, folder / f"out-{leg}")
            warm_up = replace(legs, models=legs.models[:1], out=folder / f"warm-{leg}", limit=4)
            time_processes(getattr(warm_up, leg)(), folder)
            take_counts(server)
            timings[leg] = timing = time_processes(getattr(legs, leg)(), folder)
            counts = take_counts(server)
            if counts["served"] != row.models * row.calls:
                sys.exit(f"{leg} had {counts['served']} calls served, not {row.models * row.calls}.")
            print(
                f"  {leg:8}{timing.seconds:7.1f} s{timing.cpu_seconds:7.1f} s CPU{timing.megabytes:7.0f} MB"
                f"{counts['refused'] / sum(counts.values()):7.1%} refused"
                + (f"{timing.seconds / floor:7.2f} x the limit" if floor else ""),
                flush=True,
            )
    for ours, peer in ((a, b) for a in OURS for b in PEERS if {a, b} <= timings.keys()):
        speed, memory = timings[peer].seconds / timings[ours].seconds, timings[ours].megabytes / timings[peer].megabytes
        print(f"  {ours} is {speed:.1f} x as fast as {peer}, in {memory:.2f} x the memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peers", type=Path, help="the peers' virtual environment; without it only ClerkBench runs")
    parser.add_argument("--row", action="append", choices=ROWS, help="repeatable; default: all")
    parser.add_argument("--leg", action="append", choices=OURS + PEERS, help="repeatable; default: all of the row's")
    parser.add_argument("--calls", type=int, help="per model, in place of the row's")
    options = parser.parse_args()
    for name in options.row or ROWS:
        legs = tuple(leg for leg in options.leg or ROWS[name].legs if options.peers or leg in OURS)
        row = replace(ROWS[name], legs=legs, calls=options.calls or ROWS[name].calls)
        with tempfile.TemporaryDirectory() as folder:
            run_row(row, (options.peers or Path()).resolve(), Path(folder))


if __name__ == "__main__":
    main()
