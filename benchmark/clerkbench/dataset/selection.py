"""Which of a dataset's episodes a run or a board is about."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import zip_longest

from clerkbench.core.episode import DIFFICULTIES, Episode
from clerkbench.core.errors import InputError, one_of, whole_number
from clerkbench.tasks import TASK_NAMES

SPLITS = ("test", "dev", "train")

Names = str | Iterable[str] | None
Cell = tuple[str, str]  # (task, difficulty)


@dataclass(frozen=True)
class Selection:
    tasks: tuple[str, ...] = ()  # Empty means all that the dataset has.
    difficulties: tuple[str, ...] = ()
    split: str = "test"
    limit: int | None = None

    @classmethod
    def of(
        cls,
        task: Names = None,
        difficulty: Names = None,
        split: str = "test",
        limit: int | None = None,
        all_tasks: tuple[str, ...] = (),
    ) -> "Selection":
        """Check a user's filters, and put them in one order so that equal selections compare equal."""
        if limit is not None and (limit := whole_number("limit", limit)) < 1:
            raise InputError(f"The limit must be 1 or more, not {limit}.")
        tasks, difficulties = task_names(task), _chosen("difficulty", difficulty, DIFFICULTIES)
        return cls(
            tasks=() if set(tasks) == set(all_tasks) else tasks,
            difficulties=() if difficulties == DIFFICULTIES else difficulties,
            split=one_of("split", split, SPLITS),
            limit=limit,
        )

    def admits(self, task: str, difficulty: str) -> bool:
        return (not self.tasks or task in self.tasks) and difficulty in (self.difficulties or DIFFICULTIES)

    def pick(self, episodes: Iterable[Episode]) -> list[Episode]:
        """The selected episodes, in their stored order."""
        admitted = [episode for episode in episodes if self.admits(episode.task, episode.difficulty)]
        if self.limit is None:
            return admitted
        kept = {episode.id for episode in round_robin(admitted)[: self.limit]}
        return [episode for episode in admitted if episode.id in kept]

    def __str__(self) -> str:
        limit = f"limit {self.limit}" if self.limit else ""
        return " ".join(filter(None, [self.split, "+".join(self.tasks), "+".join(self.difficulties), limit]))


def task_names(given: Names) -> tuple[str, ...]:
    """The tasks that a user named, checked and in the registry's order."""
    return _chosen("task", given, TASK_NAMES)


def _chosen(what: str, given: Names, choices: tuple[str, ...]) -> tuple[str, ...]:
    if given is None:
        return ()
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    names = {one_of(what, name, choices) for name in listed}
    return tuple(choice for choice in choices if choice in names)


def random_order(episodes: Iterable[Episode]) -> list[Episode]:
    """Every prefix is a random sample of each cell, in proportion to its size. The ids alone fix the order."""
    cells: dict[Cell, list[Episode]] = {}
    for episode in sorted(episodes, key=lambda episode: sha256(episode.id.encode()).digest()):
        cells.setdefault((episode.task, episode.difficulty), []).append(episode)
    placed = [(n / len(cell), episode) for _, cell in sorted(cells.items()) for n, episode in enumerate(cell)]
    return [episode for _, episode in sorted(placed, key=lambda pair: pair[0])]


def round_robin(episodes: list[Episode]) -> list[Episode]:
    """One episode from each cell in turn."""
    cells: dict[Cell, list[Episode]] = {}
    for episode in episodes:
        cells.setdefault((episode.task, episode.difficulty), []).append(episode)
    return [
        episode for row in zip_longest(*map(cells.__getitem__, balanced_order(cells))) for episode in row if episode
    ]


def balanced_order(cells: Iterable[Cell]) -> list[Cell]:
    """The cells in an order whose every prefix is even over tasks and over difficulties."""
    waiting, ordered = list(cells), []
    taken: Counter[str] = Counter()
    while waiting:
        cell = min(waiting, key=lambda cell: (taken[cell[0]] + taken[cell[1]], taken[cell[0]]))
        waiting.remove(cell)
        taken.update(cell)
        ordered.append(cell)
    return ordered
