"""From a reset's arguments to an episode."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from clerkbench.core.episode import DIFFICULTIES, Episode
from clerkbench.core.errors import InputError, one_of
from clerkbench.dataset.releases import current_release
from clerkbench.dataset.selection import SPLITS
from clerkbench.env.older_environments import default_difficulty
from clerkbench.episodes.generate import check_size, generate
from clerkbench.tasks import DEFAULT_TASK, TASK_NAMES, get_task

ARGUMENTS = ("task_name", "difficulty", "seed", "split", "size", "tries", "track", "task_id", "episode_id")
MAX_TEXT = 255
MAX_TRIES = 3  # Also the default, as the older environments have it.


@dataclass(frozen=True)
class Reset:
    track: str
    task: str
    difficulty: str
    split: str
    seed: int | None  # None draws one and tells nobody, since the seed gives the answer.
    size: int | None
    tries: int
    options: dict[str, str]
    episode_id: str | None  # The player's own name for the episode.

    @classmethod
    def read(cls, arguments: Mapping[str, Any]) -> "Reset":
        """Check a player's arguments. A null counts as left out."""
        given = {name: value for name, value in arguments.items() if value is not None}
        for name in ARGUMENTS:
            _check_type(name, given.get(name))
        _expand_task_id(given)
        release = current_release(given.get("track"), given.get("task_name"))
        default_task = DEFAULT_TASK if DEFAULT_TASK in release.tasks else release.tasks[0]
        task = get_task(one_of("task", given.get("task_name", default_task), TASK_NAMES))
        for name in arguments:
            known = one_of(f"reset argument for {task.name}", name[:MAX_TEXT], ARGUMENTS + task.reset_options)
            if known != name:
                raise InputError(f"Write the reset argument {name!r} as {known}.")
            _check_type(name, given.get(name))
        check_size(task, given.get("size"))
        reset = cls(
            track=release.track,
            task=task.name,
            difficulty=one_of("difficulty", given.get("difficulty", default_difficulty(task.name)), DIFFICULTIES),
            split=one_of("split", given.get("split", "train"), SPLITS),
            seed=given.get("seed"),
            size=given.get("size"),
            tries=given.get("tries", MAX_TRIES),
            options={name: given[name] for name in task.reset_options if name in given},
            episode_id=given.get("episode_id"),
        )
        shaping = [name for name in ("size", *task.reset_options) if name in given]
        if shaping and reset.split != "train":
            raise InputError(f"The {reset.split} split is frozen: {shaping[0]} applies to train only.")
        return reset

    @property
    def is_quick(self) -> bool:
        """Whether `episode` takes about a millisecond."""
        return self.split != "train" or (self.difficulty == "easy" and self.size is None)

    def episode(self) -> Episode:
        if self.split == "train":
            key = secrets.randbits(128) if self.seed is None else self.seed
            return generate(self.task, self.difficulty, key, self.size, self.options)
        stored = _stored(self.track, self.task, self.difficulty, self.split)
        if self.seed is None:
            return secrets.choice(stored)
        if self.seed >= len(stored):
            raise InputError(f"In the {self.split} split the seed is an episode's position, 0 to {len(stored) - 1}.")
        return stored[self.seed]


def _check_type(name: str, value: object) -> None:
    if value is None:
        return
    if name == "tries":
        if type(value) is not int or not 1 <= value <= MAX_TRIES:
            raise InputError(f"tries must be a whole number from 1 to {MAX_TRIES}, without quotes.")
    elif name in ("seed", "size"):
        if type(value) is not int or value < 0:
            raise InputError(f"{name} must be a whole number, 0 or more, without quotes.")
    elif not (isinstance(value, str) and 0 < len(value) <= MAX_TEXT and value.isprintable()):
        raise InputError(f"{name} must be text of 1 to {MAX_TEXT} printable characters.")


def _expand_task_id(given: dict[str, Any]) -> None:
    if "task_id" not in given:
        return
    meant = one_of("task_id", given["task_id"], DIFFICULTIES + TASK_NAMES)
    name = "difficulty" if meant in DIFFICULTIES else "task_name"
    if given.setdefault(name, meant).casefold() != meant:
        raise InputError(f"task_id says {meant} and {name} says {given[name]}. Pass one of them.")


@cache
def _stored(track: str, task: str, difficulty: str, split: str) -> list[Episode]:
    from clerkbench.dataset.loading import load  # Spares the processes that only generate an import of pyarrow.

    return load(task, difficulty, split, track=track)
