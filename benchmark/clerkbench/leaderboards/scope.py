"""What a board is about: one journal, one dataset and one selection of its episodes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from clerkbench.core.episode import DIFFICULTIES, Episode
from clerkbench.core.errors import InputError
from clerkbench.core.terminal import count
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.selection import Names, Selection
from clerkbench.journal.files import JournalFile, journal_files, read_runs, read_stored, standing_index, unanswered
from clerkbench.journal.records import Entry, Reply, Run
from clerkbench.leaderboards.names import display_names
from clerkbench.leaderboards.statistics import Integers
from clerkbench.tasks import TASK_NAMES

PUBLISHED_JOURNAL = "published"  # How the name of a journal file that `publish` wrote starts.


class Journal:
    """The runs in a folder that were made on one dataset."""

    def __init__(self, out: Path, dataset: Dataset) -> None:
        self.out = out
        self.files: list[JournalFile] = journal_files(out, dataset.manifest.digest)

    @property
    def published(self) -> bool:
        return bool(self.files) and all(file.path.name.startswith(PUBLISHED_JOURNAL) for file in self.files)

    def entries(self, selection: Selection | None = None) -> dict[str, Entry]:
        """Each entry's newest measurement by its name, with the tries that were asked of it on this selection."""
        return display_names([_newest(runs, selection) for runs in self._history.values()])

    @cached_property
    def _history(self) -> dict[str, list[tuple[Selection, Entry]]]:
        """Each entry's runs. A measurement with no reply displaces none, and is listed only as the latest run's."""
        empty = unanswered(self.files) if len(self.files) > 1 else set()
        history: dict[str, list[tuple[Selection, Entry]]] = {}
        for file in self.files:
            for entry in file.run.entries:
                if (entry.id, entry.measurement) not in empty or (file is self.files[-1] and entry.id not in history):
                    history.setdefault(entry.id, []).append((file.run.selection, entry))
        return history

    def replies(self, entries: Mapping[str, Entry], episode_ids: set[str]) -> Iterator[tuple[str, Iterator[Reply]]]:
        """For each entry's name, the replies to these episodes that stand."""
        index = standing_index(self.files, entries.values())
        for name, entry in entries.items():
            slots = index.pop(entry.id)
            yield name, read_stored([place for (episode_id, _), place in slots.items() if episode_id in episode_ids])


def _newest(runs: list[tuple[Selection, Entry]], selection: Selection | None) -> Entry:
    newest = runs[-1][1]
    asked = [(chosen, entry.repeats) for chosen, entry in runs if entry.measurement == newest.measurement]
    if selection is None:
        return newest.model_copy(update={"repeats": max(repeats for _, repeats in asked)})
    covering = [repeats for chosen, repeats in asked if _covers(chosen, selection)]
    return newest.model_copy(update={"repeats": covering[-1] if covering else min(repeats for _, repeats in asked)})


def _covers(outer: Selection, inner: Selection) -> bool:
    if outer.split != inner.split:
        return False
    if outer.limit is None:
        return all(outer.admits(t, d) for t in TASK_NAMES for d in DIFFICULTIES if inner.admits(t, d))
    same_cells = (outer.tasks, outer.difficulties) == (inner.tasks, inner.difficulties)
    return same_cells and inner.limit is not None and inner.limit <= outer.limit


@dataclass(frozen=True)
class Scope:
    dataset: Dataset
    selection: Selection

    def __str__(self) -> str:
        return f"{self.dataset.manifest.label}, {self.selection}: {count(len(self.episodes), 'episode')}"

    @cached_property
    def episodes(self) -> list[Episode]:
        return self.dataset.select(self.selection)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {episode.id: position for position, episode in enumerate(self.episodes)}

    @cached_property
    def cell_names(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys((episode.task, episode.difficulty) for episode in self.episodes))

    @cached_property
    def cells(self) -> Integers:
        """For each episode, the place of its task and difficulty in `cell_names`."""
        numbers = {cell: number for number, cell in enumerate(self.cell_names)}
        return np.array([numbers[episode.task, episode.difficulty] for episode in self.episodes])


def require_runs(out: Path) -> None:
    if not read_runs(out):
        raise InputError(f"There is no run in {out}. Make one with run-benchmark, or point --out at its folder.")


def latest_run(out: Path, dataset: Dataset | None = None) -> Run | None:
    """The run that says what the board is about. Replies made elsewhere do so only where there is no other."""
    runs = [run for run in read_runs(out) if dataset is None or run.dataset == dataset.manifest.digest]
    return max(reversed(runs), key=lambda run: run.sets_selection, default=None)


def board_dataset(out: Path, source: str | Path | None = None) -> Dataset:
    """The dataset that `source` names, else the latest run's, else the shipped release."""
    run = latest_run(out)
    return open_dataset(source) if source or run is None else dataset_of(run, out)


def dataset_of(run: Run, out: Path) -> Dataset:
    # A published folder names the dataset inside it by a relative path.
    source = run.source if run.source is None or run.source.startswith("hf:") else out / run.source
    remedy = f"The runs in {out} were made on the dataset with digest {run.dataset[:8]}: point --dataset at it."
    try:
        dataset = open_dataset(source)
    except InputError as error:
        raise InputError(f"{error} {remedy}") from None
    if dataset.manifest.digest != run.dataset:
        raise InputError(f"{dataset.folder} now holds {dataset.manifest.label}. {remedy}")
    return dataset


def board_selection(
    out: Path,
    dataset: Dataset,
    task: Names = None,
    difficulty: Names = None,
    split: str | None = None,
    limit: int | None = None,
) -> Selection:
    """The latest run's selection. Any filter replaces it, and means what it does for a run."""
    run = latest_run(out, dataset)
    latest = run.selection if run else Selection(split="test" if "test" in dataset.splits else dataset.splits[0])
    if task or difficulty or split or limit is not None:
        return Selection.of(task, difficulty, split or latest.split, limit)
    return latest
