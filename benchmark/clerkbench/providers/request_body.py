"""What a request puts in the body of a call, in OpenAI's shape. The model's name and parameters are not its part."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from clerkbench.core.messages import Message, Request, ToolCall, with_images
from clerkbench.episodes.conversation import call_arguments

LONGEST_TOOL_NAME = 64


def request_body(request: Request) -> dict[str, Any]:
    body: dict[str, Any] = {"messages": list(_as_providers_accept(request.messages))}
    if request.tools:
        body["tools"] = request.tools
    if request.schema:
        named = {"name": "answer", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    return body


def _as_providers_accept(messages: Sequence[Message]) -> Iterator[Message]:
    """Copies of the messages, whole but for flaws in a tool call for which providers refuse the entire history."""
    used: set[str] = set()
    unanswered: deque[str] = deque()  # Results come in the order of their calls.
    for message in map(with_images, messages):
        if calls := message.get("tool_calls"):
            message["tool_calls"] = [_mended(call, _unused_id(call["id"], used)) for call in calls]
            unanswered.extend(call["id"] for call in message["tool_calls"])
        elif message["role"] == "tool":
            message["tool_call_id"] = unanswered.popleft()
        yield message


def _unused_id(call_id: str, used: set[str]) -> str:
    """The server's own id, unless it is missing or repeated. Mistral takes only nine letters and digits."""
    number = len(used)
    while not call_id or call_id in used:
        call_id, number = f"call{number:05d}", number + 1
    used.add(call_id)
    return call_id


def _mended(call: ToolCall, call_id: str) -> ToolCall:
    """The call's result has told the model what was wrong."""
    function = call["function"].copy()
    function["name"] = re.sub(r"[^A-Za-z0-9_-]", "_", function["name"])[:LONGEST_TOOL_NAME] or "malformed_call"
    if not function["arguments"].strip() or call_arguments(call) is None:
        function["arguments"] = "{}"
    return {**call, "id": call_id, "function": function}
