"""Opening a dataset and reading a selection of its episodes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.paths import expand_home, shipped
from clerkbench.dataset.manifest import Manifest, UnreachableError, read_manifest
from clerkbench.dataset.parts import read_part
from clerkbench.dataset.selection import Names, Selection


@dataclass(frozen=True)
class Dataset:
    source: str | None  # What `open_dataset` takes to open it again; None is the shipped release.
    folder: Path
    manifest: Manifest

    @property
    def splits(self) -> list[str]:
        return list(dict.fromkeys(part.split for part in self.manifest.parts))

    def rows(self) -> Iterator[tuple[str, Episode]]:
        """Every episode with its split."""
        return ((part.split, episode) for part in self.manifest.parts for episode in read_part(self.folder, part))

    def select(self, selection: Selection) -> list[Episode]:
        parts = [
            p for p in self.manifest.parts if p.split == selection.split and selection.admits(p.task, p.difficulty)
        ]
        if not parts:
            tasks, tiers = (dict.fromkeys(getattr(p, f) for p in self.manifest.parts) for f in ("task", "difficulty"))
            raise InputError(
                f"The dataset {self.manifest.name} has no episodes for '{selection}'. Its splits: "
                f"{', '.join(self.splits)}. Tasks: {', '.join(tasks)}. Difficulties: {', '.join(tiers)}."
            )
        return selection.pick(episode for part in parts for episode in read_part(self.folder, part))


def open_dataset(source: str | Path | None = None) -> Dataset:
    """`source` is a folder, hf://org/name@revision, or None for the shipped release."""
    if source is None:
        folder = shipped("data")
    elif str(source).startswith("hf:"):
        from clerkbench.dataset.hub import download

        source, folder = download(str(source))
    else:
        source = folder = expand_home(str(source)).resolve()
        if not folder.is_dir():
            raise UnreachableError(f"{folder} is not a folder. A dataset is a folder, or hf://org/name@revision.")
    return Dataset(None if source is None else str(source), folder, read_manifest(folder))


def load(
    task: Names = None,
    difficulty: Names = None,
    split: str = "test",
    limit: int | None = None,
    dataset: str | Path | None = None,
) -> list[Episode]:
    return open_dataset(dataset).select(Selection.of(task, difficulty, split, limit))
