"""The scan track: pages drawn a second, a run's memory at ten times the episodes, and what text `load()` costs.

    git clone . ../v0.1.0 && git -C ../v0.1.0 checkout d42a9e5
    python perf/scan.py --earlier ../v0.1.0

Needs the `scan` extra, and Linux.
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import time_processes

from runner import mock_provider, take_counts

LOAD = "import sys; sys.path.insert(0, {!r}); import clerkbench; assert len(clerkbench.load()) == 2400"


def drawing(episodes: int) -> None:
    import clerkbench
    from clerkbench.core.episode import DIFFICULTIES
    from clerkbench.dataset.releases import current_release

    clerkbench.generate("invoice_audit", "easy", "loads the fonts", track="scan")
    all_pages, all_seconds = 0, 0.0
    for task in current_release("scan").tasks:
        for difficulty in DIFFICULTIES:
            started = time.process_time()  # Of all threads, so the rate is one core's. Failed attempts count too.
            pages = sum(len(clerkbench.generate(task, difficulty, key, track="scan").pages) for key in range(episodes))
            seconds = time.process_time() - started
            all_pages, all_seconds = all_pages + pages, all_seconds + seconds
            print(f"{task:24}{difficulty:8}{pages:5} pages{pages / seconds:6.1f} a second", flush=True)
    print(f"In all, {all_pages / all_seconds:.1f} pages a second on one core", flush=True)


def write_copies(folder: Path, times: int) -> int:
    """The shipped test split, with each episode there so many times. A copy's prompt differs, so it is a new call."""
    import clerkbench
    from clerkbench.dataset.writing import write_dataset

    episodes = clerkbench.load(track="scan")
    copies = (
        ("test", replace(episode, id=f"{episode.id}-{n}", documents=f"{episode.documents} ({n})"))
        for episode in episodes
        for n in range(times)
    )
    write_dataset(folder, "copies", "generated", copies, "scan")
    return len(episodes) * times


def memory(folder: Path, apart: ProcessPoolExecutor) -> None:
    peaks = []
    with mock_provider() as server:
        for times in (1, 10):
            episodes = apart.submit(write_copies, folder / f"data{times}", times).result()
            command = [str(Path(sys.executable).with_name("run-benchmark")), "--model", "direct/mock"]
            command += ["--api-base", f"{server}/v1", "--dataset", f"data{times}", "--out", f"out{times}"]
            timing = time_processes([command], folder)
            if (served := take_counts(server)["served"]) < episodes:
                sys.exit(f"Only {served} of {episodes} calls were served.")
            peaks.append(timing.megabytes)
            print(
                f"A run of {episodes:,} episodes: {timing.cpu_seconds:.1f} s CPU, {timing.megabytes:.0f} MB", flush=True
            )
    print(f"Ten times the episodes take {peaks[1] / peaks[0]:.2f} times the memory")


def loading(folder: Path, earlier: Path) -> None:
    commands = [
        [sys.executable, "-c", LOAD.format(str(root / "benchmark"))]
        for root in (Path(__file__).resolve().parents[1], earlier)
    ]
    rounds = [[time_processes([command], folder).cpu_seconds for command in commands] for _ in range(9)]
    now, before = map(min, zip(*rounds, strict=True))
    print(f"Text load(), with its imports: {now:.3f} s CPU, {now / before:.2f} times the earlier version's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--episodes", type=int, default=5, help="to draw for each task and difficulty")
    parser.add_argument("--earlier", type=Path, help="a checkout of the version to compare load() with")
    options = parser.parse_args()
    # A child's peak memory starts from its parent's, so the heavy work is done apart.
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as apart:
        apart.submit(drawing, options.episodes).result()
        memory(Path(scratch), apart)
        if options.earlier:
            loading(Path(scratch), options.earlier.resolve())


if __name__ == "__main__":
    main()
