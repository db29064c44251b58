"""Chat messages and tools, in OpenAI's shape. A page stays a reference until the moment it is sent."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from clerkbench.core.schemas import Schema


@dataclass(frozen=True, slots=True)
class Page:
    """One page image. Its hash stands for it in requests' keys and in the journal."""

    sha256: str
    width: int
    height: int
    media_type: str
    read: Callable[[], bytes] = field(compare=False, repr=False)

    def data_uri(self) -> str:
        return f"data:{self.media_type};base64,{b64encode(self.read()).decode()}"


class TextPart(TypedDict):
    type: Literal["text"]
    text: str


class PagePart(TypedDict):
    type: Literal["page"]
    page: Page


class ImagePart(TypedDict):
    type: Literal["image_url"]
    image_url: dict[str, str]


Part = TextPart | PagePart | ImagePart


class FunctionCall(TypedDict):
    name: str
    arguments: str  # JSON text as the model wrote it, so perhaps broken.


class ToolCall(TypedDict):
    id: str
    type: Literal["function"]
    function: FunctionCall


class Message(TypedDict):
    """An assistant's message may hold further keys, such as signed reasoning. They go back to the provider whole."""

    role: str
    content: str | list[Part] | None
    tool_calls: NotRequired[list[ToolCall]]
    tool_call_id: NotRequired[str]


class Tool(TypedDict):
    type: Literal["function"]
    function: dict[str, Any]  # Its name, its description, and the JSON Schema of its parameters.


def function_tool(
    name: str, description: str, required: dict[str, Schema], optional: dict[str, Schema] | None = None
) -> Tool:
    """Give it only types, descriptions and lists of strings, which every provider's dialect of JSON Schema has."""
    parameters = {"type": "object", "properties": required | (optional or {}), "required": list(required)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


class Request(NamedTuple):
    """What one call to a model sends."""

    messages: list[Message]
    tools: list[Tool]
    schema: Schema | None = None  # The server is to hold the reply to it.


def text_of(message: Message) -> str:
    content = message.get("content")
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part["type"] == "text")


def pages_in(messages: Iterable[Message]) -> list[Page]:
    contents = (message.get("content") for message in messages)
    return [part["page"] for parts in contents if isinstance(parts, list) for part in parts if part["type"] == "page"]


def with_images(message: Message) -> Message:
    """A copy to send: each page is read, and becomes a data URI."""
    content = message.get("content")
    if not isinstance(content, list):
        return message.copy()
    return {**message, "content": [_image(part["page"]) if part["type"] == "page" else part for part in content]}


def _image(page: Page) -> ImagePart:
    return {"type": "image_url", "image_url": {"url": page.data_uri()}}
