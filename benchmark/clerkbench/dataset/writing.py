"""Writing a dataset folder, whole or not at all."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from clerkbench.core.contract import Episode
from clerkbench.dataset.manifest import MANIFEST, Manifest, Origin
from clerkbench.dataset.parts import CANARY, write_part


def write_dataset(folder: Path, name: str, origin: Origin, episodes: Iterable[tuple[str, Episode]]) -> Manifest:
    """`episodes` are (split, episode), with those of one split, task and difficulty next to each other."""
    parts = [
        write_part(folder, *cell, (episode for _, episode in group), CANARY)
        for cell, group in groupby(episodes, key=lambda pair: (pair[0], pair[1].task, pair[1].difficulty))
    ]
    manifest = Manifest(name=name, origin=origin, parts=parts)
    manifest.digest = manifest.contents_digest()
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return manifest
