"""Opening a dataset and reading a selection of its episodes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.paths import expand_home
from clerkbench.dataset.manifest import MANIFEST, DatasetPart, Manifest, UnreachableError, read_manifest
from clerkbench.dataset.parquet import read_part
from clerkbench.dataset.releases import (
    Release,
    choose_track,
    current_release,
    first_release_with,
    release_named,
    release_with_digest,
)
from clerkbench.dataset.selection import Names, Selection


@dataclass(frozen=True)
class Dataset:
    source: str | None  # What `open_dataset` takes to open it again. None is a shipped release: see `open_release`.
    folder: Path
    manifest: Manifest

    @property
    def track(self) -> str:
        return self.manifest.track

    @property
    def shipped(self) -> bool:
        """Whether it is one of the shipped releases, or a copy of one."""
        return release_with_digest(self.manifest.digest) is not None

    @property
    def splits(self) -> list[str]:
        return list(dict.fromkeys(part.split for part in self.manifest.parts))

    @property
    def tasks(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.task for part in self.manifest.parts))

    @property
    def all_tasks(self) -> tuple[str, ...]:
        """The whole benchmark, of which generated or imported data may hold a part."""
        release = None if self.manifest.origin == "release" else first_release_with(self.track, *self.tasks)
        return release.tasks if release else self.tasks

    def read(self, part: DatasetPart) -> list[Episode]:
        return read_part(self.folder, part, self.manifest.has_page_columns)

    def rows(self) -> Iterator[tuple[str, Episode]]:
        """Every episode with its split."""
        return ((part.split, episode) for part in self.manifest.parts for episode in self.read(part))

    def selection(
        self, task: Names = None, difficulty: Names = None, split: str = "test", limit: int | None = None
    ) -> Selection:
        """A user's filters on this dataset. Naming every task is the same as naming none."""
        return Selection.of(task, difficulty, split, limit, self.all_tasks)

    def select(self, selection: Selection) -> list[Episode]:
        if episodes := self._selected(selection):
            return episodes
        difficulties = dict.fromkeys(part.difficulty for part in self.manifest.parts)
        raise InputError(
            f"The dataset {self.manifest.name} has no episodes for '{selection}'. Its splits: "
            f"{', '.join(self.splits)}. Tasks: {', '.join(self.tasks)}. Difficulties: {', '.join(difficulties)}."
        )

    def dev_episodes(self, task: str, difficulty: str) -> list[Episode]:
        """What baselines are fitted on: a release's own dev split, else that of the first release with the task."""
        if self.manifest.origin == "imported":  # No release has its fields, and it has no dev split.
            return self.select(Selection((task,), (difficulty,), "test"))
        dev = Selection((task,), (difficulty,), "dev")
        if self.manifest.origin == "release" and (own := self._selected(dev)):
            return own
        if release := first_release_with(self.track, task):
            return _open_shipped(release).select(dev)
        raise InputError(f"baseline/blind is fitted on a release's dev split, and no {self.track} release has {task}.")

    def copy_to(self, folder: Path) -> Manifest:
        """Write it afresh, with the same digest. Its hashes are checked, and no other file goes with it."""
        from clerkbench.dataset.writing import write_dataset

        return write_dataset(folder, self.manifest.name, self.manifest.origin, self.rows(), self.track)

    def _selected(self, selection: Selection) -> list[Episode]:
        in_split = (part for part in self.manifest.parts if part.split == selection.split)
        parts = (part for part in in_split if selection.admits(part.task, part.difficulty))
        return selection.pick(episode for part in parts for episode in self.read(part))


def open_dataset(source: str | Path | None = None, track: str | None = None, task: Names = None) -> Dataset:
    """`source` is a folder, hf://org/name@revision or a shipped release's name.

    With none, it is the newest release of the track that is named, or that the tasks imply.
    """
    if source is None:
        return _open_shipped(current_release(track, task))
    wanted = None if track is None else choose_track(track)
    dataset = _open_source(str(source), wanted or _implied_track(task))
    if wanted not in (None, dataset.track):
        raise UnreachableError(f"{source} is on the {dataset.track} track, not {wanted}. A dataset needs no --track.")
    return dataset


def open_release(digest: str) -> Dataset:
    """The shipped release that a run was made on, however many have come since."""
    release = release_with_digest(digest)
    if release is None:
        raise UnreachableError(f"This ClerkBench ships no release with digest {digest[:8]}.")
    return _open_shipped(release)


def _open_shipped(release: Release) -> Dataset:
    return Dataset(None, release.path, read_manifest(release.path))


def _implied_track(task: Names) -> str | None:
    return choose_track(task=task) if task else None


def _open_source(source: str, track: str | None) -> Dataset:
    """A folder or repository that holds several tracks has each further one in a folder of that name."""
    if source.startswith("hf:"):
        from clerkbench.dataset.hub import download

        pinned, folder = download(source, track)
        return Dataset(pinned, folder, read_manifest(folder))
    folder = expand_home(source).resolve()
    if track and (folder / track / MANIFEST).is_file():
        folder /= track
    if folder.is_dir():
        return Dataset(str(folder), folder, read_manifest(folder))
    if release := release_named(source):
        return _open_shipped(release)
    raise UnreachableError(f"{folder} is not a folder. A dataset is a folder, or hf://org/name@revision.")


def load(
    task: Names = None,
    difficulty: Names = None,
    split: str = "test",
    limit: int | None = None,
    dataset: str | Path | None = None,
    track: str | None = None,
) -> list[Episode]:
    """The episodes of a track's release, or of another dataset. Each filter takes a name or a list."""
    selection = Selection.of(task, difficulty, split, limit)
    return open_dataset(dataset, track, selection.tasks).select(selection)
