"""Anthropic's messages."""

from base64 import b64decode

from fake_provider.request import ToolCall, Turn, tool

_STOP_REASONS = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}


def read(path, body):
    turns = [_turn("system", _blocks(body["system"]))] if body.get("system") else []
    for message in body["messages"]:
        blocks = _blocks(message["content"])
        results = _of_type("tool_result", blocks)
        turns += [_turn("tool", _blocks(result.get("content", "")), result["tool_use_id"]) for result in results]
        if len(results) < len(blocks):
            turns.append(_turn(message["role"], blocks))
    tools = [tool(t["name"], t.get("description"), t["input_schema"]) for t in body.get("tools", ())]
    return body["model"], turns, tools


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _of_type(wanted, blocks):
    return [block for block in blocks if block["type"] == wanted]


def _turn(role, blocks, call_id=None):
    thinking = next(iter(_of_type("thinking", blocks)), {})
    return Turn(
        role=role,
        text="".join(block["text"] for block in _of_type("text", blocks)),
        images=[b64decode(block["source"]["data"]) for block in _of_type("image", blocks)],
        calls=[ToolCall(block["name"], block["input"], block["id"]) for block in _of_type("tool_use", blocks)],
        call_id=call_id,
        reasoning=thinking.get("thinking"),
        signature=thinking.get("signature"),
    )


def reply(say, request, usage):
    content = []
    if say.reasoning or say.signature:
        content.append({"type": "thinking", "thinking": say.reasoning or "", "signature": say.signature or "c2lnbmVk"})
    if say.text:
        content.append({"type": "text", "text": say.text})
    for number, call in enumerate(say.calls):
        content.append(
            {"type": "tool_use", "id": request.call_id(call, number), "name": call.name, "input": call.arguments}
        )
    read, written, cached, _ = usage or (0, 0, 0, 0)
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": request.model,
        "content": content,
        "stop_reason": _stop_reason(say),
        "usage": {"input_tokens": read - cached, "cache_read_input_tokens": cached, "output_tokens": written},
    }


def _stop_reason(say):
    if say.refusal:
        return "refusal"
    return "tool_use" if say.calls and say.finish == "stop" else _STOP_REASONS.get(say.finish, say.finish)


def error(failure):
    return {"type": "error", "error": {"type": str(failure.code), "message": failure.message}}
