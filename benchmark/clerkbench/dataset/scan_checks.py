"""The checks of the scan track. None draws a page, so none needs the `scan` extra."""

from collections.abc import Iterator, Sequence

from clerkbench.core.episode import Episode
from clerkbench.core.papers import MAX_PAGES
from clerkbench.dataset.check_result import CheckResult, none_of
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.manifest import DEFAULT_TRACK
from clerkbench.dataset.releases import first_release_with
from clerkbench.episodes.baselines import BASELINES
from clerkbench.episodes.grade import grade

MAX_RELEASE_BYTES = 60_000_000  # It ships in the wheel.
MAX_PASS_RATE_IGNORING_MARKS = 0.10


def scan_checks(dataset: Dataset, rows: Sequence[tuple[str, Episode]]) -> Iterator[tuple[str, CheckResult]]:
    episodes = [episode for _, episode in rows]
    yield "Twins have the same case and answer", twins_match(dataset, rows)
    yield (
        f"Each has 1 to {MAX_PAGES} pages",
        none_of([e.id for e in episodes if not 0 < len(e.pages) <= MAX_PAGES], len(rows)),
    )
    yield "Small enough to ship", small_enough(dataset)
    yield "Ignoring the marks loses", ignoring_marks_loses(dataset, episodes)


def twins_match(dataset: Dataset, rows: Sequence[tuple[str, Episode]]) -> CheckResult:
    text = first_release_with(DEFAULT_TRACK, *dataset.tasks)
    if dataset.manifest.origin != "release" or text is None:
        return CheckResult(None, "only a release's twins ship")
    twins = {(split, twin.id): _facts(twin) for split, twin in open_dataset(text.name).rows()}
    return none_of([e.id for split, e in rows if twins.get((split, e.twin or "")) != _facts(e)], len(rows))


def _facts(episode: Episode) -> tuple[str, ...]:
    return episode.task, episode.difficulty, episode.case, episode.solution, episode.answer


def small_enough(dataset: Dataset) -> CheckResult:
    size = sum((dataset.folder / part.path).stat().st_size for part in dataset.manifest.parts)
    if dataset.manifest.origin != "release":
        return CheckResult(None, f"{size / 1e6:.1f} MB; only a release has a limit")
    return CheckResult(size <= MAX_RELEASE_BYTES, f"{size / 1e6:.1f} MB of an allowed {MAX_RELEASE_BYTES / 1e6:.0f}")


def ignoring_marks_loses(dataset: Dataset, episodes: Sequence[Episode]) -> CheckResult:
    marked = [episode for episode in episodes if episode.difficulty != "easy"]
    if not marked:
        return CheckResult(None, "easy pages have no marks")
    if unmarked := [episode.id for episode in marked if episode.misread is None]:
        return none_of(unmarked, len(marked))
    naive = BASELINES["baseline/naive"](dataset.dev_episodes)
    passes = sum(grade(episode, naive(episode)).passed for episode in marked)
    return CheckResult(passes <= MAX_PASS_RATE_IGNORING_MARKS * len(marked), f"passes {passes:,} of {len(marked):,}")
