"""Writing out exactly what a model would get."""

import re
from collections.abc import Iterable
from pathlib import Path

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError

_LISTING = ".preview"  # Names the files of the last preview, which alone may be replaced.


def write_preview(folder: Path, episodes: Iterable[Episode]) -> None:
    """For each document a text file with the two messages, and beside it the pages' bytes as they are sent."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _clear(folder)
        with (folder / _LISTING).open("w", encoding="utf-8") as listing:
            for number, episode in enumerate(episodes, 1):
                for name, data in _files(number, episode).items():
                    print(name, file=listing, flush=True)
                    (folder / name).write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write the preview to {folder}: {error.strerror}.") from None


def _clear(folder: Path) -> None:
    listing = folder / _LISTING
    ours = {_LISTING, *(listing.read_text(encoding="utf-8").splitlines() if listing.exists() else ())}
    files = [path for path in folder.iterdir() if path.name in ours or not path.name.startswith(".")]
    if foreign := [path for path in files if path.name not in ours]:
        raise InputError(f"{folder} holds other files, such as {foreign[0].name}. Choose an empty folder.")
    for path in files:
        path.unlink()


def _files(number: int, episode: Episode) -> dict[str, bytes]:
    stem = f"{number:04}-{re.sub(r'[^0-9A-Za-z]+', '-', Path(episode.source or 'text').stem)[:60]}"
    pages = {f"{stem}-page-{at}.jpg": page.read() for at, page in enumerate(episode.pages, 1)}
    user = "\n".join([*(f"[{name}]" for name in pages), episode.documents])
    return {f"{stem}.txt": f"--- system\n{episode.instructions}\n\n--- user\n{user}\n".encode(), **pages}
