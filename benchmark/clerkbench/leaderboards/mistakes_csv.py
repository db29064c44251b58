"""mistakes.csv, which is too long to hold whole."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from io import StringIO

from clerkbench.core.episode import Episode
from clerkbench.leaderboards.graded_reply import GradedReply
from clerkbench.leaderboards.packed import unpack
from clerkbench.leaderboards.text import spreadsheet_cell

MISTAKE_COLUMNS = ("model", "episode_id", "source", "repeat", "where", "kind", "expected", "got")


def mistake_lines(episode: Episode, repeat: int, graded: GradedReply, source: str | None) -> str:
    """One reply's rows, without the model's name, which depends on the board."""
    mistakes = graded.mistakes() or [("reply", graded.outcome, "", "")]
    return _lines((episode.id, source or "", str(repeat), *mistake) for mistake in mistakes)


@dataclass(frozen=True)
class MistakesCsv:
    """The file's bytes, an entry at a time."""

    packed_lines: dict[str, str]  # By entry's name.

    def __iter__(self) -> Iterator[bytes]:
        yield _lines([MISTAKE_COLUMNS]).encode()
        for name, packed in self.packed_lines.items():
            model = _lines([[name]]).removesuffix("\n")
            yield "".join(f"{model},{line}\n" for line in unpack(packed).split("\n")[:-1]).encode()


def _lines(rows: Iterable[Sequence[str]]) -> str:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


@lru_cache(maxsize=4096)  # Most cells repeat.
def _cell(text: str) -> str:
    return spreadsheet_cell(text).replace("\n", "\\n")
