"""From a reset's arguments to an episode."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from clerkbench.core.episode import DIFFICULTIES, Episode
from clerkbench.core.errors import InputError, one_of
from clerkbench.core.papers import SCAN_TRACK
from clerkbench.dataset.releases import current_release
from clerkbench.dataset.selection import SPLITS
from clerkbench.env.older_environments import default_difficulty
from clerkbench.env.stored_episodes import StoredEpisodes, open_stored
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
    stored: StoredEpisodes | None  # None makes a fresh episode.
    seed: int | None  # None draws one and tells nobody, since the seed gives the answer.
    size: int | None
    tries: int
    options: dict[str, str]
    episode_id: str | None  # The player's own name for the episode.
    key_prefix: str = ""  # Sets fresh episodes apart from all that a player's seed can reach.

    @classmethod
    def read(cls, arguments: Mapping[str, Any], own: StoredEpisodes | None = None) -> "Reset":
        """Check a player's arguments. A null counts as left out. `own` takes the benchmark's place."""
        if "dataset" in arguments:
            raise InputError("A client cannot choose the dataset. Start the server with `clerkbench serve --dataset`.")
        given = {name: value for name, value in arguments.items() if value is not None}
        for name in ARGUMENTS:
            _check_type(name, given.get(name))
        _expand_task_id(given)
        track, task_name = _track_and_task(given, own)
        task = get_task(task_name)
        for name in arguments:
            known = one_of(f"reset argument for {task.name}", name[:MAX_TEXT], ARGUMENTS + task.reset_options)
            if known != name:
                raise InputError(f"Write the reset argument {name!r} as {known}.")
            _check_type(name, given.get(name))
        check_size(task, given.get("size"))
        if task.kind == "agent" and given.get("tries", 1) > 1:
            raise InputError(f"{task.name} is played with tools, and has one try.")
        difficulty = _preferred(default_difficulty(task.name), own.difficulties(task.name) if own else DIFFICULTIES)
        split = one_of("split", given.get("split", own.default_split if own else "train"), SPLITS)
        shaping = [name for name in ("size", *task.reset_options) if name in given]
        if shaping and (own or split != "train"):
            raise InputError(f"The {split} split is frozen: {shaping[0]} applies to generated episodes only.")
        return cls(
            track=track,
            task=task.name,
            difficulty=one_of("difficulty", given.get("difficulty", difficulty), DIFFICULTIES),
            split=split,
            stored=own or (None if split == "train" else open_stored(track=track)),
            seed=given.get("seed"),
            size=given.get("size"),
            tries=given.get("tries", MAX_TRIES),
            options={name: given[name] for name in task.reset_options if name in given},
            episode_id=given.get("episode_id"),
        )

    @property
    def is_quick(self) -> bool:
        """Whether `episode` takes about a millisecond."""
        return bool(self.stored) or (self.difficulty == "easy" and self.size is None and self.track != SCAN_TRACK)

    def episode(self) -> Episode:
        if self.stored is None:
            key = f"{self.key_prefix}{secrets.randbits(128) if self.seed is None else self.seed}"
            drawn = SCAN_TRACK if self.track == SCAN_TRACK else None
            return generate(self.task, self.difficulty, key, self.size, self.options, drawn)
        stored = self.stored.episodes(self.task, self.difficulty, self.split)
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


def _track_and_task(given: Mapping[str, Any], own: StoredEpisodes | None) -> tuple[str, str]:
    if own:
        track = one_of("track for this dataset", given.get("track", own.dataset.track), [own.dataset.track])
        usual = known = own.dataset.tasks
    else:
        release = current_release(given.get("track"), given.get("task_name"))
        track, usual, known = release.track, release.tasks, TASK_NAMES
    return track, one_of("task", given.get("task_name", _preferred(DEFAULT_TASK, usual)), known)


def _preferred(first_choice: str, choices: Sequence[str]) -> str:
    return first_choice if first_choice in choices else choices[0]
