"""Which keys make up a release, a training set and a private test split."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES, Episode
from clerkbench.core.errors import InputError, one_of
from clerkbench.core.papers import SCAN_TRACK
from clerkbench.core.parallel import in_parallel
from clerkbench.dataset.manifest import DEFAULT_TRACK, Manifest, Origin
from clerkbench.dataset.releases import Release
from clerkbench.dataset.selection import Selection, balanced_order
from clerkbench.dataset.writing import write_dataset
from clerkbench.episodes.generate import check_size, draw_episode, draw_scan_episode, spare_keys
from clerkbench.episodes.scan import check_can_draw
from clerkbench.tasks import get_task

SECRET_VARIABLE = "CLERKBENCH_SECRET"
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
    track: str = DEFAULT_TRACK

    def episode(self, number: int) -> Episode:
        # Split names hold no colon, so no secret can stand for one.
        namespace = self.split if self.secret is None else f"secret:{self.secret}"
        key = str(number) if self.split == "train" else f"{number:03}"
        draw = Draw(self.task, self.difficulty, key, namespace, self.size, may_hold_out=self.split == "test")
        name = self.split if self.secret is None else "private"
        if self.track != SCAN_TRACK:
            return draw_episode(draw, name)
        # Outside training, a twin must be a numbered episode of the split. Steps of the series' length never meet.
        step = len(self.numbers)
        further = spare_keys(key) if self.split == "train" else (f"{n:03}" for n in count(number + step, step))
        return draw_scan_episode(draw, name, further)


def release_series(release: Release) -> list[Series]:
    return [
        Series(split, task, difficulty, range(size), track=release.track)
        for split, size in release.sizes.items()
        for task in release.tasks
        for difficulty in DIFFICULTIES
    ]


def build_release(release: Release, folder: Path | None) -> Manifest:
    """Make a release from its keys. With no folder, only its manifest is kept."""
    with TemporaryDirectory() as scratch:
        return _write(folder or Path(scratch), release.name, "release", release.track, release_series(release))


def split_and_secret(split: str | None, secret_variable: str | None) -> tuple[str, str | None]:
    """The split that a user asks to generate and, for a test split, its secret from the environment."""
    split = one_of("split", split or ("test" if secret_variable else "train"), ("train", "test"))
    if split == "train":
        if secret_variable:
            raise InputError("Training episodes take no secret. Drop --secret-env, or ask for --split test.")
        return split, None
    secret = os.environ.get(secret_variable or SECRET_VARIABLE)
    if not secret:
        # The name is not echoed: it may be the secret itself, given by mistake.
        raise InputError(f"A private test split needs a secret in {SECRET_VARIABLE}, or where --secret-env says.")
    return split, secret


def build_fresh(
    folder: Path, release: Release, selection: Selection, start: int, size: int | None, secret: str | None
) -> Manifest:
    """Training episodes or, from a secret, a private test split. The selection's limit is their number."""
    if secret is not None and len(secret) < MIN_SECRET_LENGTH:
        raise InputError(f"The secret is short enough to guess. Use at least {MIN_SECRET_LENGTH} characters.")
    named = () if set(selection.tasks) == set(release.tasks) else selection.tasks
    tasks = named or [name for name in release.tasks if size is None or get_task(name).sizes]
    if not tasks:
        raise InputError(f"No task of the {release.track} track has a size to set.")
    for task in tasks:
        check_size(get_task(task), size)
    cells = [(task, difficulty) for task in tasks for difficulty in selection.difficulties or DIFFICULTIES]
    each, spare = divmod(selection.limit or release.sizes["test"] * len(cells), len(cells))
    with_one_extra = balanced_order(cells)[:spare]
    plan = [
        Series(
            selection.split, *cell, range(start, start + each + (cell in with_one_extra)), size, secret, release.track
        )
        for cell in cells
    ]
    if secret is None:
        return _write(folder, "clerkbench-train", "generated", release.track, plan)
    return _write(folder, "clerkbench-private", "secret", release.track, plan)


def _write(folder: Path, name: str, origin: Origin, track: str, plan: list[Series]) -> Manifest:
    if track == SCAN_TRACK:
        check_can_draw()
    jobs: Iterator[tuple[Series, int]] = ((series, number) for series in plan for number in series.numbers)
    total = sum(len(series.numbers) for series in plan)
    with closing(in_parallel(_row, jobs, total, "Generating")) as rows:  # A failed write stops the workers at once.
        return write_dataset(folder, name, origin, rows, track)


def _row(job: tuple[Series, int]) -> tuple[str, Episode]:
    series, number = job
    return series.split, series.episode(number)
