"""Times every command and Python entry point as a whole process, on a small input and on ten times as much.

python perf/commands.py
"""

import compileall
import csv
import json
import os
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import time_processes

import clerkbench

SIZES = (240, 2400)  # Episodes.

# In order: a line may use what an earlier one wrote.
LINES = [
    "clerkbench --help",
    "clerkbench tasks",
    "run-benchmark --limit {n}",
    "run-benchmark --limit {n} --model gpt-6-luna --dry-run",
    "clerkbench leaderboard",
    "clerkbench leaderboard --publish shared",
    "clerkbench compare baseline/blind baseline/naive",
    "clerkbench show invoice_audit-easy-test-000",
    "clerkbench grade replies.jsonl --name elsewhere",
    "clerkbench dataset generate --limit {n} --out fresh",
    "clerkbench dataset verify fresh",
    "clerkbench dataset export copy --dataset fresh",
    "clerkbench dataset import invoices.csv --out own",
    "run-benchmark --track scan --limit {scans} --twins --out scans",
    "run-benchmark --track agent --limit {agents} --out agents",
    "run-benchmark --limit {n} --until-decided --out decided",
    "clerkbench requests requests.jsonl --model direct/model --limit {n}",
    "python -c 'from clerkbench import replies; replies()'",
    "python -c 'from clerkbench import load; load(limit={n})'",
    "python -c 'from clerkbench import load, render; [render(e) for e in load(limit={n})]'",
    "python -c 'from clerkbench import load, grade; [grade(e, e.answer) for e in load(limit={n})]'",
    """python -c 'from clerkbench import generate; [generate("invoice_audit", "hard", k) for k in range({n})]'""",
    """python -c 'from clerkbench import run; run("baseline/oracle", limit={n}, out="python")'""",
]


def write_inputs(folder: Path, size: int) -> None:
    replies = (json.dumps({"id": episode.id, "reply": episode.answer}) for episode in clerkbench.load(limit=size))
    (folder / "replies.jsonl").write_text("\n".join(replies), encoding="utf-8")
    invoices = (clerkbench.generate("invoice_extraction", "easy", key) for key in range(size))
    rows = [{"text": invoice.documents, **json.loads(invoice.answer)} for invoice in invoices]
    with (folder / "invoices.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    compileall.compile_dir(Path(clerkbench.__file__).parent, quiet=1)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    print(f"| Command | N = {SIZES[0]:,} | N = {SIZES[1]:,} | Ratio |\n|---|--:|--:|--:|")
    with TemporaryDirectory() as scratch:
        folders = {size: Path(scratch, str(size)) for size in SIZES}
        for size, folder in folders.items():
            folder.mkdir()
            write_inputs(folder, size)
        for line in LINES:
            sized = {
                n: line.format(n=n, scans=n // 10, agents=n * 3 // 40) for n in SIZES
            }  # The same share of each track.
            small, large = (time_processes([shlex.split(sized[n])], folders[n]).seconds for n in SIZES)
            shown = line.format(n="N", scans="N/10", agents="3N/40")
            print(f"| `{shown}` | {small:.2f} s | {large:.2f} s | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
