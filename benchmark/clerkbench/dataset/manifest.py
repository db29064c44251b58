"""A dataset folder's table of contents: what it is, and a hash for each file's rows."""

from hashlib import sha256
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from clerkbench.core.errors import InputError

TEXT_FORMAT = 1  # Kept for all that it can hold, so that those digests never move.
PAGES_FORMAT = 2  # Adds pages, twins and the track.
DEFAULT_TRACK = "text"
MANIFEST = "manifest.json"
CARD = "README.md"

Origin = Literal["release", "generated", "secret", "imported"]


class UnreachableError(InputError):
    """The source names nothing that can be opened, which says nothing of a dataset's health."""


def damaged(path: Path) -> InputError:
    return InputError(f"{path} does not match its hash in the manifest. Fetch or build the dataset again.")


class DatasetPart(BaseModel):
    """One Parquet file: one task at one difficulty in one split."""

    split: str = Field(pattern=r"^\w+$")
    task: str = Field(pattern=r"^\w+$")
    difficulty: str = Field(pattern=r"^\w+$")
    episodes: int
    rows_sha256: str  # Over canonical rows: the dataset's identity, whatever wrote the Parquet.
    file_sha256: str  # Over the bytes: catches damage before anything parses them.

    @property
    def path(self) -> str:
        return part_path(self.split, self.task, self.difficulty)


def part_path(split: str, task: str, difficulty: str) -> str:
    return f"{split}/{task}-{difficulty}.parquet"


class _Versioned(BaseModel):
    format: int = TEXT_FORMAT


class Manifest(_Versioned, extra="forbid"):
    name: str
    origin: Origin
    track: str = Field(DEFAULT_TRACK, pattern=r"^\w+$")
    digest: str = ""
    card_sha256: str = ""  # Tells the card that we wrote from one that somebody has edited.
    parts: list[DatasetPart]

    def contents_digest(self) -> str:
        rows = [f"{part.path} {part.episodes} {part.rows_sha256}" for part in self.parts]
        track = [] if self.track == DEFAULT_TRACK else [self.track]
        return sha256("\n".join([str(self.format), self.name, self.origin, *track, *rows]).encode()).hexdigest()

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude={"track"} if self.format == TEXT_FORMAT else None) + "\n"

    @property
    def has_page_columns(self) -> bool:
        return self.format >= PAGES_FORMAT

    @property
    def private(self) -> bool:
        return self.origin in ("secret", "imported")

    @property
    def label(self) -> str:
        """How a board names this dataset."""
        return f"{self.name}@{self.digest[:8]}"

    def own_files(self, card: Path) -> set[str]:
        """The files that were written with this manifest, and so may be replaced."""
        untouched = card.is_file() and sha256(card.read_bytes()).hexdigest() == self.card_sha256
        return {MANIFEST, *(part.path for part in self.parts), *([CARD] if untouched else [])}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder} is not a ClerkBench dataset: there is no {path}.")
    text = path.read_bytes()
    try:
        version = _Versioned.model_validate_json(text).format
        if version > PAGES_FORMAT:
            raise InputError(
                f"{folder} has format {version}, and this ClerkBench reads up to {PAGES_FORMAT}. Upgrade it."
            )
        manifest = Manifest.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"{path} is damaged ({error.errors()[0]['msg']}). Fetch or build it again.") from None
    if manifest.digest != manifest.contents_digest():
        raise InputError(f"{path} was changed after it was written. Fetch or build the dataset again.")
    return manifest
