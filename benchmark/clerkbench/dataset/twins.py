"""The text episodes that a scan release was drawn from."""

from collections.abc import Sequence

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.releases import first_release_with


def twin_release(dataset: Dataset) -> Dataset | None:
    """Only a shipped scan release has one: the twins of generated scans are stored nowhere."""
    release = first_release_with("text", *dataset.tasks) if dataset.track == "scan" and dataset.shipped else None
    return open_dataset(release.name) if release else None


def twins_in(release: Dataset, scans: Sequence[Episode]) -> list[Episode]:
    """One for each scan, in the same order."""
    cells, wanted = {(scan.task, scan.difficulty) for scan in scans}, {scan.twin for scan in scans}
    parts = (part for part in release.manifest.parts if (part.task, part.difficulty) in cells)
    found = {episode.id: episode for part in parts for episode in release.read(part) if episode.id in wanted}
    return [found[str(scan.twin)] for scan in scans]


def required_twins(dataset: Dataset, scans: Sequence[Episode]) -> list[Episode]:
    if release := twin_release(dataset):
        return twins_in(release, scans)
    raise InputError(f"--twins goes with --track scan. The episodes of {dataset.manifest.name} have no stored twins.")
