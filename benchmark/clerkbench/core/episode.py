"""What every layer agrees on: an episode, and the grade of a reply to it."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clerkbench.core.messages import Page

DIFFICULTIES = ("easy", "medium", "hard")

Answer = dict[str, Any]  # A JSON object; numbers with a fraction are Decimal.


@dataclass(frozen=True, slots=True, repr=False)
class Episode:
    id: str
    task: str
    difficulty: str
    tags: tuple[str, ...]
    size: int | None  # Where the task's dial stood, if it has one.
    instructions: str  # The system message, which episodes share.
    documents: str  # The user message: this case, as printed.
    answer: str  # JSON text that scores 1.
    case: str  # JSON text of the typed case.
    solution: str  # JSON text of all that grading needs.
    pages: tuple[Page, ...] = ()  # Images that come before `documents` in the user message.
    twin: str | None = None  # On the scan track: the id of the text episode with the same case.
    misread: str | None = None  # On pages with marks: JSON text of the answer of a reader who ignores them.

    @property
    def source(self) -> str | None:
        """The name of the file that an imported episode was read from."""
        source: str | None = json.loads(self.solution).get("source")
        return source

    def __repr__(self) -> str:
        return f"Episode({self.id!r})"


class Mistake(NamedTuple):
    where: str
    expected: Any
    got: Any
    kind: str


@dataclass(frozen=True, slots=True)
class Grade:
    score: float
    parts: dict[str, float]
    mistakes: tuple[Mistake, ...]
    parsed: bool = True  # The reply held an answer.
    bare: bool = False  # The reply was valid JSON and nothing else.
    out_of_turns: bool = False  # An agent went past its limit of calls, and what it had done was graded.
    figures: dict[str, float] = field(default_factory=dict)  # What an agent task counts, such as its calls.

    def __post_init__(self) -> None:
        if not 0 <= self.score <= 1:
            raise ValueError(f"A score lies between 0 and 1, not at {self.score}.")

    @property
    def passed(self) -> bool:
        return self.score == 1 and not self.mistakes
