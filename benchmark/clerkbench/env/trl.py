"""A dataset and a reward function in the shapes that TRL's GRPOTrainer takes."""

from collections.abc import Sequence
from itertools import cycle, product
from typing import Any

from datasets import Dataset

from clerkbench.core.episode import DIFFICULTIES
from clerkbench.dataset.parquet import to_row
from clerkbench.dataset.releases import current_release
from clerkbench.dataset.selection import Names, Selection, balanced_order
from clerkbench.episodes.generate import generate
from clerkbench.episodes.grade import TextOrConversation, grade_stored


def training_dataset(
    task: Names = None, difficulty: Names = None, episodes: int = 1000, seed: int = 0, track: str | None = None
) -> Dataset:
    """Fresh `train` episodes, dealt evenly over the tasks and difficulties. Two seeds share none."""
    chosen = Selection.of(task, difficulty, "train", episodes)
    release = current_release(track, chosen.tasks)
    cells = cycle(balanced_order(product(chosen.tasks or release.tasks, chosen.difficulties or DIFFICULTIES)))
    made = (generate(name, tier, f"{seed}.{n}") for n, (name, tier) in zip(range(episodes), cells, strict=False))
    return Dataset.from_list([to_row(episode) for episode in made])


def reward(
    completions: Sequence[TextOrConversation], task: Sequence[str], solution: Sequence[str], **_: Any
) -> list[float]:
    """Each completion's score, from 0 to 1. The trainer passes `task` and `solution` from the dataset's columns."""
    return [grade_stored(*row).grade.score for row in zip(task, solution, completions, strict=True)]
