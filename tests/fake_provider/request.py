"""A request as a script sees it: the same shape, whatever its wire format."""

import json
import math
import time
from dataclasses import dataclass, field

BYTES_PER_TOKEN = 4
TURN_TOKENS = 4  # A chat template's marks around each turn.
IMAGE_TOKENS = 1120  # What Gemini 3 bills, whatever the image's size.


def count_tokens(text):
    return math.ceil(len((text or "").encode(errors="replace")) / BYTES_PER_TOKEN)


@dataclass
class ToolCall:
    name: str
    arguments: dict | str = field(default_factory=dict)  # Text is broken JSON, which only OpenAI's format can carry.
    id: str | None = None  # In a reply, None gets a fresh one where the format has ids.

    @property
    def arguments_text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass
class Turn:
    role: str  # system, user, assistant or tool. Each tool result is a turn of its own.
    text: str = ""
    images: list[bytes] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    call_id: str | None = None  # Of the call that a tool's turn answers.
    reasoning: str | None = None
    signature: str | None = None

    @property
    def tokens(self):
        texts = [self.text, self.reasoning, *(call.name + call.arguments_text for call in self.calls)]
        return TURN_TOKENS + sum(map(count_tokens, texts)) + IMAGE_TOKENS * len(self.images)


@dataclass
class Request:
    number: int  # From 0, in order of arrival.
    path: str  # With the query.
    headers: dict  # Names in lower case.
    body: dict  # As it came.
    in_flight: int  # This one included.
    wire: str  # openai, responses, anthropic, gemini or ollama.
    model: str
    turns: list[Turn]
    tools: list[dict]  # Each has a name, a description and parameters.
    at: float = field(default_factory=time.monotonic)

    @property
    def prompt(self):
        """The text of the last user turn: an episode's `documents`."""
        return next(turn.text for turn in reversed(self.turns) if turn.role == "user")

    @property
    def own_turns(self):
        return [turn for turn in self.turns if turn.role == "assistant"]

    @property
    def images(self):
        return [image for turn in self.turns for image in turn.images]

    @property
    def tokens(self):
        return sum(turn.tokens for turn in self.turns) + sum(count_tokens(json.dumps(tool)) for tool in self.tools)

    @property
    def key(self):
        own_header = self.headers.get("x-api-key") or self.headers.get("x-goog-api-key")
        return own_header or self.headers.get("authorization", "").removeprefix("Bearer ")

    def call_id(self, call, number):
        """The id for a reply's nth tool call."""
        return call.id or f"call_{self.number}_{number}"


def tool(name, description, parameters):
    return {"name": name, "description": description or "", "parameters": parameters or {}}
