"""Checks that a dataset is whole and fit to rank models by. None needs a model."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from clerkbench.core.episode import DIFFICULTIES, Episode, Grade
from clerkbench.core.errors import InputError
from clerkbench.core.messages import Message
from clerkbench.core.papers import SCAN_TRACK
from clerkbench.core.parallel import in_parallel
from clerkbench.core.task import UnsolvableError
from clerkbench.dataset.check_result import CheckResult, none_of
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.manifest import UnreachableError
from clerkbench.dataset.parquet import check_file
from clerkbench.dataset.releases import choose_track
from clerkbench.dataset.scan_checks import scan_checks
from clerkbench.dataset.selection import Cell
from clerkbench.episodes.baselines import BASELINES
from clerkbench.episodes.cheats import cheat_scores
from clerkbench.episodes.conversation import reference_turns
from clerkbench.episodes.grade import grade
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks import get_task

# What may be earned without reading the case.
MAX_TASK_SCORE = 0.40
MAX_OVERALL_SCORE = 0.25
MAX_PASS_RATE = 0.02
MAX_NAIVE_HARD_PASS_RATE = 0.05
MIN_CELL_FOR_CEILINGS = 100  # In smaller cells, chance alone would break the ceilings.
MIN_AGENT_CELL = 30  # A conversation is far harder to guess than an answer.

Cells = dict[Cell, list[Episode]]


def verify(source: str | Path | None, track: str | None = None) -> Iterator[tuple[str, CheckResult]]:
    track = None if track is None else choose_track(track)  # A mistyped name is no failed check.
    try:
        dataset = open_dataset(source, track)
        rows = list(dataset.rows())
        _check_images(dataset, rows)
    except UnreachableError:
        raise
    except InputError as error:
        yield "Hashes match", CheckResult(False, str(error))
        return
    manifest, episodes = dataset.manifest, [episode for _, episode in rows]
    yield "Hashes match", CheckResult(True, f"{manifest.label}: {len(rows):,} episodes in {len(manifest.parts)} files")
    yield "Right answers score 1", right_answers_pass(episodes)
    yield "Empty answers score 0", empty_answers_fail(episodes)
    yield "No case occurs twice", no_case_repeats(episodes)
    yield "Search answers are unique", search_answers_are_unique(episodes)
    if dataset.track == SCAN_TRACK:  # Its cases are the text track's, where the ceilings on guessing are checked.
        yield from scan_checks(dataset, rows)
        return

    cells: Cells = defaultdict(list)
    for split, episode in rows:
        if split != "dev":  # The blind baseline is fitted there.
            cells[episode.task, episode.difficulty].append(episode)
    agents = all(get_task(task).kind == "agent" for task in dataset.tasks)
    least, checks = (MIN_AGENT_CELL, _AGENT_CHECKS) if agents else (MIN_CELL_FOR_CEILINGS, _CEILING_CHECKS)
    too_few = min(map(len, cells.values()), default=0) < least
    skipped = CheckResult(None, f"needs {least} generated episodes per task and difficulty")
    for title, check in checks.items():
        yield title, skipped if too_few or manifest.origin == "imported" else check(cells, dataset)


def _check_images(dataset: Dataset, rows: list[tuple[str, Episode]]) -> None:
    """Loading leaves them unread."""
    if dataset.manifest.has_page_columns:
        for part in dataset.manifest.parts:
            check_file(dataset.folder, part)
    for _, episode in rows:
        for page in episode.pages:
            page.read()


def right_answers_pass(episodes: Sequence[Episode]) -> CheckResult:
    return none_of([e.id for e in episodes if not grade(e, reference_turns(e)).passed], len(episodes))


def empty_answers_fail(episodes: Sequence[Episode]) -> CheckResult:
    return none_of([e.id for e in episodes if grade(e, "{}").score != 0], len(episodes))


def no_case_repeats(episodes: Sequence[Episode]) -> CheckResult:
    identities = [(e.id, e.case, (e.documents, e.pages)) for e in episodes]
    seen = Counter(value for identity in identities for value in identity)
    repeated = [identity[0] for identity in identities if any(seen[value] > 1 for value in identity)]
    return none_of(repeated, len(episodes))


def search_answers_are_unique(episodes: Sequence[Episode]) -> CheckResult:
    searches = [episode for episode in episodes if get_task(episode.task).kind == "search"]
    if not searches:
        return CheckResult(None, "no search task")
    proofs = in_parallel(_has_only_its_answer, searches, len(searches), "Searching")
    return none_of([e.id for e, proved in zip(searches, proofs, strict=True) if not proved], len(searches))


def _has_only_its_answer(episode: Episode) -> bool:
    try:
        return bool(get_task(episode.task).solve(case_of(episode)) == solution_of(episode))
    except UnsolvableError:
        return False


def blind_answers_lose(cells: Cells, dataset: Dataset) -> CheckResult:
    blind = BASELINES["baseline/blind"](dataset.dev_episodes)
    return _under_ceilings(_graded(cells, lambda cell, i: blind(cell[i])), dataset)


def borrowed_answers_lose(cells: Cells, dataset: Dataset) -> CheckResult:
    return _under_ceilings(_graded(cells, lambda cell, i: reference_turns(cell[i - 1])), dataset)


def naive_answers_fall(cells: Cells, dataset: Dataset) -> CheckResult:
    if len(cells) < len(dataset.all_tasks) * len(DIFFICULTIES):
        return CheckResult(None, "needs every task and difficulty")
    naive = BASELINES["baseline/naive"](dataset.dev_episodes)
    grades = _graded(cells, lambda cell, i: naive(cell[i]))
    by_difficulty = {level: [g for task in dataset.all_tasks for g in grades[task, level]] for level in DIFFICULTIES}
    easy, medium, hard = (fmean(g.score for g in graded) for graded in by_difficulty.values())
    hard_passes = fmean(g.passed for g in by_difficulty["hard"])
    return CheckResult(
        easy > medium > hard and hard_passes <= MAX_NAIVE_HARD_PASS_RATE,
        f"easy {easy:.3f}, medium {medium:.3f}, hard {hard:.3f}; passes {hard_passes:.1%} of hard",
    )


def cheats_lose(cells: Cells, dataset: Dataset) -> CheckResult:
    scores = [(cell, cheat) for cell, episodes in cells.items() for cheat in cheat_scores(episodes)]
    (task, difficulty), worst = max(scores, key=lambda pair: pair[1].mean - pair[1].ceiling)
    return CheckResult(
        worst.mean <= worst.ceiling,
        f"at worst, {worst.name} scores {worst.mean:.3f} of an allowed {worst.ceiling} ({task}, {difficulty})",
    )


def _graded(cells: Cells, reply: Callable[[list[Episode], int], list[Message]]) -> dict[Cell, list[Grade]]:
    return {name: [grade(e, reply(cell, i)) for i, e in enumerate(cell)] for name, cell in cells.items()}


def _under_ceilings(grades: dict[Cell, list[Grade]], dataset: Dataset) -> CheckResult:
    by_task: dict[str, list[Grade]] = defaultdict(list)
    for (task, _), cell in grades.items():
        by_task[task] += cell
    scores = {task: fmean(g.score for g in graded) for task, graded in by_task.items()}
    passes = max(fmean(g.passed for g in graded) for graded in by_task.values())
    worst, overall = max(scores, key=scores.__getitem__), fmean(scores.values())
    overall_holds = overall <= MAX_OVERALL_SCORE or len(scores) < len(dataset.all_tasks)
    return CheckResult(
        scores[worst] <= MAX_TASK_SCORE and overall_holds and passes <= MAX_PASS_RATE,
        f"overall {overall:.3f}; at most {scores[worst]:.3f} ({worst}); passes at most {passes:.1%} of a task",
    )


_CEILING_CHECKS = {
    "baseline/blind loses": blind_answers_lose,
    "Another episode's answer loses": borrowed_answers_lose,
    "baseline/naive falls with difficulty": naive_answers_fall,
}
_AGENT_CHECKS = _CEILING_CHECKS | {"Cheats stay under their ceilings": cheats_lose}
