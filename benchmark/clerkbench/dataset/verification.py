"""Checks that a dataset is whole and fit to rank models by. None needs a model."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from clerkbench.core.episode import DIFFICULTIES, Episode, Grade
from clerkbench.core.errors import InputError
from clerkbench.core.parallel import in_parallel
from clerkbench.core.task import UnsolvableError
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.manifest import UnreachableError
from clerkbench.dataset.selection import Cell
from clerkbench.episodes.baselines import BASELINES
from clerkbench.episodes.grade import grade
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import TASK_NAMES, get_task

# What may be earned without reading the case.
MAX_TASK_SCORE = 0.40
MAX_OVERALL_SCORE = 0.25
MAX_PASS_RATE = 0.02
MAX_NAIVE_HARD_PASS_RATE = 0.05
MIN_CELL_FOR_FLOORS = 100  # In smaller cells, chance alone would break the floors.

Cells = dict[Cell, list[Episode]]


class Verdict(NamedTuple):
    holds: bool | None  # None: the check does not apply.
    found: str


def verify(source: str | Path | None) -> Iterator[tuple[str, Verdict]]:
    try:
        dataset = open_dataset(source)
        rows = list(dataset.rows())
    except UnreachableError:
        raise
    except InputError as error:
        yield "Hashes match", Verdict(False, str(error))
        return
    manifest, episodes = dataset.manifest, [episode for _, episode in rows]
    yield "Hashes match", Verdict(True, f"{manifest.label}: {len(rows):,} episodes in {len(manifest.parts)} files")
    yield "Right answers score 1", right_answers_pass(episodes)
    yield "Empty answers score 0", empty_answers_fail(episodes)
    yield "No case occurs twice", no_case_repeats(episodes)
    yield "Search answers are unique", search_answers_are_unique(episodes)

    cells: Cells = defaultdict(list)
    for split, episode in rows:
        if split != "dev":  # The blind baseline is fitted there.
            cells[episode.task, episode.difficulty].append(episode)
    too_few = min(map(len, cells.values()), default=0) < MIN_CELL_FOR_FLOORS
    skipped = Verdict(None, f"needs {MIN_CELL_FOR_FLOORS} generated episodes per task and difficulty")
    for title, check in _FLOORS.items():
        yield title, skipped if too_few or manifest.origin == "imported" else check(cells)


def right_answers_pass(episodes: Sequence[Episode]) -> Verdict:
    return _none_of([e.id for e in episodes if not grade(e, e.answer).passed], len(episodes))


def empty_answers_fail(episodes: Sequence[Episode]) -> Verdict:
    return _none_of([e.id for e in episodes if grade(e, "{}").score != 0], len(episodes))


def no_case_repeats(episodes: Sequence[Episode]) -> Verdict:
    seen = Counter(text for e in episodes for text in (e.id, e.case, e.documents))
    return _none_of([e.id for e in episodes if seen[e.id] + seen[e.case] + seen[e.documents] > 3], len(episodes))


def search_answers_are_unique(episodes: Sequence[Episode]) -> Verdict:
    searches = [episode for episode in episodes if get_task(episode.task).kind == "search"]
    if not searches:
        return Verdict(None, "no search task")
    proofs = in_parallel(_has_only_its_answer, searches, len(searches), "Searching")
    return _none_of([e.id for e, proved in zip(searches, proofs, strict=True) if not proved], len(searches))


def _has_only_its_answer(episode: Episode) -> bool:
    try:
        return bool(get_task(episode.task).solve(case_of(episode)) == solution_of(episode))
    except UnsolvableError:
        return False


def _none_of(failing: list[str], checked: int) -> Verdict:
    if failing:
        return Verdict(False, f"{len(failing):,} of {checked:,} fail, such as {', '.join(failing[:3])}")
    return Verdict(True, f"all {checked:,}")


def blind_answers_lose(cells: Cells) -> Verdict:
    return _under_floors(_graded(cells, lambda cell, i: BASELINES["baseline/blind"](cell[i])))


def borrowed_answers_lose(cells: Cells) -> Verdict:
    return _under_floors(_graded(cells, lambda cell, i: cell[i - 1].answer))


def naive_answers_fall(cells: Cells) -> Verdict:
    if len(cells) < len(TASK_NAMES) * len(DIFFICULTIES):
        return Verdict(None, "needs every task and difficulty")
    grades = _graded(cells, lambda cell, i: BASELINES["baseline/naive"](cell[i]))
    tiers = {tier: [g for task in TASK_NAMES for g in grades[task, tier]] for tier in DIFFICULTIES}
    easy, medium, hard = (fmean(g.score for g in tier) for tier in tiers.values())
    hard_passes = fmean(g.passed for g in tiers["hard"])
    return Verdict(
        easy > medium > hard and hard_passes <= MAX_NAIVE_HARD_PASS_RATE,
        f"easy {easy:.3f}, medium {medium:.3f}, hard {hard:.3f}; passes {hard_passes:.1%} of hard",
    )


def _graded(cells: Cells, reply: Callable[[list[Episode], int], str]) -> dict[Cell, list[Grade]]:
    return {name: [grade(e, reply(cell, i)) for i, e in enumerate(cell)] for name, cell in cells.items()}


def _under_floors(grades: dict[Cell, list[Grade]]) -> Verdict:
    by_task: dict[str, list[Grade]] = defaultdict(list)
    for (task, _), cell in grades.items():
        by_task[task] += cell
    scores = {task: fmean(g.score for g in graded) for task, graded in by_task.items()}
    passes = max(fmean(g.passed for g in graded) for graded in by_task.values())
    worst, overall = max(scores, key=scores.__getitem__), fmean(scores.values())
    overall_holds = overall <= MAX_OVERALL_SCORE or len(scores) < len(TASK_NAMES)
    return Verdict(
        scores[worst] <= MAX_TASK_SCORE and overall_holds and passes <= MAX_PASS_RATE,
        f"overall {overall:.3f}; at most {scores[worst]:.3f} ({worst}); passes at most {passes:.1%} of a task",
    )


_FLOORS = {
    "baseline/blind loses": blind_answers_lose,
    "Another episode's answer loses": borrowed_answers_lose,
    "baseline/naive falls with difficulty": naive_answers_fall,
}
