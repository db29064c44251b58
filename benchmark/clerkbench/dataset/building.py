"""Which keys make up the release, a training set and a private test split."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES, Episode
from clerkbench.core.errors import InputError
from clerkbench.core.parallel import in_parallel
from clerkbench.dataset.manifest import Manifest, Origin
from clerkbench.dataset.selection import Selection, in_turn
from clerkbench.dataset.writing import write_dataset
from clerkbench.episodes.generate import check_size, draw_episode
from clerkbench.tasks import TASK_NAMES, get_task

RELEASE = "clerkbench-v1"
RELEASE_SIZES = {"test": 100, "dev": 10}  # Episodes per task and difficulty.
MIN_SECRET_LENGTH = 16


@dataclass(frozen=True)
class Series:
    """The numbered episodes of one task and difficulty in one split."""

    split: str
    task: str
    difficulty: str
    numbers: range
    size: int | None = None
    secret: str | None = None

    def episode(self, number: int) -> Episode:
        # Split names hold no colon, so no secret can stand for one.
        namespace = self.split if self.secret is None else f"secret:{self.secret}"
        key = str(number) if self.split == "train" else f"{number:03}"
        draw = Draw(self.task, self.difficulty, key, namespace, self.size, may_hold_out=self.split == "test")
        return draw_episode(draw, self.split if self.secret is None else "private")


def release_series() -> list[Series]:
    return [
        Series(split, task, difficulty, range(count))
        for split, count in RELEASE_SIZES.items()
        for task in TASK_NAMES
        for difficulty in DIFFICULTIES
    ]


def build_release(folder: Path) -> Manifest:
    return _write(folder, RELEASE, "release", release_series())


def build_fresh(folder: Path, selection: Selection, start: int, size: int | None, secret: str | None) -> Manifest:
    """Training episodes or, from a secret, a private test split. The selection's limit is their number."""
    if secret is not None and len(secret) < MIN_SECRET_LENGTH:
        raise InputError(f"The secret is short enough to guess. Use at least {MIN_SECRET_LENGTH} characters.")
    tasks = selection.tasks or [name for name in TASK_NAMES if size is None or get_task(name).sizes]
    for task in tasks:
        check_size(get_task(task), size)
    cells = [(task, difficulty) for task in tasks for difficulty in selection.difficulties or DIFFICULTIES]
    each, spare = divmod(selection.limit or RELEASE_SIZES["test"] * len(cells), len(cells))
    one_more = in_turn(cells)[:spare]
    plan = [
        Series(selection.split, *cell, range(start, start + each + (cell in one_more)), size, secret) for cell in cells
    ]
    if secret is None:
        return _write(folder, "clerkbench-train", "generated", plan)
    return _write(folder, "clerkbench-private", "secret", plan)


def _write(folder: Path, name: str, origin: Origin, plan: list[Series]) -> Manifest:
    jobs: Iterator[tuple[Series, int]] = ((series, number) for series in plan for number in series.numbers)
    total = sum(len(series.numbers) for series in plan)
    with closing(in_parallel(_row, jobs, total, "Generating")) as rows:  # A failed write stops the workers at once.
        return write_dataset(folder, name, origin, rows)


def _row(job: tuple[Series, int]) -> tuple[str, Episode]:
    series, number = job
    return series.split, series.episode(number)
