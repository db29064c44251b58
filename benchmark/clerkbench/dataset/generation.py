"""From a key to an episode."""

from collections.abc import Iterable, Mapping
from typing import Any

from clerkbench.core.contract import DIFFICULTIES, Episode
from clerkbench.core.draw import Draw
from clerkbench.core.errors import InputError, one_of
from clerkbench.core.jsontext import to_json
from clerkbench.core.task import TRAP_TAG, Record, Task
from clerkbench.dataset.prompts import shipped_templates
from clerkbench.tasks import get_task


def generate(
    task: str, difficulty: str, key: str | int, size: int | None = None, options: Mapping[str, str] | None = None
) -> Episode:
    """A training episode: a pure function of its arguments, which no key can steer into `test` or `dev`."""
    draw = Draw(
        get_task(task).name, one_of("difficulty", difficulty, DIFFICULTIES), str(key), size=size, options=options or {}
    )
    return draw_episode(draw, "train")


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
