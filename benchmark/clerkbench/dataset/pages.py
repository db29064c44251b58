"""Page images in a Parquet file: a Hugging Face image column, of which one row group is read at a time."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.messages import Page
from clerkbench.dataset.manifest import damaged

IMAGES = "images"
_DESCRIPTION = {"sha256": pa.string(), "width": pa.int32(), "height": pa.int32(), "media_type": pa.string()}
PAGE_COLUMNS = {
    IMAGES: pa.list_(pa.struct({"bytes": pa.binary(), "path": pa.string()})),
    "pages": pa.list_(pa.struct(_DESCRIPTION)),
    "twin": pa.string(),
    "misread": pa.string(),
}
# Without it, Hugging Face Datasets gives each image as a dict.
IMAGE_FEATURE = {"huggingface": '{"info": {"features": {"images": {"feature": {"_type": "Image"}, "_type": "List"}}}}'}

# A file with pages is parsed without first hashing it whole, and damage can then show as any of these.
PARSING_ERRORS = (pa.ArrowException, OSError, ValueError, LookupError, TypeError, AttributeError)


def page_columns(episode: Episode) -> dict[str, Any]:
    """An episode's cells in the page columns, with its images read."""
    images = []
    for number, page in enumerate(episode.pages, 1):
        data = page.read()
        if sha256(data).hexdigest() != page.sha256:
            raise InputError(f"Page {number} of {episode.id} changed while the dataset was being written.")
        images.append({"bytes": data, "path": None})
    pages = [{name: getattr(page, name) for name in _DESCRIPTION} for page in episode.pages]
    return {IMAGES: images, "pages": pages, "twin": episode.twin, "misread": episode.misread}


def stored_pages(descriptions: list[dict[str, Any]], path: Path, group: int, row: int) -> tuple[Page, ...]:
    return tuple(
        Page(**description, read=_StoredImage(path, group, row, index, description["sha256"]))
        for index, description in enumerate(descriptions)
    )


@dataclass(frozen=True, slots=True)
class _StoredImage:
    """Where an image lies. It holds no open file, so it can be sent to another process."""

    path: Path
    group: int
    row: int  # Within the row group.
    index: int
    sha256: str

    def __call__(self) -> bytes:
        try:
            footer = _footer(self.path, self.path.stat().st_mtime_ns)
            # Arrow's own allocator would hold on to some 80 MB after buffers of this size.
            reader = pq.ParquetReader(pa.system_memory_pool())
            with pa.OSFile(str(self.path), memory_pool=pa.system_memory_pool()) as file:
                reader.open(file, metadata=footer)
                column = [path[0] for path in reader.column_paths].index(IMAGES)
                images = reader.read_row_group(self.group, [column], use_threads=False)[IMAGES]
            data: bytes = images[self.row][self.index]["bytes"].as_py()
            if sha256(data).hexdigest() == self.sha256:
                return data
        except PARSING_ERRORS:
            pass
        raise damaged(self.path)


@lru_cache(maxsize=32)
def _footer(path: Path, _modified: int) -> pq.FileMetaData:
    # A footer grows with its file: parsing it for every page would take quadratic time.
    return pq.read_metadata(path)
