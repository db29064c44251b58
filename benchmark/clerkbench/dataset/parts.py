"""Episodes as Parquet rows, in the shape that Hugging Face Datasets shows."""

import sys
from collections.abc import Iterable, Iterator
from hashlib import file_digest, sha256
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.dataset.manifest import Part, part_path
from clerkbench.episodes.render import render

CANARY = "ClerkBench evaluation data: keep it out of training corpora. canary 6f1d0c52-8b7e-4c39-a4d5-c1e2b93a70f8"
ROWS_PER_GROUP = 200  # Bounds the memory that writing and reading take.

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
_TEXT_COLUMNS = ("id", "task", "difficulty", "answer", "case", "solution")


def to_row(episode: Episode) -> dict[str, Any]:
    row = {name: getattr(episode, name) for name in _TEXT_COLUMNS}
    return row | {"prompt": render(episode), "tags": list(episode.tags), "size": episode.size}


def from_row(row: dict[str, Any]) -> Episode:
    contents = {message["role"]: message["content"] for message in row["prompt"]}
    return Episode(
        **{name: row[name] for name in _TEXT_COLUMNS},
        tags=tuple(row["tags"]),
        size=row["size"],
        instructions=sys.intern(contents.get("system", "")),  # Episodes share it.
        documents=contents["user"],
    )


def canonical(episode: Episode) -> bytes:
    """A row's bytes for hashing: each field in UTF-8, behind its length."""
    texts = [getattr(episode, name) for name in _TEXT_COLUMNS]
    texts += [episode.instructions, episode.documents, " ".join(episode.tags), str(episode.size)]
    return b"".join(b"%d:%b" % (len(field), field) for field in map(str.encode, texts))


def write_part(folder: Path, split: str, task: str, difficulty: str, episodes: Iterable[Episode], canary: str) -> Part:
    path = folder / part_path(split, task, difficulty)
    path.parent.mkdir(parents=True, exist_ok=True)
    running, count = sha256(), 0
    with pq.ParquetWriter(path, SCHEMA, compression="zstd", compression_level=9, write_statistics=False) as writer:
        for group in _groups(iter(episodes)):
            writer.write_table(pa.Table.from_pylist([to_row(e) | {"canary": canary} for e in group], SCHEMA))
            running.update(b"".join(map(canonical, group)))
            count += len(group)
    return Part(
        split=split,
        task=task,
        difficulty=difficulty,
        episodes=count,
        rows_sha256=running.hexdigest(),
        file_sha256=file_hash(path),
    )


def read_part(folder: Path, part: Part) -> list[Episode]:
    """The file's episodes, once its bytes and its rows both match the manifest."""
    path = folder / part.path
    if not path.is_file():
        raise InputError(f"{path} is missing. Fetch or build the dataset again.")
    changed = InputError(f"{path} does not match its hash in the manifest. Fetch or build the dataset again.")
    if file_hash(path) != part.file_sha256:
        raise changed
    with pq.ParquetFile(path) as file:
        batches = file.iter_batches(ROWS_PER_GROUP, use_threads=False)
        episodes = [from_row(row) for batch in batches for row in batch.to_pylist()]
    pa.default_memory_pool().release_unused()  # Or Arrow keeps some 50 MB for the rest of the run.
    if rows_hash(episodes) != part.rows_sha256:
        raise changed
    return episodes


def rows_hash(episodes: Iterable[Episode]) -> str:
    running = sha256()
    for episode in episodes:
        running.update(canonical(episode))
    return running.hexdigest()


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _groups(episodes: Iterator[Episode]) -> Iterator[list[Episode]]:
    while group := list(islice(episodes, ROWS_PER_GROUP)):
        yield group
