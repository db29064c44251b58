"""All that is wrong with a user's input, so that one message can list it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from clerkbench.core.errors import InputError

MAX_SPELT_OUT = 100  # Further problems are named by their row alone.


class Problems:
    def __init__(self, source: Path) -> None:
        self.source = source
        self.name_row: Callable[[int], str] = "row {}".format
        self._found: list[tuple[int, str]] = []

    def add(self, row: int, message: str, column: str | None = None) -> None:
        self._found.append((row, f"{self.name_row(row)}{f', column {column}' if column else ''}: {message}"))

    @contextmanager
    def noted(self, row: int) -> Iterator[None]:
        """An InputError in the block becomes a problem of this row."""
        try:
            yield
        except InputError as error:
            self.add(row, str(error))

    def rows(self) -> set[int]:
        return {row for row, _ in self._found}

    def raise_any(self) -> None:
        found = sorted(dict.fromkeys(self._found), key=lambda problem: problem[0])
        if len(found) == 1:
            raise InputError(f"{self.source}, {found[0][1]}")
        if found:
            lines = [f"{self.source} has {len(found):,} problems:", *(text for _, text in found[:MAX_SPELT_OUT])]
            if rest := dict.fromkeys(row for row, _ in found[MAX_SPELT_OUT:]):
                lines.append(f"The others are in {', '.join(map(self.name_row, rest))}.")
            raise InputError("\n  ".join(lines))
