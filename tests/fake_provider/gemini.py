"""Gemini's generateContent."""

import json
from base64 import b64decode

from pydantic.alias_generators import to_camel

from fake_provider.request import ToolCall, Turn, tool

_FINISH_REASONS = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}


def read(path, body):
    body = _camel(body)
    turns = [_turn("system", _parts(body["systemInstruction"]))] if "systemInstruction" in body else []
    for content in body["contents"]:
        parts = _parts(content)
        results = _values("functionResponse", parts)
        turns += [Turn("tool", _result_text(result["response"]), call_id=result.get("id")) for result in results]
        if len(results) < len(parts):
            turns.append(_turn("assistant" if content.get("role") == "model" else "user", parts))
    functions = [_camel(f) for group in body.get("tools", ()) for f in _camel(group)["functionDeclarations"]]
    tools = [
        tool(f["name"], f.get("description"), f.get("parametersJsonSchema") or f.get("parameters")) for f in functions
    ]
    return path.partition("/models/")[2].removesuffix(":generateContent"), turns, tools


def _camel(fields):
    """The service takes each field's name in either spelling."""
    return {to_camel(name): value for name, value in fields.items()}


def _parts(content):
    return [_camel(part) for part in content["parts"]]


def _values(name, parts):
    return [part[name] for part in parts if name in part]


def _result_text(response):
    """A result must be an object here, so litellm wraps any other text as its `content`."""
    wrapped = response.keys() == {"content"} and isinstance(response["content"], str)
    return response["content"] if wrapped else json.dumps(response, ensure_ascii=False)


def _turn(role, parts):
    return Turn(
        role=role,
        text="".join(_values("text", [part for part in parts if not part.get("thought")])),
        images=[b64decode(image["data"]) for image in _values("inlineData", parts)],
        calls=[ToolCall(call["name"], call.get("args", {}), call.get("id")) for call in _values("functionCall", parts)],
        reasoning="".join(_values("text", [part for part in parts if part.get("thought")])) or None,
        signature=next(iter(_values("thoughtSignature", parts)), None),
    )


def reply(say, request, usage):
    text = [{"text": say.text}] if say.text else []
    calls = [
        {"functionCall": {"name": call.name, "args": call.arguments} | ({"id": call.id} if call.id else {})}
        for call in say.calls
    ]
    if say.signature and (calls or text):
        (calls or text)[0]["thoughtSignature"] = say.signature
    thought = [{"text": say.reasoning, "thought": True}] if say.reasoning else []
    candidate = {"index": 0, "finishReason": "SAFETY" if say.refusal else _FINISH_REASONS.get(say.finish, say.finish)}
    if parts := thought + text + calls:
        candidate["content"] = {"role": "model", "parts": parts}
    body = {"candidates": [candidate], "modelVersion": request.model, "responseId": "response-1"}
    if usage:
        body["usageMetadata"] = {
            "promptTokenCount": usage.input,
            "cachedContentTokenCount": usage.cached,
            "candidatesTokenCount": usage.output - usage.reasoning,
            "thoughtsTokenCount": usage.reasoning,
            "totalTokenCount": usage.input + usage.output,
        }
    return body


def error(failure):
    return {"error": {"code": failure.status, "message": failure.message, "status": str(failure.code)}}
