"""Regrade and report 20 models on the whole test split, and on a tenth of the replies.

    python perf/board.py [--dataset SOURCE] [--models N] [--keep DIR] [--earlier CHECKOUT]

Exits 1 unless the board takes at most 20 s and 600 MB, its page at most 25 MB, and ten times the replies at most
twelve times as long, or, given an earlier version, unless it takes at most half of that one's time.
The journals hold made-up models: right, partly right, wordy and cut-off replies.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from clerkbench.core.episode import DIFFICULTIES, Episode
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.episodes.baselines import BASELINES
from clerkbench.journal.records import Entry, Reply, Run
from clerkbench.journal.writing import JournalWriter

HERE = Path(__file__).resolve().parents[1]
WORKING = "I go through the documents line by line and check each figure against the rules before answering. "


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def write_journal(out: Path, dataset: Dataset, selection: Selection, models: int) -> int:
    episodes, now, rng = dataset.select(selection), datetime.now(UTC), Random(0)
    play = BASELINES["baseline/naive"](dataset.dev_episodes)
    naive = [play(episode)[-1]["content"] for episode in episodes]
    entries = [Entry(id=f"{n:016x}", model=f"made-up/model-{n}", name=f"made-up/model-{n}") for n in range(models)]
    run = Run(
        format=1,  # So that an earlier version can read it too.
        version="perf",
        started=now,
        dataset=dataset.manifest.digest,
        source=dataset.source,
        selection=selection,
        entries=entries,
    )
    with JournalWriter(out, run) as journal:
        for number, entry in enumerate(entries):
            skill = (number + 1) / models
            price = 10 ** (2 * skill + rng.uniform(-0.6, 0.6)) * 5e-8
            for episode, trusting in zip(episodes, naive, strict=True):
                text, cut_off = reply_text(episode, trusting, skill, rng), rng.random() < 0.03 * (1 - skill) ** 2
                read, written = (len(episode.instructions) + len(episode.documents)) // 4, len(text) // 4
                reply = Reply(
                    key=f"{entry.id}-{episode.id}",
                    entry=entry.id,
                    episode_id=episode.id,
                    at=now,
                    ending="truncated" if cut_off else "complete",
                    text=text[: len(text) // 2] if cut_off else text,
                    input_tokens=read,
                    output_tokens=written,
                    cost_usd=price * (read + 4 * written),
                    latency_s=rng.uniform(1, 20),
                )
                journal.append(reply)
    return len(episodes) * models


def reply_text(episode: Episode, trusting: str, skill: float, rng: Random) -> str:
    working = WORKING * rng.randrange(12)
    hardness = 0.4 + DIFFICULTIES.index(episode.difficulty) + (episode.size or 0) / 20
    if rng.random() < (0.1 + 0.87 * skill) ** hardness:
        answer = episode.answer
    elif rng.random() < 0.03:
        return working + "I cannot tell from these documents."
    else:
        answer = trusting if rng.random() < 0.6 else json.dumps(with_slips(json.loads(episode.answer), rng))
    return f"{working}\n\n```json\n{answer}\n```" if working else answer


def with_slips(value: Any, rng: Random) -> Any:
    if isinstance(value, dict):
        return {key: with_slips(item, rng) for key, item in value.items()}
    if isinstance(value, list):
        return [with_slips(item, rng) for item in value if rng.random() > 0.1]
    return value + 1 if type(value) in (int, float) and rng.random() < 0.2 else value


def regrade(out: Path, checkout: Path = HERE) -> Cost:
    """From the replies alone, as after a change to a grader: what earlier boards have cached is deleted."""
    shutil.rmtree(out / "boards", ignore_errors=True)
    compileall.compile_dir(checkout / "benchmark", quiet=1)
    line = [sys.executable, "-c", "from clerkbench.cli.app import main; main()", "leaderboard", "--out", out]
    settings = os.environ | {"PYTHONPATH": str(checkout / "benchmark")}
    started = time.perf_counter()
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=settings)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("clerkbench leaderboard failed.")
    peak_mb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak_mb)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dataset")
    parser.add_argument("--models", type=int, default=20)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="Leave the journals and boards in this new folder.")
    parser.add_argument("--earlier", type=Path, metavar="CHECKOUT", help="Also time this version, in turns.")
    options = parser.parse_args()
    dataset = open_dataset(options.dataset)
    tenth = Selection(limit=len(dataset.select(Selection())) // 10)
    costs = []
    with TemporaryDirectory() as scratch:
        for name, selection in (("tenth", tenth), ("whole", Selection())):
            out = (options.keep or Path(scratch)) / name
            replies = write_journal(out, dataset, selection, options.models)
            costs.append(cost := regrade(out))
            page_mb = (out / "report.html").stat().st_size / 1e6
            print(
                f"{replies:,} replies: {cost.wall_s:.1f} s, {cost.cpu_s:.1f} s of CPU, {cost.peak_mb:.0f} MB, "
                f"page {page_mb:.1f} MB"
            )
        ratio = 0.0
        if options.earlier:
            rounds = [(regrade(out).wall_s, regrade(out, options.earlier).wall_s) for _ in range(3)]
            now, before = map(median, zip(*rounds, strict=True))
            print(f"Median of three: {now:.1f} s against {before:.1f} s, {(ratio := now / before):.2f} times as long")
    small, large = costs
    print(f"Ten times the replies: {large.wall_s / small.wall_s:.1f} times as long")
    return int(
        ratio > 0.5 or large.wall_s > 20 or large.peak_mb > 600 or page_mb > 25 or large.wall_s > 12 * small.wall_s
    )


if __name__ == "__main__":
    sys.exit(main())
