"""Peak memory of `--batch` on pages, at one size and at ten times that. Rows are streamed, so the ratio is near 1."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import clerkbench
from clerkbench.core.messages import Page
from clerkbench.dataset.writing import write_dataset

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from fake_provider import model_on
from fake_provider.batches import FakeBatchProvider

PAGE_BYTES = 300_000
FEW, MANY = 12, 120


def page(number: int) -> Page:
    def read() -> bytes:
        return b"\x89PNG\r\n\x1a\n" + random.Random(number).randbytes(PAGE_BYTES)

    return Page(sha256(read()).hexdigest(), 1000, 1000, "image/png", read)


def peak_megabytes(route: str, folder: Path, limit: int) -> float:
    """Until the batch is collected: the board's libraries, which come after, would hide the rows."""
    with FakeBatchProvider() as provider:
        flags = ["--model", model_on(route), "--api-base", provider.base(route), "--limit", str(limit)]
        line = [Path(sys.executable).with_name("run-benchmark"), "--batch", *flags, "--dataset", folder / "scans"]
        process = psutil.Popen([*line, "--out", folder / "out"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        peaks = []

        def read_peak(step: str, batch: object) -> None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peaks.append(int(status.partition("VmHWM:")[2].split()[0]) / 1000)

        provider.on_step = read_peak
        assert process.wait() == os.EX_OK and len(provider.billed) == limit - 1
        return max(peaks)


def main() -> None:
    with TemporaryDirectory() as name:
        folder, episode = Path(name), clerkbench.generate("invoice_extraction", "easy", 0)
        episodes = (replace(episode, id=f"scan-{number}", pages=(page(number),)) for number in range(MANY))
        write_dataset(folder / "scans", "scans", "generated", [("test", episode) for episode in episodes])
        for route in ("direct", "openai", "anthropic"):
            few, many = (peak_megabytes(route, folder, limit) for limit in (FEW, MANY))
            print(f"{route}: {few:.0f} MB for {FEW} rows, {many:.0f} MB for {MANY}, ratio {many / few:.2f}")


if __name__ == "__main__":
    main()
