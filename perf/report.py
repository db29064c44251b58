"""Build the report of 20 made-up models on the scan track, and open it in Chromium.

    python perf/report.py [--models N] [--keep DIR]

Exits 1 unless the page is under 15 MB and opens in under 2 s, and its published copy is under 2 MB. Opening lasts until
the list of episodes is drawn; the figure is the median of five.
"""

import argparse
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from board import write_journal
from playwright.sync_api import Browser, sync_playwright

from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.leaderboards.build import build_board
from clerkbench.leaderboards.publish import publish
from clerkbench.leaderboards.report.page import report_page


def seconds_to_open(browser: Browser, report: Path) -> tuple[float, float]:
    """On the clock, and in the CPU time of the page's thread, which a busy machine does not stretch."""
    tab = browser.new_page()
    devtools = tab.context.new_cdp_session(tab)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    started = time.perf_counter()
    tab.goto(report.resolve().as_uri())
    tab.wait_for_selector("#list > a")
    seconds = time.perf_counter() - started
    metrics = {metric["name"]: metric["value"] for metric in devtools.send("Performance.getMetrics")["metrics"]}
    tab.close()
    return seconds, metrics["TaskDuration"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", type=int, default=20)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="Leave the journal and the board in this new folder.")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        out, shared = options.keep or Path(scratch, "results"), Path(scratch, "shared")
        replies = write_journal(out, open_dataset(track="scan"), Selection(), options.models)
        started = time.process_time()
        board = build_board(out)
        built = time.process_time()
        report_page(board)
        share = (time.process_time() - built) / (built - started)
        publish(board, shared)
        page_mb, shared_mb = ((folder / "report.html").stat().st_size / 1e6 for folder in (out, shared))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        times = [seconds_to_open(browser, out / "report.html") for _ in range(5)]
    opening, cpu = map(median, zip(*times, strict=True))
    print(f"{replies:,} replies: the page is {page_mb:.1f} MB, and {shared_mb:.1f} MB when published.")
    print(f"It opens in {opening:.2f} s ({cpu:.2f} s of CPU). Making it takes {share:.0%} of the board's CPU.")
    return int(page_mb >= 15 or opening >= 2 or shared_mb >= 2)


if __name__ == "__main__":
    sys.exit(main())
