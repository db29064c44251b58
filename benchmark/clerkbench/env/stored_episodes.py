"""The episodes of a frozen release or of a user's dataset, read once."""

from pathlib import Path
from typing import TYPE_CHECKING

from clerkbench.core.episode import Episode
from clerkbench.dataset.selection import Selection

if TYPE_CHECKING:
    from clerkbench.dataset.loading import Dataset

MAX_DATASETS = 8


class StoredEpisodes:
    def __init__(self, dataset: "Dataset") -> None:
        self.dataset = dataset
        self._read: dict[Selection, list[Episode]] = {}

    @property
    def default_split(self) -> str:
        """Imported data has only `test`."""
        return "train" if "train" in self.dataset.splits else self.dataset.splits[0]

    def difficulties(self, task: str) -> list[str]:
        return [part.difficulty for part in self.dataset.manifest.parts if part.task == task]

    def episodes(self, task: str, difficulty: str, split: str) -> list[Episode]:
        selection = Selection((task,), (difficulty,), split)
        if selection not in self._read:
            self._read[selection] = self.dataset.select(selection)
        return self._read[selection]


_opened: dict[tuple[Path, str], StoredEpisodes] = {}


def open_stored(source: str | Path | None = None, track: str | None = None) -> StoredEpisodes:
    """Only the manifest is read again on each call, so a dataset that was imported anew is never played stale."""
    from clerkbench.dataset.loading import open_dataset  # Spares processes that only generate an import of pyarrow.

    dataset = open_dataset(source, track)
    key = (dataset.folder, dataset.manifest.digest)
    if key not in _opened and len(_opened) == MAX_DATASETS:
        del _opened[next(iter(_opened))]
    return _opened.setdefault(key, StoredEpisodes(dataset))
