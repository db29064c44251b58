"""The journal's lines. A file holds a Run, its Replies, a Finished for each whole entry, and last a Reported."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, cast

from pydantic import BaseModel

from clerkbench.core.messages import Message
from clerkbench.core.terminal import count
from clerkbench.dataset.selection import Selection

FORMAT = 2  # Adds conversations, which a reader of format 1 would take for replies of one turn.

# How a call ended. Grading turns "complete" into graded, unparseable or grader_error.
Ending = Literal["complete", "truncated", "refused", "context_exceeded", "provider_error"]


class Entry(BaseModel):
    """One row of a board. It never holds a key."""

    id: str  # Hashes the model, its label or else its endpoint, the parameters and how it is prompted.
    model: str  # As given: "openai/gpt-4o-mini".
    name: str  # The display name, with "@label" if there is one.
    kind: Literal["model", "baseline"] = "model"
    endpoint: str | None = None
    label: str | None = None
    params: dict[str, Any] = {}
    prompts: str | None = None  # The digest of the user's own templates.
    prompts_folder: str | None = None
    shots: int = 0
    json_schema: bool = False
    repeats: int = 1
    request_version: int = 1  # 2 where 0.1.0 would have sent other requests for the same settings.
    measurement: str = ""  # Tells apart the fresh measurements of an unlabelled custom endpoint.
    measured: datetime | None = None  # When it began, if a newer measurement has taken its name.

    @property
    def may_change(self) -> bool:
        """Other weights may stand behind the same name tomorrow."""
        return self.endpoint is not None and self.label is None

    @property
    def aids(self) -> list[str]:
        """What the model gets beyond the prompt, in words."""
        return [*([count(self.shots, "shot")] if self.shots else []), *(["JSON schema"] if self.json_schema else [])]

    @property
    def prompting(self) -> str:
        """Whose templates it has, and its aids."""
        return ", ".join([self.prompts[:8] if self.prompts else "dataset", *self.aids])


Metric = Literal["score", "pass_rate"]
Verdict = Literal["decided", "within_margin", "undecided"]


class Dropped(BaseModel):
    episodes: int
    score: float  # On those episodes, by the decision's metric.
    leader_score: float


class Decision(BaseModel):
    """What --until-decided found. Entries go by their ids."""

    verdict: Verdict
    rank_by: Metric
    margin: float
    looks: int  # The stages that the rule allowed for.
    episodes: int  # In the last stage that was run.
    leader: str
    kept: list[str]
    dropped: dict[str, Dropped]
    cheapest: str | None
    calls: int
    calls_saved: int

    def episodes_of(self, entry_id: str) -> int:
        return self.dropped[entry_id].episodes if entry_id in self.dropped else self.episodes

    def renamed(self, names: Mapping[str, str]) -> "Decision":
        entries = {
            "leader": names[self.leader],
            "kept": [names[entry] for entry in self.kept],
            "dropped": {names[entry]: dropped for entry, dropped in self.dropped.items()},
            "cheapest": self.cheapest and names[self.cheapest],
        }
        return self.model_copy(update=entries)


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
    rank_by: Metric | None = None  # Kept by a published journal, so that it gives the same board again.
    fields: list[str] = []  # Likewise: the only fields that its board graded.
    unsure_twins: list[str] = []  # Likewise: the entries whose text twins came from another run of an endpoint.
    decision: Decision | None = None  # In the last file of --until-decided, which holds no reply.
    entries: list[Entry]


class Reply(BaseModel):
    """What one call gave: a whole try, or one turn of a conversation."""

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
    served_model: str | None = None  # The model's name alone, as the server gave it.
    largest_cap: int | None = None  # Of a truncated reply: the most tokens that the model can write, if known.
    usage: dict[str, Any] | None = None  # As the provider reported it, so that a run can be repriced.
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cost_usd: float | None = None
    latency_s: float | None = None
    redo: bool = False  # Replaces earlier replies with this key.
    spoilt: str | None = None  # Why this provider_error withdraws the reply before it, which had no fair try.
    copied_at: datetime | None = None  # When it was copied from the same request elsewhere. It was not bought again.
    batch_row: str | None = None  # Its custom id, if it came in a batch.
    turn: int = 0
    follows: datetime | None = None  # The `at` of the turn before, so that the turns of two tries never mix.
    message: dict[str, Any] | None = None  # The assistant's message whole, where the request had tools.
    continues: bool = False  # The episode has not ended with this turn.


class Try(Reply):
    """One try at an episode, as boards see it: its last turn, with the tokens, cost and latency of all. Not stored."""

    turns: Sequence[Reply]

    @classmethod
    def of(cls, turns: Sequence[Reply]) -> "Try":
        fields: dict[str, Any] = vars(turns[-1]) | {"turns": turns, "redo": turns[0].redo}
        if len(turns) > 1:
            # A request that was turned away reports no usage and costs nothing. Any other gap hides part of a total.
            counted = [turn for turn in turns if turn.ending == "complete" or turn.input_tokens is not None]
            for name in ("input_tokens", "output_tokens", "reasoning_tokens", "cost_usd", "latency_s"):
                figures = [getattr(turn, name) for turn in counted]
                fields[name] = None if None in figures else sum(figures)
        return cls.model_construct(**fields)

    @property
    def conversation(self) -> list[Message]:
        """The model's messages. Tool results are not stored: replaying these gives them again."""
        return [cast(Message, turn.message or {"role": "assistant", "content": turn.text}) for turn in self.turns]

    @property
    def to_grade(self) -> str | list[Message]:
        return self.conversation if self.turns[0].message else self.text


class Finished(BaseModel):
    """An entry has every reply that the run asked of it."""

    type: Literal["finished"] = "finished"
    entry: str
    report_follows: bool = False  # False in files of 0.1.0, where this line itself came after the scores.


class Reported(BaseModel):
    """The run has given its scores. Before that, running it again must not start a fresh measurement."""

    type: Literal["reported"] = "reported"


class Batch(BaseModel):
    """Stored before the provider is asked to make a batch, so that one whose id is lost can be looked for."""

    type: Literal["batch"] = "batch"
    name: str  # Ours, and random.
    entry: str
    at: datetime
    keys: list[str]  # Of its rows' requests, in order.
    file: str | None = None  # The provider's id for the uploaded rows, where they are uploaded.

    def custom_id(self, row: int) -> str:
        return f"{self.name}-{row}"

    def rows(self) -> dict[str, str]:
        """Each row's key, by its custom id."""
        return {self.custom_id(row): key for row, key in enumerate(self.keys)}


class BatchCreated(BaseModel):
    """Each run that collects a batch says this again."""

    type: Literal["batch_created"] = "batch_created"
    name: str
    id: str  # The provider's.


class BatchClosed(BaseModel):
    """No row of it is awaited: all came back, or it was never made, or the user gave it up."""

    type: Literal["batch_closed"] = "batch_closed"
    name: str
    at: datetime


BatchRecord = Batch | BatchCreated | BatchClosed
JournalRecord = Run | Reply | Finished | Reported | BatchRecord
