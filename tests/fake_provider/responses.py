"""OpenAI's Responses API. A reasoning item's encrypted content stands for the signature."""

from fake_provider.openai import error, read_call
from fake_provider.request import Turn, tool

__all__ = ["error", "read", "reply"]


def read(path, body):
    turns = [Turn("system", body["instructions"])] if body.get("instructions") else []
    for item in body["input"]:
        kind, role = item.get("type", "message"), item.get("role", "assistant")
        if kind == "function_call_output":
            turns.append(Turn("tool", _text(item["output"]), call_id=item["call_id"]))
            continue
        if role != "assistant" or turns[-1].role != role:  # One turn of the model's is a run of items.
            turns.append(Turn(role))
        if kind == "reasoning":
            turns[-1].reasoning, turns[-1].signature = _text(item["summary"]) or None, item.get("encrypted_content")
        elif kind == "function_call":
            turns[-1].calls.append(read_call({"id": item["call_id"], "function": item}))
        else:
            turns[-1].text += _text(item["content"])
    return body["model"], turns, [tool(t["name"], t.get("description"), t["parameters"]) for t in body.get("tools", ())]


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def reply(say, request, usage):
    output = []
    if say.reasoning or say.signature:
        summary = [{"type": "summary_text", "text": say.reasoning}] if say.reasoning else []
        output.append({"type": "reasoning", "summary": summary, "encrypted_content": say.signature})
    if say.text or say.refusal:
        text = {"type": "output_text", "text": say.text, "annotations": []}
        part = {"type": "refusal", "refusal": say.refusal} if say.refusal else text
        output.append({"type": "message", "role": "assistant", "status": "completed", "content": [part]})
    for number, call in enumerate(say.calls):
        called = {"call_id": request.call_id(call, number), "name": call.name, "arguments": call.arguments_text}
        output.append({"type": "function_call", **called})
    body = {"id": "resp_1", "object": "response", "created_at": 1, "model": request.model, "status": "completed"}
    body["output"] = [item | {"id": f"item_{request.number}_{place}"} for place, item in enumerate(output)]
    if say.finish == "length":
        body |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    if usage:
        counts = {"input_tokens": usage.input, "output_tokens": usage.output}
        body["usage"] = counts | {"total_tokens": usage.input + usage.output}
    return body
