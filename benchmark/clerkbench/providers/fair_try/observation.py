"""What the watcher keeps of each reply, and what its rules make of them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from clerkbench.journal.records import Ending

# Where a reply has its answer, or its tool calls: where they are read, somewhere else, or nowhere.
Placement = Literal["right", "wrong"] | None


class Observation(NamedTuple):
    key: str
    episode_id: str
    repeat: int
    turn: int
    follows: datetime | None
    ending: Ending
    finish_reason: str | None
    error: str | None
    input_tokens: int | None
    output_tokens: int | None
    largest_cap: int | None
    served_model: str | None
    prompt_length: int | None  # In characters. None unless the prompt is known, and is all text.
    answer: Placement
    tool_calls: Placement
    calls_a_tool: bool
    fits_schema: bool | None  # None where no schema was sent, or the reply cannot tell.

    @property
    def position(self) -> tuple[str, int, int]:
        return self.episode_id, self.repeat, self.turn


class Fault(NamedTuple):
    """A failure of the server or the settings."""

    message: str  # The cause and the remedy. It quotes nothing from the server, since it may be published.
    spoilt: Sequence[Observation]
    passing: bool = False  # Another try may well succeed, so the model is not stopped.

    @property
    def with_servers_words(self) -> str:
        said = next((spoilt.error for spoilt in self.spoilt if spoilt.error), None)
        return f"{self.message} ({said})" if said else self.message
