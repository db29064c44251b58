"""What a step may send: a whole answer, one field of it, a tool call, or a request for the tools."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from clerkbench.core.errors import InputError
from clerkbench.core.jsontext import to_json

_ENVELOPE = ("episode_id", "action_type", "metadata", "timeout_s", "request_id")  # Never part of an answer.


class WholeAnswer(NamedTuple):
    reply: str


class OneField(NamedTuple):
    name: str
    value: str | float | None


class CallTool(NamedTuple):
    name: str
    arguments: str  # JSON text, perhaps broken: that is the player's mistake, and gets an error as its result.


class ListTools(NamedTuple):
    """OpenEnv's ListToolsAction."""


class Action(NamedTuple):
    move: WholeAnswer | OneField | CallTool | ListTools
    action_type: object
    episode_id: object


def read_action(sent: Mapping[str, Any]) -> Action:
    """`sent` is the action itself, or has it under "action"."""
    if not isinstance(sent, Mapping):
        raise InputError('An action is an object. To send text, use {"reply": text}.')
    flat = _unwrapped(sent)
    body = {key: value for key, value in flat.items() if key not in _ENVELOPE}
    return Action(_move(body), flat.get("action_type"), flat.get("episode_id"))


def _unwrapped(sent: Mapping[str, Any]) -> Mapping[str, Any]:
    if "action" not in sent:
        return sent
    if not isinstance(sent["action"], dict):
        raise InputError('"action" must be a JSON object. To send text, use {"reply": text}.')
    _check_keys(sent, "action", *_ENVELOPE)
    return sent["action"] | {key: sent[key] for key in _ENVELOPE if sent.get(key) is not None}


def _move(body: dict[str, Any]) -> WholeAnswer | OneField | CallTool | ListTools:
    if "reply" in body:
        _check_keys(body, "reply")
        if not isinstance(body["reply"], str):
            raise InputError('"reply" must be text. An answer object is sent as the action itself.')
        return WholeAnswer(body["reply"])
    if "field_name" in body:
        _check_keys(body, "field_name", "value")
        if not isinstance(body["field_name"], str) or isinstance(body.get("value", []), list | dict):
            raise InputError('A single field needs "field_name" as text and "value" as text, a number or null.')
        return OneField(body["field_name"], body["value"])
    if body == {"type": "list_tools"}:
        return ListTools()
    # A misspelt call must not pass for the last message, which would end the episode.
    if "tool_name" in body or "arguments" in body or body.get("type") == "call_tool":
        return _tool_call(body)
    # As text, an object takes the very path of a model's reply, so the two cannot score differently.
    return WholeAnswer(to_json(body))


def _tool_call(body: dict[str, Any]) -> CallTool:
    if not isinstance(body.get("tool_name"), str) or body.get("type", "call_tool") != "call_tool":
        raise InputError('A tool call is {"tool_name": text, "arguments": {...}}.')
    _check_keys(body, "tool_name", "arguments", "type")
    arguments = {} if body.get("arguments") is None else body["arguments"]
    return CallTool(body["tool_name"], arguments if isinstance(arguments, str) else to_json(arguments))


def _check_keys(sent: Mapping[str, Any], main: str, *others: str) -> None:
    for key in sent:
        if key != main and key not in others:
            raise InputError(f'{key[:80]!r} cannot stand beside "{main}".')
