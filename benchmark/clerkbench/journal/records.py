"""The journal's lines. A file holds a Run, its Replies, a Finished for each whole entry, and last a Reported."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from clerkbench.dataset.selection import Selection

FORMAT = 1

# How a call ended. Grading turns "complete" into graded, unparseable or grader_error.
Ending = Literal["complete", "truncated", "refused", "context_exceeded", "provider_error"]


class Entry(BaseModel):
    """One row of a board. It never holds a key."""

    id: str  # Hashes the model, its label or else its endpoint, the parameters and the prompts.
    model: str  # As given: "openai/gpt-4o-mini".
    name: str  # The display name, with "@label" if there is one.
    kind: Literal["model", "baseline"] = "model"
    endpoint: str | None = None
    label: str | None = None
    params: dict[str, Any] = {}
    prompts: str | None = None  # The digest of the user's own templates.
    prompts_folder: str | None = None
    repeats: int = 1
    measurement: str = ""  # Tells apart the fresh measurements of an unlabelled custom endpoint.


class Run(BaseModel):
    type: Literal["run"] = "run"
    format: int = FORMAT
    version: str  # Of ClerkBench.
    litellm: str | None = None  # Its version, if it was used: its table gave the list prices.
    started: datetime
    dataset: str  # The manifest's digest.
    source: str | None  # For `open_dataset`.
    selection: Selection  # Whole, even where this process takes one shard of it.
    sets_selection: bool = True  # False for replies made elsewhere, which never narrow a board.
    shard: str | None = None  # "2/8"
    redo: list[str] = []  # The outcomes that were to be called again...
    redo_before: datetime | None = None  # ...among the replies made before this.
    entries: list[Entry]


class Reply(BaseModel):
    type: Literal["reply"] = "reply"
    key: str  # Hashes the whole request.
    entry: str  # The id of one of this file's entries.
    episode_id: str
    repeat: int = 0
    at: datetime
    ending: Ending
    text: str = ""  # Whole and untouched.
    reasoning: str | None = None  # Where the provider sent it apart from the text.
    error: str | None = None
    finish_reason: str | None = None  # The provider's own word.
    served_by: str | None = None
    usage: dict[str, Any] | None = None  # As the provider reported it, so that a run can be repriced.
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cost_usd: float | None = None
    latency_s: float | None = None
    redo: bool = False  # Replaces earlier replies with this key.


class Finished(BaseModel):
    """An entry has every reply that the run asked of it."""

    type: Literal["finished"] = "finished"
    entry: str
    report_follows: bool = False  # False in files of 0.1.0, where this line itself came after the scores.


class Reported(BaseModel):
    """The run has given its scores. Before that, running it again must not start a fresh measurement."""

    type: Literal["reported"] = "reported"


Record = Run | Reply | Finished | Reported
