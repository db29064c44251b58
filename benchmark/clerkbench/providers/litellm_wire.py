"""Undoing litellm's edits to a response, from the response as it came over the wire.

It cuts a leading think block out of the text, turns a missing or unknown ending into "stop", makes up token counts for
Ollama, and loses a refusal on OpenAI's Responses API.
"""

import json
from contextlib import suppress
from typing import Any

from clerkbench.providers.endings import BAD_TOOL_CALLS


def parse_wire(wire: object) -> dict[str, Any]:
    """Empty where litellm showed no JSON object."""
    with suppress(ValueError, RecursionError):
        sent = json.loads(wire, parse_constant=lambda _: None) if isinstance(wire, str) else wire
        if isinstance(sent, dict):
            return sent
    return {}


def as_sent(body: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
    """litellm's chat completion, with the provider's own ending, model and, where it is OpenAI's shape, message."""
    with suppress(LookupError, TypeError, AttributeError):
        choice = body["choices"][0]
        native = choice.get("provider_specific_fields", {}).get("native_finish_reason")
        choice["finish_reason"] = native or choice.get("finish_reason")
        body["model"] = sent.get("model") or sent.get("modelVersion") or body.get("model")
        if "choices" in sent:
            body |= {"choices": sent["choices"], "error": sent.get("error")}
            _restore_usage(body, sent.get("usage"))
        elif "stop_reason" in sent or "stopReason" in sent:  # Anthropic; Bedrock.
            choice["finish_reason"] = sent.get("stop_reason") or sent.get("stopReason")
        elif sent.get("candidates"):  # Gemini.
            choice["finish_reason"] = sent["candidates"][0].get("finishReason")
        elif "done" in sent:
            _restore_ollama(body, sent)
        elif sent.get("object") == "response":
            _restore_responses(choice, sent)
    return body


def _restore_usage(body: dict[str, Any], reported: object) -> None:
    """litellm puts zeros for missing counts. Its `cost` is the server's own, read from wherever that one has it."""
    if isinstance(reported, dict):
        cost = body.get("usage", {}).get("cost")
        body["usage"] = ({"cost": cost} if cost else {}) | reported


def _restore_ollama(body: dict[str, Any], sent: dict[str, Any]) -> None:
    choice = body["choices"][0]
    choice["finish_reason"] = sent.get("done_reason") if sent["done"] else "not_done"
    if "prompt_eval_count" not in sent:
        body["usage"] = None
    choice["message"] |= {
        "content": sent["message"].get("content"),
        "reasoning_content": sent["message"].get("thinking"),
    }


def _restore_responses(choice: dict[str, Any], sent: dict[str, Any]) -> None:
    if sent["status"] != "completed":
        choice["finish_reason"] = (sent.get("incomplete_details") or {}).get("reason") or sent["status"]
    if refusal := "".join(part["refusal"] for part in _message_parts(sent) if part["type"] == "refusal"):
        choice["message"]["refusal"] = refusal


def despite_error(sent: dict[str, Any]) -> dict[str, Any] | None:
    """A chat completion for a response that came with HTTP 200 and that litellm raised an error for, if it is one."""
    if "choices" in sent or sent.get("error"):
        return sent
    with suppress(LookupError, TypeError, AttributeError):
        if sent.get("object") == "response" and not _has_text_or_calls(sent):
            counts = sent.get("usage") or {}
            return as_sent(_without_text(counts.get("input_tokens"), counts.get("output_tokens")), sent)
        if sent["candidates"][0]["finishReason"].lower() in BAD_TOOL_CALLS:
            counts = sent.get("usageMetadata", {})
            written = counts.get("candidatesTokenCount", 0) + counts.get("thoughtsTokenCount", 0)
            return as_sent(_without_text(counts.get("promptTokenCount"), written), sent)
    return None


def _has_text_or_calls(sent: dict[str, Any]) -> bool:
    calls = any(item["type"] == "function_call" for item in sent["output"])
    return calls or any(part["type"] == "output_text" for part in _message_parts(sent))


def _message_parts(sent: dict[str, Any]) -> list[dict[str, Any]]:
    return [part for item in sent["output"] if item["type"] == "message" for part in item["content"]]


def _without_text(input_tokens: int | None, output_tokens: int | None) -> dict[str, Any]:
    usage = {"prompt_tokens": input_tokens, "completion_tokens": output_tokens}
    return {"choices": [{"finish_reason": "stop", "message": {"content": None}}], "usage": usage}
