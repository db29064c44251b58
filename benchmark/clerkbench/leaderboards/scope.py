"""What a board is about: one dataset and one selection of its episodes."""

from dataclasses import dataclass
from functools import cached_property
from math import comb
from pathlib import Path
from typing import cast, get_args

import numpy as np
from numpy.typing import NDArray

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError, one_of
from clerkbench.core.terminal import count
from clerkbench.dataset.loading import Dataset, open_dataset, open_release
from clerkbench.dataset.releases import choose_track
from clerkbench.dataset.selection import Names, Selection, random_order
from clerkbench.episodes.fields import field_names, only_fields
from clerkbench.grading.keys import fold_key
from clerkbench.journal.reading import read_runs
from clerkbench.journal.records import Decision, Metric, Run
from clerkbench.journal.standing import made_on
from clerkbench.leaderboards.statistics import ALPHA, Design, Integers
from clerkbench.tasks import get_task


@dataclass(frozen=True)
class Scope:
    dataset: Dataset
    selection: Selection
    rank_by: str | None = None  # None leaves it to the dataset.
    sample: int | None = None  # Only so many of the selection, in the random order of --until-decided.
    decision: Decision | None = None  # If a stopping rule chose the sample's size.
    fields: tuple[str, ...] = ()  # Grade only these, on the episodes that have them.

    def __str__(self) -> str:
        sampled = " at random" if self.sample else ""
        return f"{self.dataset.manifest.label}, {self.chosen}: {count(len(self.episodes), 'episode')}{sampled}"

    @property
    def chosen(self) -> str:
        """The selection in words, with the fields if only some are graded."""
        return f"{self.selection}, only {'+'.join(self.fields)}" if self.fields else str(self.selection)

    @property
    def imported(self) -> bool:
        return self.dataset.manifest.origin == "imported"

    @cached_property
    def has_agents(self) -> bool:
        return any(get_task(task).kind == "agent" for task, _ in self.cell_names)

    @cached_property
    def metric(self) -> Metric:
        """What ranks rest on. In a user's own documents, one wrong field is a wrong payment."""
        default = "pass_rate" if self.imported else "score"
        return cast(Metric, one_of("metric to rank by", self.rank_by or default, get_args(Metric)))

    @property
    def alpha(self) -> float:
        """The chance that an interval misses. A run that could have stopped at any stage shares it among them."""
        return ALPHA / self.decision.looks if self.decision else ALPHA

    @property
    def tests_made(self) -> int:
        """How many two-sided tests the stopping rule allowed for, by which a p-value must be multiplied."""
        if self.decision is None:
            return 1
        return self.decision.looks * comb(len(self.decision.kept) + len(self.decision.dropped), 2)

    def design(self, metric: Metric = "score", inside: NDArray[np.bool_] | None = None) -> Design:
        """For all episodes, or those `inside`. A score weighs cells equally, and a pass rate episodes."""
        return Design(self.cells if inside is None else self.cells[inside], metric == "pass_rate", self.alpha)

    @cached_property
    def episodes(self) -> list[Episode]:
        selected = self.dataset.select(self.selection)
        if self.sample is not None:
            drawn = {episode.id for episode in random_order(selected)[: self.sample]}
            selected = [episode for episode in selected if episode.id in drawn]
        return _graded_on(self.fields, selected) if self.fields else selected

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


def _graded_on(fields: tuple[str, ...], episodes: list[Episode]) -> list[Episode]:
    known = {fold_key(name): name for episode in episodes for name in field_names(episode)}
    if not known:
        raise InputError("--field is for extraction episodes, such as your own documents, and these hold none.")
    for name in fields:
        if fold_key(name) not in known:
            one_of("field", name, list(known.values()))
    if kept := [narrowed for episode in episodes if (narrowed := only_fields(episode, fields))]:
        return kept
    raise InputError(f"The key records no value of {', '.join(fields)}, so there is nothing to grade.")


def require_runs(out: Path) -> None:
    if not read_runs(out):
        raise InputError(f"There is no run in {out}. Make one with run-benchmark, or point --out at its folder.")


def latest_run(out: Path, dataset: Dataset | None = None) -> Run | None:
    """The run that says what the board is about. Replies made elsewhere do so only where there is no other."""
    runs = [run for run in read_runs(out) if dataset is None or made_on(run, dataset)]
    return max(reversed(runs), key=lambda run: run.sets_selection, default=None)


def scope_of_latest_run(out: Path, dataset: Dataset, rank_by: str | None = None) -> Scope:
    run = latest_run(out, dataset)
    if run and run.decision and run.dataset == dataset.manifest.digest:
        return Scope(dataset, run.selection, rank_by or run.decision.rank_by, run.decision.episodes, run.decision)
    return Scope(
        dataset,
        board_selection(out, dataset),
        rank_by or (run.rank_by if run else None),
        fields=tuple(run.fields if run else ()),
    )


def board_dataset(
    out: Path, source: str | Path | None = None, track: str | None = None, tasks: tuple[str, ...] = ()
) -> Dataset:
    """The dataset that is named, else the latest run's, unless the tasks imply another track."""
    run = latest_run(out)
    if source or track or run is None:
        return open_dataset(source or None, track, tasks)
    latest = dataset_of(run, out)
    if set(tasks) <= set(latest.all_tasks) or choose_track(task=tasks) == latest.track:
        return latest
    return open_dataset(task=tasks)


def dataset_of(run: Run, out: Path) -> Dataset:
    # A published folder names the dataset inside it by a relative path.
    source = run.source if run.source is None or run.source.startswith("hf:") else out / run.source
    remedy = f"The runs in {out} were made on the dataset with digest {run.dataset[:8]}: point --dataset at it."
    try:
        dataset = open_release(run.dataset) if source is None else open_dataset(source)
    except InputError as error:
        raise InputError(f"{error} {remedy}") from None
    if not made_on(run, dataset):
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
        return dataset.selection(task, difficulty, split or latest.split, limit)
    return latest
