"""A folder for the Hugging Face Hub: one dataset, or every track's release with the text track at its root."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.paths import expand_home
from clerkbench.dataset.card import SAMPLE_PAGE
from clerkbench.dataset.loading import Dataset, open_dataset
from clerkbench.dataset.manifest import DEFAULT_TRACK, Manifest
from clerkbench.dataset.releases import RELEASES
from clerkbench.dataset.selection import Selection
from clerkbench.dataset.writing import write_dataset

EVAL_YAML = "eval.yaml"


def datasets_to_share(source: str | None, track: str | None) -> list[Dataset]:
    """The one that is named, or else the newest release of every track. The first goes at the root."""
    if source or track:
        return [open_dataset(source, track)]
    return [open_dataset(track=name) for name in dict.fromkeys(release.track for release in RELEASES)]


def export(datasets: Sequence[Dataset], folder: Path) -> list[Manifest]:
    """Each further dataset goes into a folder named after its track."""
    folder = expand_home(folder)
    root, *others = datasets
    beside = [other.manifest for other in others]
    manifests = [write_dataset(folder, root.manifest.name, root.manifest.origin, root.rows(), root.track, beside)]
    manifests += [other.copy_to(folder / other.track) for other in others]
    extras = {} if root.manifest.private else {EVAL_YAML: _eval_yaml(datasets)}
    if scans := next((other for other in others if other.track == "scan"), None):
        extras[SAMPLE_PAGE] = _sample_page(scans)
    for name, content in extras.items():
        if not (folder / name).exists():  # Its owner may have edited it.
            (folder / name).write_bytes(content)
    return manifests


def subset_id(track: str, parts: Sequence[str]) -> str:
    """What the Hub calls a leaderboard for some tasks or difficulties of a track."""
    return "-".join(parts if track == DEFAULT_TRACK else [track, *parts]) or "all"


def _eval_yaml(datasets: Sequence[Dataset]) -> bytes:
    tasks = [
        {
            "id": subset_id(dataset.track, parts),
            "config": subset_id(DEFAULT_TRACK, parts) if dataset is datasets[0] else dataset.track,
            "split": dataset.splits[0],
        }
        for dataset in datasets
        for parts in ([], *([name] for name in (*dataset.tasks, *DIFFICULTIES)))
        if any(set(parts) <= {part.task, part.difficulty} for part in dataset.manifest.parts)
    ]
    about = {"name": "ClerkBench", "description": "Can a language model do a clerk's paperwork exactly?"}
    return yaml.safe_dump(about | {"evaluation_framework": "clerkbench", "tasks": tasks}, sort_keys=False).encode()


def _sample_page(scans: Dataset) -> bytes:
    """An episode's fullest page. It is from dev, so that the card shows no test episode."""
    episode = scans.select(Selection(scans.tasks[:1], ("hard",), "dev"))[0]
    return max((page.read() for page in episode.pages), key=len)
