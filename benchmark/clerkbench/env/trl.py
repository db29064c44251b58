"""A dataset and a reward function in the shapes that TRL's GRPOTrainer takes."""

from collections.abc import Sequence
from itertools import cycle, product
from typing import Any

from datasets import Dataset

from clerkbench.core.episode import DIFFICULTIES
from clerkbench.dataset.parts import to_row
from clerkbench.dataset.selection import Names, Selection, in_turn
from clerkbench.episodes.generate import generate
from clerkbench.episodes.grade import TextOrConversation, grade_stored
from clerkbench.tasks import TASK_NAMES


def training_dataset(task: Names = None, difficulty: Names = None, episodes: int = 1000, seed: int = 0) -> Dataset:
    """Fresh `train` episodes, dealt evenly over the tasks and difficulties. Two seeds share none."""
    chosen = Selection.of(task, difficulty, "train", episodes)
    cells = cycle(in_turn(product(chosen.tasks or TASK_NAMES, chosen.difficulties or DIFFICULTIES)))
    made = (generate(name, tier, f"{seed}.{n}") for n, (name, tier) in zip(range(episodes), cells, strict=False))
    return Dataset.from_list([to_row(episode) for episode in made])


def reward(
    completions: Sequence[TextOrConversation], task: Sequence[str], solution: Sequence[str], **_: Any
) -> list[float]:
    """Each completion's score, from 0 to 1. The trainer passes `task` and `solution` from the dataset's columns."""
    return [grade_stored(*row).grade.score for row in zip(task, solution, completions, strict=True)]
