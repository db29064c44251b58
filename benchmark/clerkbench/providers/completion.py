"""Reading a chat completion in OpenAI's shape. Every transport shares this."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from clerkbench.core.messages import Message
from clerkbench.grading.find_answer import holds_object
from clerkbench.journal.records import Ending
from clerkbench.providers.endings import BAD_TOOL_CALLS, NO_FINISH_REASON, ending_of
from clerkbench.providers.errors import CallError, failure
from clerkbench.providers.usage import Usage, read_usage


@dataclass(frozen=True)
class Completion:
    ending: Ending
    # The assistant's message whole, with its tool calls and signed reasoning: it is what goes back in the next turn.
    message: Message = field(default_factory=lambda: Message(role="assistant", content=None))
    text: str = ""  # What it said, or its refusal.
    reasoning: str | None = None
    finish_reason: str | None = None
    served_by: str | None = None
    served_model: str | None = None
    largest_cap: int | None = None  # The most tokens that the model can write, if known and if it was cut off.
    usage: dict[str, Any] | None = None

    @cached_property
    def used(self) -> Usage:
        return read_usage(self.usage)

    @property
    def input_tokens(self) -> int | None:
        return self.used.input

    @property
    def output_tokens(self) -> int | None:
        return self.used.output

    @property
    def reasoning_tokens(self) -> int | None:
        return self.used.reasoning


def read_completion(body: Any, has_tools: bool = False) -> Completion:
    """Raises CallError unless the model had its say: an error is never turned into text."""
    try:
        _raise_reported(body)
        _raise_reported(choice := body["choices"][0])
        completion = _read(body, choice, choice["message"], has_tools)
    except (AttributeError, LookupError, TypeError):
        raise CallError("transient", f"The response holds no reply: {body!r}", 200) from None
    if completion.ending == "provider_error":
        raise CallError("transient", f"The provider broke off the reply ({completion.finish_reason}).", 200)
    said = completion.text or completion.reasoning or completion.message.get("tool_calls")
    tried_a_call = (completion.finish_reason or "").lower() in BAD_TOOL_CALLS
    if completion.ending == "complete" and not (said or tried_a_call or completion.output_tokens):
        raise CallError("transient", "The response is empty.", 200)
    return completion


def _raise_reported(part: Any) -> None:
    if error := part.get("error"):
        code = str(error.get("code")) if isinstance(error, dict) else ""
        raise failure(int(code) if len(code) == 3 and code.isdecimal() else 200, json.dumps(error, default=str))


def _read(body: Any, choice: Any, message: Any, has_tools: bool) -> Completion:
    finish_reason, native_reason = choice.get("finish_reason"), choice.get("native_finish_reason")
    content = message.get("content")
    refusal = _text(message.get("refusal")) or _parts(content, "refusal")
    reasoning = message.get("reasoning_content") or message.get("reasoning") or _parts(content, "thinking") or None
    text = _text(content) if has_tools else _with_arguments(_text(content), message)
    usage = body.get("usage")
    whole: dict[str, Any] = {"content": None, **_shallow(message, depth=16), "role": "assistant"}
    if has_tools:
        unreadable = str(native_reason or finish_reason).lower() in BAD_TOOL_CALLS  # Gemini sends no trace of it.
        if calls := whole.pop("tool_calls", None) or ([{}] if unreadable else []):
            whole["tool_calls"] = [_tool_call(call) for call in calls]
    served_by = (body.get("provider"), body.get("model"), body.get("system_fingerprint"))
    return Completion(
        ending="refused" if refusal else ending_of(finish_reason, native_reason),
        message=cast(Message, whole),
        text=text or refusal,
        reasoning=reasoning if isinstance(reasoning, str) else None,
        finish_reason=str(native_reason or finish_reason or NO_FINISH_REASON),
        served_by=" ".join(str(name) for name in served_by if name) or None,
        served_model=str(body.get("model") or "") or None,
        # litellm fills in zeros where a server reports nothing.
        usage=_shallow(usage) if isinstance(usage, dict) and any(read_usage(usage)) else None,
    )


def _tool_call(given: dict[str, Any]) -> dict[str, Any]:
    """With text in each field, however flawed. Some servers leave out the id, or send the arguments parsed."""
    function = given.get("function") or {}
    arguments = function.get("arguments")
    if not isinstance(arguments, str):
        arguments = "" if arguments is None else json.dumps(arguments, ensure_ascii=False)
    function = function | {"name": str(function.get("name") or ""), "arguments": arguments}
    return given | {"id": str(given.get("id") or ""), "type": "function", "function": function}


def _shallow(value: Any, depth: int = 4) -> Any:
    """Cut below any real response's depth, so that nothing later recurses without end."""
    if isinstance(value, dict):
        return {name: _shallow(inner, depth - 1) for name, inner in value.items()} if depth else None
    if isinstance(value, list):
        return [_shallow(inner, depth - 1) for inner in value] if depth else None
    return value


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part["type"] in ("text", "output_text"))


def _parts(content: Any, kind: str) -> str:
    """The text of the parts of this kind, where the content is a list."""
    parts = content if isinstance(content, list) else ()
    return "".join(_text(part.get(kind)) for part in parts if part["type"] == kind)


def _with_arguments(text: str, message: Any) -> str:
    """Where no tool was offered, a tool call is the answer, which the server's parser has taken out of the text."""
    functions = [call["function"] for call in message.get("tool_calls") or ()] or [message.get("function_call")]
    arguments = [function["arguments"] for function in functions if function and function.get("arguments")]
    if not arguments or holds_object(text):
        return text
    texts = (given if isinstance(given, str) else json.dumps(given, ensure_ascii=False) for given in arguments)
    return "\n".join(filter(None, [text, *texts]))
