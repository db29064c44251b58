"""Marking where Claude may cache a prompt. Other providers find shared prefixes by themselves."""

from typing import Any

_MARK = {"cache_control": {"type": "ephemeral"}}


def marked_for_cache(messages: list[dict[str, Any]], grows: bool) -> list[dict[str, Any]]:
    """At most three marks, of the four that Anthropic allows.

    One ends what episodes share. A conversation that `grows` has one at its end, and one where its last request ended,
    since Anthropic looks back only 20 blocks from a mark and one turn of calls may add more.
    """
    roles = [message["role"] for message in messages]
    places = {_last("user", roles) - 1}
    if grows:
        places |= {len(messages) - 1, _last("assistant", roles) - 1}
    return [_marked(message) if place in places else message for place, message in enumerate(messages)]


def _last(role: str, roles: list[str]) -> int:
    return max((place for place, found in enumerate(roles) if found == role), default=0)


def _marked(message: dict[str, Any]) -> dict[str, Any]:
    if message["role"] == "tool":
        return message | _MARK
    return message | {"content": [{"type": "text", "text": message["content"], **_MARK}]}
