"""The README that makes a folder a Hugging Face dataset."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import yaml
from jinja2 import StrictUndefined, Template

from clerkbench.dataset.manifest import DEFAULT_TRACK, DatasetPart, Manifest
from clerkbench.tasks import get_task

SAMPLE_PAGE = "page.jpg"
_SIZE_CATEGORIES = ["n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M"]


def dataset_card(manifest: Manifest, canary: str, beside: Sequence[Manifest] = ()) -> str:
    counts: Counter[tuple[str, str]] = Counter()
    for part in manifest.parts:
        counts[part.task, part.split] += part.episodes
    source = files(__package__).joinpath("card.md.j2").read_text(encoding="utf-8")
    body = Template(source, undefined=StrictUndefined, trim_blocks=True).render(
        manifest=manifest,
        canary=canary,
        beside={other.track: other for other in beside},
        sample_page=SAMPLE_PAGE,
        with_images=_has_images(manifest),
        counts=counts,
        tasks=[get_task(name) for name in dict.fromkeys(task for task, _ in counts)],
        splits=list(dict.fromkeys(split for _, split in counts)),
    )
    front_matter = _front_matter(manifest, counts.total())
    front_matter["configs"] += [_config(other.track, other.parts, f"{other.track}/") for other in beside]
    return f"---\n{yaml.safe_dump(front_matter, sort_keys=False)}---\n\n{body}\n"


def _has_images(manifest: Manifest) -> bool:
    # Agent tasks are stored in the same format, with the image column empty.
    return manifest.has_page_columns and not any(get_task(part.task).kind == "agent" for part in manifest.parts)


def _front_matter(manifest: Manifest, episodes: int) -> dict[str, Any]:
    configs: dict[str, list[DatasetPart]] = {"all": manifest.parts}
    if manifest.track != DEFAULT_TRACK:
        configs[manifest.track] = manifest.parts  # Its name where all tracks share a repository.
    for column in ("task", "difficulty"):
        for part in manifest.parts:
            configs.setdefault(getattr(part, column), []).append(part)
    licence_and_languages = (
        {} if manifest.origin == "imported" else {"license": "mit", "language": ["en", "hi", "de", "fr"]}
    )
    return {
        "pretty_name": manifest.name,
        **licence_and_languages,
        "task_categories": ["image-text-to-text" if _has_images(manifest) else "text-generation"],
        "size_categories": [_SIZE_CATEGORIES[min(max(len(str(episodes)) - 3, 0), len(_SIZE_CATEGORIES) - 1)]],
        "configs": [_config(name, parts) for name, parts in configs.items()],
    }


def _config(name: str, parts: list[DatasetPart], folder: str = "") -> dict[str, Any]:
    paths: dict[str, list[str]] = {}
    for part in parts:
        paths.setdefault(part.split, []).append(folder + part.path)
    data_files = [{"split": split, "path": path} for split, path in paths.items()]
    return {"config_name": name, **({"default": True} if name == "all" else {}), "data_files": data_files}
