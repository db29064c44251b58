"""Writing a board's files, each whole or not at all."""

import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from clerkbench.core.errors import InputError
from clerkbench.journal.keys import short_digest
from clerkbench.leaderboards.text import spreadsheet_cell

Content = bytes | Iterable[bytes]  # A long file comes in pieces.


def csv_bytes(frame: pd.DataFrame) -> bytes:
    safe = frame.copy()
    for column in list[str](frame.select_dtypes("str").columns):
        # Text columns repeat a few values many times, so each is looked at once.
        cells = {text: spreadsheet_cell(text) for text in frame[column].dropna().unique().tolist()}
        if any(text != cell for text, cell in cells.items()):
            safe[column] = frame[column].map(cells)
    return safe.to_csv(index=False, lineterminator="\n").encode()


def slug(text: str) -> str:
    """A file name that every system accepts, and that no other text shares."""
    readable = re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-")[:60]
    return f"{readable}-{short_digest(text)[:8]}".lstrip("-")


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {error.filename2 or error.filename or folder}: {error.strerror or error}. "
            "The stored replies are safe: mend that, then run `clerkbench leaderboard`."
        ) from None


def write_files(folder: Path, files: Mapping[str, Content]) -> None:
    """`files` maps a path under the folder to its content."""
    with writing_to(folder):
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_name(f".{secrets.token_hex(4)}.unfinished")
            try:
                with unfinished.open("wb") as file:
                    file.writelines([content] if isinstance(content, bytes) else content)
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)
