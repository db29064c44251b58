"""OpenAI's chat completions. Signed reasoning is in `reasoning_details`, as OpenRouter has it."""

import json
from base64 import b64decode
from contextlib import suppress

from fake_provider.request import ToolCall, Turn, tool


def read(path, body):
    return body["model"], [_turn(message) for message in body["messages"]], read_tools(body)


def read_tools(body):
    functions = [definition["function"] for definition in body.get("tools") or ()]
    return [tool(f["name"], f.get("description"), f.get("parameters")) for f in functions]


def _turn(message):
    content = message.get("content") or ""
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return Turn(
        role=message["role"],
        text="".join(part["text"] for part in parts if part["type"] == "text"),
        images=[b64decode(part["image_url"]["url"].partition(",")[2]) for part in parts if "image_url" in part],
        calls=[read_call(call) for call in message.get("tool_calls") or ()],
        call_id=message.get("tool_call_id"),
        reasoning=message.get("reasoning_content"),
        signature=next((detail["signature"] for detail in message.get("reasoning_details") or ()), None),
    )


def read_call(call):
    arguments = call["function"]["arguments"]
    with suppress(ValueError):
        arguments = json.loads(arguments)
    return ToolCall(call["function"]["name"], arguments, call["id"])


def reply(say, request, usage):
    calls = [
        {
            "id": request.call_id(call, number),
            "type": "function",
            "function": {"name": call.name, "arguments": call.arguments_text},
        }
        for number, call in enumerate(say.calls)
    ]
    signed = say.signature and [{"type": "reasoning.text", "text": say.reasoning, "signature": say.signature}]
    optional = {
        "reasoning_content": say.reasoning,
        "reasoning_details": signed,
        "refusal": say.refusal,
        "tool_calls": calls,
    }
    message = {"role": "assistant", "content": say.text} | {name: value for name, value in optional.items() if value}
    finish = "tool_calls" if calls and say.finish == "stop" else say.finish
    body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": request.model}
    body["choices"] = [{"index": 0, "message": message, "finish_reason": finish}]
    if usage:
        body["usage"] = {
            "prompt_tokens": usage.input,
            "completion_tokens": usage.output,
            "total_tokens": usage.input + usage.output,
            "prompt_tokens_details": {"cached_tokens": usage.cached},
            "completion_tokens_details": {"reasoning_tokens": usage.reasoning},
        }
    return body


def error(failure):
    return {"error": {"message": failure.message, "type": str(failure.code), "code": failure.code}}
