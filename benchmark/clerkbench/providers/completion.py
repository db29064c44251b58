"""Reading a chat completion in OpenAI's shape. Every transport shares this."""

import json
from dataclasses import dataclass, field
from typing import Any, cast

from clerkbench.core.messages import Message
from clerkbench.journal.records import Ending
from clerkbench.providers.errors import CallError, failure

_ENDINGS: dict[str, Ending] = {
    "length": "truncated",
    "max_tokens": "truncated",
    "model_length": "truncated",
    "model_context_window_exceeded": "context_exceeded",
    "content_filter": "refused",
    "refusal": "refused",
    # The provider broke off: whatever text came is not the model's whole answer.
    "error": "provider_error",
    "abort": "provider_error",
    "network_error": "provider_error",
    "malformed_response": "provider_error",
    "insufficient_system_resource": "provider_error",
}


@dataclass(frozen=True, slots=True)
class Completion:
    ending: Ending
    # The assistant's message whole, with its tool calls and signed reasoning: it is what goes back in the next turn.
    message: Message = field(default_factory=lambda: Message(role="assistant", content=None))
    text: str = ""  # What it said, or its refusal.
    reasoning: str | None = None
    finish_reason: str | None = None
    served_by: str | None = None
    usage: dict[str, Any] | None = None

    def tokens(self, *path: str) -> int | None:
        count: Any = self.usage
        for name in path:
            count = count.get(name) if isinstance(count, dict) else None
        return count if type(count) is int and 0 <= count < 1 << 32 else None

    @property
    def input_tokens(self) -> int | None:
        return self.tokens("prompt_tokens")

    @property
    def output_tokens(self) -> int | None:
        return self.tokens("completion_tokens")

    @property
    def reasoning_tokens(self) -> int | None:
        return self.tokens("completion_tokens_details", "reasoning_tokens")


def read_completion(body: Any) -> Completion:
    """Raises CallError unless the model had its say: an error is never turned into text."""
    try:
        _raise_reported(body)
        _raise_reported(choice := body["choices"][0])
        completion = _read(body, choice, choice["message"])
    except (AttributeError, LookupError, TypeError):
        raise CallError("transient", f"The response holds no reply: {body!r}", 200) from None
    if completion.ending == "provider_error":
        raise CallError("transient", f"The provider broke off the reply ({completion.finish_reason}).", 200)
    said = completion.text or completion.reasoning or completion.message.get("tool_calls")
    if completion.ending == "complete" and not (said or completion.output_tokens):
        raise CallError("transient", "The response is empty.", 200)
    return completion


def _raise_reported(part: Any) -> None:
    if error := part.get("error"):
        code = str(error.get("code")) if isinstance(error, dict) else ""
        raise failure(int(code) if len(code) == 3 and code.isdecimal() else 200, json.dumps(error, default=str))


def _read(body: Any, choice: Any, message: Any) -> Completion:
    mapped = choice.get("finish_reason")
    native = choice.get("native_finish_reason") or mapped
    ending = _ENDINGS.get(str(native).lower()) or _ENDINGS.get(str(mapped).lower(), "complete")
    refusal = _text(message.get("refusal"))
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    usage = body.get("usage")
    served_by = (body.get("provider"), body.get("model"), body.get("system_fingerprint"))
    return Completion(
        ending="refused" if refusal else ending,
        message=cast(Message, {"content": None, **_shallow(message, depth=16), "role": "assistant"}),
        text=_text(message.get("content")) or refusal,
        reasoning=reasoning if isinstance(reasoning, str) else None,
        finish_reason=native and str(native),
        served_by=" ".join(str(name) for name in served_by if name) or None,
        # litellm fills in zeros where a server reports nothing, and no prompt has no tokens.
        usage=_shallow(usage) if isinstance(usage, dict) and usage.get("prompt_tokens") else None,
    )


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
    return "".join(part["text"] for part in content if part["type"] == "text")
