"""Checking a conversation that comes from outside, and giving the model's messages their one shape."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from pydantic import BaseModel

from clerkbench.core.errors import InputError
from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import Message, ToolCall

_ROLES = ("system", "developer", "user", "assistant", "tool")
# Any other part could hold an answer or a call in another provider's format, which would silently score 0.
_PARTS_WITHOUT_ANSWER = ("refusal", "reasoning", "thinking", "redacted_thinking")


def read_conversation(given: Sequence[object]) -> list[Message]:
    """Messages may be dicts, or the objects that OpenAI's client and litellm return. None of them is changed."""
    messages = []
    for number, message in enumerate(given, 1):
        try:
            messages.append(_message(message.model_dump() if isinstance(message, BaseModel) else message, number))
        except InputError as error:
            raise InputError(f"Message {number} of the conversation is not in OpenAI's format: {error}") from None
    return messages


def _message(given: object, number: int) -> Message:
    if not isinstance(given, Mapping) or given.get("role") not in _ROLES:
        raise InputError(f'it must be an object whose "role" is one of {", ".join(_ROLES)}.')
    message = cast(Message, dict(given))
    if message["role"] != "assistant":
        return message

    content = given.get("content")
    if not (isinstance(content, str | None) or (isinstance(content, list) and all(map(_is_part, content)))):
        raise InputError('"content" must be text, null, or a list of parts like {"type": "text", "text": "..."}.')
    message["content"] = content

    calls = message.pop("tool_calls", None)
    if not isinstance(calls, list | None):
        raise InputError('"tool_calls" must be a list.')
    if calls:
        message["tool_calls"] = [_call(call, f"call_{number}_{place}") for place, call in enumerate(calls)]
    return message


def _is_part(part: object) -> bool:
    if not isinstance(part, Mapping):
        return False
    return (
        isinstance(part.get("text"), str) if part.get("type") == "text" else part.get("type") in _PARTS_WITHOUT_ANSWER
    )


def _call(given: Any, spare_id: str) -> ToolCall:
    """TRL gives a call no id, and its arguments already parsed."""
    function = given.get("function") if isinstance(given, Mapping) else None
    if not isinstance(function, Mapping) or not isinstance(function.get("name"), str):
        raise InputError('each tool call needs a "function" with a "name".')
    arguments = function.get("arguments")
    if not isinstance(arguments, str):
        arguments = "" if arguments is None else to_json(arguments)
    mended = {"id": given.get("id") or spare_id, "type": "function", "function": {**function, "arguments": arguments}}
    return cast(ToolCall, {**given, **mended})
