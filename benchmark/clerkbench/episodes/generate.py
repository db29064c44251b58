"""From a key to an episode."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES, Episode
from clerkbench.core.errors import InputError, one_of, whole_number
from clerkbench.core.jsontext import to_json
from clerkbench.core.papers import SCAN_TRACK, ScannedTask
from clerkbench.core.task import TRAP_TAG, Record, Task
from clerkbench.episodes.render import shipped_templates
from clerkbench.episodes.scan import first_that_fits
from clerkbench.tasks import get_task


def generate(
    task: str,
    difficulty: str,
    key: str | int,
    size: int | None = None,
    options: Mapping[str, str] | None = None,
    track: str | None = None,
) -> Episode:
    """A training episode: a pure function of its arguments, which no key can steer into `test` or `dev`."""
    chosen = get_task(str(task))
    for name, value in (options or {}).items():
        if name not in chosen.reset_options or not isinstance(value, str):
            takes = f"only {', '.join(chosen.reset_options)}, as text" if chosen.reset_options else "no options"
            raise InputError(f"{chosen.name} takes {takes}.")
    draw = Draw(
        chosen.name,
        one_of("difficulty", difficulty, DIFFICULTIES),
        key if isinstance(key, str) else str(whole_number("key, unless it is text,", key)),
        size=None if size is None else whole_number("size", size),
        options=options or {},
    )
    tracks = (
        ["agent"] if chosen.kind == "agent" else ["text", *([SCAN_TRACK] if isinstance(chosen, ScannedTask) else [])]
    )
    if track is not None and one_of(f"track for {chosen.name}", track, tracks) == SCAN_TRACK:
        return draw_scan_episode(draw, "train", spare_keys(draw.key))
    return draw_episode(draw, "train")


def spare_keys(key: str) -> Iterator[str]:
    return (f"{key}~{number}" for number in count(1))


def draw_scan_episode(draw: Draw, series: str, further_keys: Iterable[str]) -> Episode:
    """The scan of this draw's text episode or, if that does not fit on paper, of the first further key's that does."""
    twins = (draw_episode(replace(draw, key=key), series) for key in chain([draw.key], further_keys))
    return first_that_fits(twins, draw.may_hold_out)


def draw_episode(draw: Draw, series: str) -> Episode:
    task = get_task(draw.task)
    check_size(task, draw.size)
    generated = task.generate(draw)
    dial = [] if draw.size is None else [f"size{draw.size}"]
    episode_id = "-".join([task.name, draw.difficulty, series, *dial, *draw.options.values(), draw.key])
    return make_episode(episode_id, task, draw.difficulty, generated.case, draw.tags, generated.size)


def check_size(task: Task[Any, Any], size: int | None) -> None:
    if size is None:
        return
    if task.sizes is None:
        raise InputError(f"{task.name} has no size to set.")
    if size not in task.sizes:
        raise InputError(f"{task.name} takes a size from {task.sizes[0]} to {task.sizes[-1]}, not {size}.")


def make_episode(
    episode_id: str,
    task: Task[Any, Any],
    difficulty: str,
    case: Record,
    tags: Iterable[str] = (),
    size: int | None = None,
) -> Episode:
    solution = task.solve(case)
    instructions, documents = shipped_templates().print_case(task.name, case)
    return Episode(
        id=episode_id,
        task=task.name,
        difficulty=difficulty,
        tags=tuple(sorted({*tags, *(TRAP_TAG + trap.kind for trap in solution.traps)})),
        size=size,
        instructions=instructions,
        documents=documents,
        answer=to_json(task.answer(solution)),
        case=case.model_dump_json(),
        solution=solution.model_dump_json(),
    )
