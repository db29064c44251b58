"""Writing a dataset folder: nothing in it changes until every episode is made, and nothing foreign is replaced."""

from collections.abc import Iterable
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.paths import expand_home
from clerkbench.dataset.card import dataset_card
from clerkbench.dataset.manifest import CARD, MANIFEST, Manifest, Origin, read_manifest
from clerkbench.dataset.parts import CANARY, file_hash, write_part

Rows = Iterable[tuple[str, Episode]]  # (split, episode), with those of one split, task and difficulty together.


def write_dataset(folder: Path, name: str, origin: Origin, episodes: Rows) -> Manifest:
    folder = expand_home(folder)
    try:
        previous = _previous_dataset(folder, origin)
        ours = _untouched_files(folder, previous) if previous else set()
        _refuse_foreign(folder, [CARD], ours)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".unfinished-") as staging:
            manifest = _stage(Path(staging), name, origin, episodes)
            if previous and previous.digest != manifest.digest:
                _refuse_to_lose(folder, previous, name)
            # The manifest goes first: after a crash it still names every file that a second try must replace.
            files = [MANIFEST, CARD, *(part.path for part in manifest.parts)]
            _refuse_foreign(folder, files, ours)
            for stale in ours - {MANIFEST}:
                (folder / stale).unlink(missing_ok=True)
            for file in files:
                (folder / file).parent.mkdir(exist_ok=True)
                Path(staging, file).replace(folder / file)
    except OSError as error:
        raise InputError(f"Cannot write the dataset to {folder}: {error.strerror or error}.") from None
    return manifest


def _previous_dataset(folder: Path, origin: Origin) -> Manifest | None:
    if not (folder / MANIFEST).exists():
        return None
    try:
        previous = read_manifest(folder)
    except InputError:
        raise InputError(f"{folder / MANIFEST} is not one that this ClerkBench wrote. Choose another folder.") from None
    if previous.origin != origin:
        raise InputError(f"{folder} holds another kind of dataset ({previous.origin}). Choose another folder.")
    return previous


def _untouched_files(folder: Path, previous: Manifest) -> set[str]:
    present = (part for part in previous.parts if (folder / part.path).is_file())
    edited = {part.path for part in present if file_hash(folder / part.path) != part.file_sha256}
    return previous.own_files(folder / CARD) - edited


def _refuse_to_lose(folder: Path, previous: Manifest, name: str) -> None:
    if previous.origin == "release" and previous.name == name:
        raise InputError(f"{folder} holds {previous.label}, and a release never changes. Give it a new name.")
    if previous.origin == "secret":
        raise InputError(
            f"{folder} holds another private split, {previous.label}, which only its secret could make again. "
            "Choose another folder, or delete this one."
        )


def _refuse_foreign(folder: Path, files: Iterable[str], ours: set[str]) -> None:
    for file in files:
        if file not in ours and (folder / file).exists():
            raise InputError(f"{folder / file} is not as ClerkBench wrote it, so it stays. Choose another folder.")


def _stage(folder: Path, name: str, origin: Origin, episodes: Rows) -> Manifest:
    canary = "" if origin == "generated" else CANARY  # Generated episodes are meant for training.
    parts = [
        write_part(folder, *cell, (episode for _, episode in group), canary)
        for cell, group in groupby(episodes, key=lambda row: (row[0], row[1].task, row[1].difficulty))
    ]
    manifest = Manifest(name=name, origin=origin, parts=parts)
    manifest.digest = manifest.contents_digest()
    card = dataset_card(manifest, canary).encode()
    manifest.card_sha256 = sha256(card).hexdigest()
    (folder / CARD).write_bytes(card)
    (folder / MANIFEST).write_bytes(manifest.model_dump_json(indent=1).encode() + b"\n")
    return manifest
