"""What a user may say about a board's episodes, in a command or in Python."""

from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from clerkbench.core.errors import InputError, one_of
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.selection import Names, task_names
from clerkbench.leaderboards.scope import Scope, board_dataset, board_selection, scope_of_latest_run


class Filters(TypedDict, total=False):
    """With none of these, a board is about the latest run's episodes."""

    task: Names
    difficulty: Names
    split: str | None
    limit: int | None
    track: str | None
    dataset: str | Path | None
    rank_by: str | None
    field: Names


def chooses_episodes(filters: Filters) -> bool:
    return any(filters.get(name) not in (None, [], ()) for name in ("task", "difficulty", "split", "limit"))


def open_scope(out: Path, filters: Filters, dataset: Dataset | None = None) -> Scope:
    for name in filters:
        one_of("filter", name, Filters.__annotations__)
    tasks = task_names(filters.get("task"))
    dataset = dataset or board_dataset(out, filters.get("dataset"), filters.get("track"), tasks)
    if chooses_episodes(filters):
        chosen = tasks, filters.get("difficulty"), filters.get("split"), filters.get("limit")
        scope = Scope(dataset, board_selection(out, dataset, *chosen), filters.get("rank_by"))
    else:
        scope = scope_of_latest_run(out, dataset, filters.get("rank_by"))
    if not (given := filters.get("field")):
        return scope
    fields = sorted({name.strip() for name in ([given] if isinstance(given, str) else given)})
    if scope.decision:
        raise InputError("A run with --until-decided was judged on every field. Choose episodes too, as with --split.")
    return replace(scope, fields=tuple(fields))
