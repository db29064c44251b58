"""Writing a dataset folder: nothing in it changes until every episode is made, and nothing foreign is replaced."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.paths import expand_home
from clerkbench.dataset.card import dataset_card
from clerkbench.dataset.manifest import (
    CARD,
    DEFAULT_TRACK,
    MANIFEST,
    PAGES_FORMAT,
    TEXT_FORMAT,
    DatasetPart,
    Manifest,
    Origin,
    read_manifest,
)
from clerkbench.dataset.parquet import CANARY, file_hash, needs_page_columns, text_episodes, write_part

Rows = Iterable[tuple[str, Episode]]  # (split, episode), with those of one split, task and difficulty together.


def write_dataset(
    folder: Path, name: str, origin: Origin, episodes: Rows, track: str = DEFAULT_TRACK, beside: Sequence[Manifest] = ()
) -> Manifest:
    """`beside` are other tracks' datasets, in folders below this one, which its card offers as configs."""
    folder = expand_home(folder)
    try:
        previous = _previous_dataset(folder, origin)
        ours = _untouched_files(folder, previous) if previous else set()
        _refuse_foreign(folder, [CARD], ours)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".unfinished-") as staging:
            manifest = _stage(Path(staging), name, origin, track, episodes, beside)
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


def _stage(folder: Path, name: str, origin: Origin, track: str, episodes: Rows, beside: Sequence[Manifest]) -> Manifest:
    canary = "" if origin == "generated" else CANARY  # Generated episodes are meant for training.
    if track == DEFAULT_TRACK:
        version, parts = _write_in_oldest_format(folder, episodes, canary)
    else:
        version, parts = PAGES_FORMAT, _write_parts(folder, episodes, canary, with_pages=True)
    manifest = Manifest(format=version, name=name, origin=origin, track=track, parts=parts)
    manifest.digest = manifest.contents_digest()
    card = dataset_card(manifest, canary, beside).encode()
    manifest.card_sha256 = sha256(card).hexdigest()
    (folder / CARD).write_bytes(card)
    (folder / MANIFEST).write_bytes(manifest.to_json().encode())
    return manifest


def _write_in_oldest_format(folder: Path, episodes: Rows, canary: str) -> tuple[int, list[DatasetPart]]:
    """All files share one schema. So if a page turns up, the text that came before it is written a second time."""
    rows = iter(episodes)
    first_with_pages: list[tuple[str, Episode]] = []

    def leading_text() -> Iterator[tuple[str, Episode]]:
        for split, episode in rows:
            if needs_page_columns(episode):
                first_with_pages.append((split, episode))
                return
            yield split, episode

    parts = _write_parts(folder, leading_text(), canary, with_pages=False)
    if not first_with_pages:
        return TEXT_FORMAT, parts
    set_aside = [(part.split, (folder / part.path).rename(folder / f"{part.path}.text")) for part in parts]
    text = ((split, episode) for split, path in set_aside for episode in text_episodes(path))
    return PAGES_FORMAT, _write_parts(folder, chain(text, first_with_pages, rows), canary, with_pages=True)


def _write_parts(folder: Path, episodes: Rows, canary: str, with_pages: bool) -> list[DatasetPart]:
    return [
        write_part(folder, *cell, (episode for _, episode in group), canary, with_pages)
        for cell, group in groupby(episodes, key=lambda row: (row[0], row[1].task, row[1].difficulty))
    ]
