"""A dataset, a reward function and environments, in the shapes that TRL's GRPOTrainer takes."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from pathlib import Path
from typing import Any

import pyarrow as pa
from datasets import Dataset
from tqdm import tqdm

from clerkbench.core.episode import DIFFICULTIES, Episode
from clerkbench.core.errors import InputError
from clerkbench.core.papers import SCAN_TRACK
from clerkbench.dataset.pages import IMAGE_FEATURE, IMAGES, PAGE_COLUMNS, page_columns
from clerkbench.dataset.parquet import ROWS_PER_GROUP, SCHEMA, from_row, to_row
from clerkbench.dataset.releases import current_release
from clerkbench.dataset.selection import Names, Selection, balanced_order
from clerkbench.env.stored_episodes import open_stored
from clerkbench.env.trl_tools import environment_class, environment_name
from clerkbench.episodes.generate import generate
from clerkbench.episodes.grade import TextOrConversation, grade_stored
from clerkbench.tasks import get_task

FRESH_EPISODES = 1000
ENVIRONMENT = "environment"  # The column by which TRL picks a row's tools.


def training_dataset(
    task: Names = None,
    difficulty: Names = None,
    episodes: int | None = None,
    seed: int = 0,
    track: str | None = None,
    dataset: str | Path | None = None,
) -> Dataset:
    """Fresh `train` episodes, dealt evenly over the tasks and difficulties, or else those of your own `dataset`."""
    if dataset is None:
        return _as_rows(_fresh(task, difficulty, FRESH_EPISODES if episodes is None else episodes, seed, track))
    own = open_stored(dataset, track)
    if own.dataset.shipped:
        raise InputError(f"{dataset} is the benchmark itself. Leave out `dataset` to train on fresh episodes.")
    return _as_rows(own.dataset.select(Selection.of(task, difficulty, own.default_split, episodes)))


def reward(
    completions: Sequence[TextOrConversation],
    task: Sequence[str],
    solution: Sequence[str],
    case: Sequence[str | None] | None = None,
    **_: Any,
) -> list[float]:
    """Each completion's score, from 0 to 1. Only the model's own messages are read; its tool calls are played again."""
    rows = zip(task, solution, completions, case or [None] * len(completions), strict=True)
    return [grade_stored(*row).grade.score for row in rows]


def environment_factory(rows: Dataset) -> dict[str, type]:
    """GRPOTrainer's `environment_factory` for these rows of agent tasks: one class for each set of tools."""
    if ENVIRONMENT not in rows.column_names:
        raise InputError('These rows have no tools. Pass those of training_dataset(track="agent").')
    examples = {name: number for number, name in enumerate(rows[ENVIRONMENT])}
    return {name: environment_class(from_row(rows[number])) for name, number in examples.items()}


def _fresh(task: Names, difficulty: Names, count: int, seed: int, track: str | None) -> list[Episode]:
    chosen = Selection.of(task, difficulty, "train", count)
    release = current_release(track, chosen.tasks)
    cells = cycle(balanced_order(product(chosen.tasks or release.tasks, chosen.difficulties or DIFFICULTIES)))
    drawn = SCAN_TRACK if release.track == SCAN_TRACK else None
    numbered = tqdm(enumerate(islice(cells, count)), total=count, unit=" episodes", delay=5)
    return [generate(name, tier, f"{seed}.{number}", track=drawn) for number, (name, tier) in numbered]


def _as_rows(episodes: list[Episode]) -> Dataset:
    with_pages = any(episode.pages for episode in episodes)
    with_tools = any(get_task(episode.task).kind == "agent" for episode in episodes)
    schema = SCHEMA.remove(SCHEMA.get_field_index("canary"))
    if with_pages:
        schema = schema.append(pa.field(IMAGES, PAGE_COLUMNS[IMAGES])).with_metadata(IMAGE_FEATURE)
    if with_tools:
        schema = schema.append(pa.field(ENVIRONMENT, pa.string()))

    def row(episode: Episode) -> dict[str, Any]:
        environment = environment_name(episode) if with_tools else None
        return to_row(episode) | {IMAGES: page_columns(episode)[IMAGES], ENVIRONMENT: environment}

    def batches() -> Iterator[pa.RecordBatch]:  # One Arrow array holds at most 2 GB of images.
        for start in range(0, len(episodes), ROWS_PER_GROUP):
            yield pa.RecordBatch.from_pylist(list(map(row, episodes[start : start + ROWS_PER_GROUP])), schema)

    return Dataset(pa.Table.from_batches(batches(), schema))
