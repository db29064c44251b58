"""A 24-call run in a folder with 100 old runs of the whole test split, against the same run in an empty folder.

    python perf/history.py [--runs N] [--keep DIR]

Exits 1 unless it takes at most 1.5 times the CPU, as the median of three. The first run to meet the old files is
shown apart: it has to read them, as when they were copied in. The old runs take about 400 MB while this lasts.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from board import write_journal

from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.selection import Selection

TARGET = 1.5


def write_old_runs(out: Path, runs: int) -> None:
    """One made-up model's file, copied under other names."""
    write_journal(out, open_dataset(), Selection(), models=2)
    (seed,) = (out / "runs").glob("*.jsonl")
    first, *lines = seed.read_text().splitlines(keepends=True)
    header = json.loads(first)
    entry = header["entries"][0]
    replies = "".join(line for line in lines if f'"entry": "{entry["id"]}"' in line)
    seed.unlink()
    for number in range(1, runs + 1):
        header["entries"] = [entry | {"id": f"{number:016x}", "name": f"made-up/model@step-{number}"}]
        text = json.dumps(header) + "\n" + replies.replace(entry["id"], f"{number:016x}")
        (out / "runs" / f"old-{number}.jsonl").write_text(text)


def cpu_of_a_run(out: Path, url: str, label: str) -> float:
    line = [Path(sys.executable).with_name("clerkbench"), "run", "--model", "direct/m", "--api-base", url]
    line += ["--label", label, "--limit", "24", "--out", out]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("clerkbench run failed.")
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="Leave the journals and boards in this new folder.")
    options = parser.parse_args()
    mock = [sys.executable, Path(__file__).with_name("mock_provider.py")]
    with TemporaryDirectory() as scratch, subprocess.Popen(mock, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url, folder = f"http://127.0.0.1:{server.stdout.readline().strip()}/v1", options.keep or Path(scratch)
            write_old_runs(folder / "old", options.runs)
            first = cpu_of_a_run(folder / "old", url, "first")
            pairs = [[cpu_of_a_run(folder / out, url, f"new-{n}") for out in (f"empty-{n}", "old")] for n in range(3)]
        finally:
            server.terminate()
    empty, old = map(median, zip(*pairs, strict=True))
    print(f"An empty folder: {empty:.2f} s of CPU")
    print(f"{options.runs} old runs, met for the first time: {first:.2f} s, {first / empty:.2f} times that")
    print(f"{options.runs} old runs: {old:.2f} s, {old / empty:.2f} times that")
    return int(old > TARGET * empty)


if __name__ == "__main__":
    sys.exit(main())
