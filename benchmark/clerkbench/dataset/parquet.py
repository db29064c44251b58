"""Episodes as Parquet rows, in the shape that Hugging Face Datasets shows."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.dataset.manifest import DatasetPart, damaged, part_path
from clerkbench.dataset.pages import IMAGE_FEATURE, IMAGES, PAGE_COLUMNS, PARSING_ERRORS, page_columns, stored_pages

CANARY = "ClerkBench evaluation data: keep it out of training corpora. canary 6f1d0c52-8b7e-4c39-a4d5-c1e2b93a70f8"
ROWS_PER_GROUP = 200  # Bounds the memory that writing and reading take.
IMAGE_BYTES_PER_GROUP = 1_000_000  # To get one page, its whole row group is read.

SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "task": pa.string(),
        "difficulty": pa.string(),
        "prompt": pa.list_(pa.struct({"role": pa.string(), "content": pa.string()})),
        "answer": pa.string(),
        "tags": pa.list_(pa.string()),
        "size": pa.int32(),
        "case": pa.string(),
        "solution": pa.string(),
        "canary": pa.string(),
    }
)
SCHEMA_WITH_PAGES = pa.schema([*SCHEMA, *PAGE_COLUMNS.items()], metadata=IMAGE_FEATURE)
_TEXT_COLUMNS = ("id", "task", "difficulty", "answer", "case", "solution")


def to_row(episode: Episode) -> dict[str, Any]:
    """Its text columns."""
    row = {name: getattr(episode, name) for name in _TEXT_COLUMNS}
    system = [{"role": "system", "content": episode.instructions}] if episode.instructions else []
    prompt = [*system, {"role": "user", "content": episode.documents}]
    return row | {"prompt": prompt, "tags": list(episode.tags), "size": episode.size}


def from_row(row: dict[str, Any]) -> Episode:
    contents = {message["role"]: message["content"] for message in row["prompt"]}
    return Episode(
        **{name: row[name] for name in _TEXT_COLUMNS},
        tags=tuple(row["tags"]),
        size=row["size"],
        instructions=sys.intern(contents.get("system", "")),  # Episodes share it.
        documents=contents["user"],
    )


def needs_page_columns(episode: Episode) -> bool:
    return bool(episode.pages or episode.twin)


def canonical(episode: Episode) -> bytes:
    """A row's bytes for hashing: each field in UTF-8, behind its length."""
    texts = [getattr(episode, name) for name in _TEXT_COLUMNS]
    texts += [episode.instructions, episode.documents, " ".join(episode.tags), str(episode.size)]
    if needs_page_columns(episode):
        pages = (f"{page.sha256} {page.width} {page.height} {page.media_type}" for page in episode.pages)
        texts += ["\n".join(pages), episode.twin or ""]
    if episode.misread:
        texts.append(episode.misread)
    return b"".join(b"%d:%b" % (len(field), field) for field in map(str.encode, texts))


def write_part(
    folder: Path, split: str, task: str, difficulty: str, episodes: Iterable[Episode], canary: str, with_pages: bool
) -> DatasetPart:
    path = folder / part_path(split, task, difficulty)
    path.parent.mkdir(parents=True, exist_ok=True)
    running, count = sha256(), 0

    def rows() -> Iterator[dict[str, Any]]:
        for episode in episodes:
            running.update(canonical(episode))
            yield to_row(episode) | {"canary": canary} | (page_columns(episode) if with_pages else {})

    schema = SCHEMA_WITH_PAGES if with_pages else SCHEMA
    # Images are compressed already, and the Hub's viewer wants a page index for them.
    options = {"use_dictionary": False, "write_page_index": True} if with_pages else {"compression_level": 9}
    with pq.ParquetWriter(path, schema, compression="zstd", write_statistics=False, **options) as writer:
        for group in _row_groups(rows()):
            writer.write_table(pa.Table.from_pylist(group, schema))
            count += len(group)
    return DatasetPart(
        split=split,
        task=task,
        difficulty=difficulty,
        episodes=count,
        rows_sha256=running.hexdigest(),
        file_sha256=file_hash(path),
    )


def read_part(folder: Path, part: DatasetPart, with_pages: bool) -> list[Episode]:
    """The file's episodes, once they match the manifest. Each image is left unread, and checked when it is read."""
    path = folder / part.path
    if not path.is_file():
        raise InputError(f"{path} is missing. Fetch or build the dataset again.")
    if not with_pages:
        check_file(folder, part)
    try:
        episodes = list(_episodes_with_pages(path) if with_pages else text_episodes(path))
        matches = rows_hash(episodes) == part.rows_sha256
    except PARSING_ERRORS:
        matches = False
    pa.default_memory_pool().release_unused()  # Or Arrow keeps some 50 MB for the rest of the run.
    if not matches:
        raise damaged(path)
    return episodes


def check_file(folder: Path, part: DatasetPart) -> None:
    if file_hash(folder / part.path) != part.file_sha256:
        raise damaged(folder / part.path)


def text_episodes(path: Path) -> Iterator[Episode]:
    """Unchecked, and a row group at a time."""
    with pq.ParquetFile(path) as file:
        for batch in file.iter_batches(ROWS_PER_GROUP, use_threads=False):
            yield from map(from_row, batch.to_pylist())


def _episodes_with_pages(path: Path) -> Iterator[Episode]:
    columns = [name for name in SCHEMA_WITH_PAGES.names if name != IMAGES]
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            for number, row in enumerate(file.read_row_group(group, columns, use_threads=False).to_pylist()):
                pages = stored_pages(row["pages"], path, group, number)
                yield replace(from_row(row), pages=pages, twin=row["twin"], misread=row.get("misread"))


def rows_hash(episodes: Iterable[Episode]) -> str:
    running = sha256()
    for episode in episodes:
        running.update(canonical(episode))
    return running.hexdigest()


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _row_groups(rows: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    group, image_bytes = [], 0
    for row in rows:
        group.append(row)
        image_bytes += sum(len(image["bytes"]) for image in row.get(IMAGES, ()))
        if len(group) == ROWS_PER_GROUP or image_bytes >= IMAGE_BYTES_PER_GROUP:
            yield group
            group, image_bytes = [], 0
    if group:
        yield group
