"""Ollama's /api/chat."""

from base64 import b64decode

from aiohttp import web

from fake_provider.openai import read_tools
from fake_provider.request import ToolCall, Turn


def read(path, body):
    return body["model"], [_turn(message) for message in body["messages"]], read_tools(body)


def _turn(message):
    calls = message.get("tool_calls") or ()
    return Turn(
        role=message["role"],
        text=message.get("content") or "",
        images=[b64decode(image) for image in message.get("images") or ()],
        calls=[ToolCall(call["function"]["name"], call["function"]["arguments"], call.get("id")) for call in calls],
        call_id=message.get("tool_call_id"),
        reasoning=message.get("thinking"),
    )


def reply(say, request, usage):
    message = {"role": "assistant", "content": say.text or say.refusal or ""}
    if say.reasoning:
        message["thinking"] = say.reasoning
    if say.calls:
        message["tool_calls"] = [
            {"id": request.call_id(call, number), "function": {"name": call.name, "arguments": call.arguments}}
            for number, call in enumerate(say.calls)
        ]
    body = {"model": request.model, "created_at": "2026-01-01T00:00:00Z", "message": message}
    body |= {"done": True, "done_reason": say.finish}
    if usage:
        body |= {"prompt_eval_count": usage.input, "eval_count": usage.output}
    return body


def error(failure):
    return {"error": failure.message}


async def show_model(http):
    """/api/show, where a client asks what a model can do. It is no call to the model, so no script sees it."""
    return web.json_response(
        {
            "template": "{{ .Tools }}{{ .Messages }}",
            "capabilities": ["completion", "tools", "vision", "thinking"],
            "model_info": {"general.architecture": "fake", "fake.context_length": 131072},
        }
    )
