"""One row of a file of replies, in the shapes that other tools export."""

import ast
import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from clerkbench.core.errors import InputError
from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import Message
from clerkbench.episodes.read_conversation import read_conversation
from clerkbench.grading.keys import fold_key
from clerkbench.importing.table_files import is_blank

REPLY_COLUMNS = ("reply", "messages", "conversation")

_FINISH_REASONS = ("finish_reason", "stop_reason", "done_reason")
_TOKENS = {
    "input_tokens": ("input_tokens", "prompt_tokens"),
    "output_tokens": ("output_tokens", "completion_tokens"),
    "reasoning_tokens": ("reasoning_tokens",),
}
_AMOUNTS = {"cost_usd": ("cost_usd", "cost"), "latency_s": ("latency_s",)}
_NAMES_A_ROLE = re.compile(r"""\s*[\[{].*?["']role["']\s*:""", re.DOTALL)


class GivenReply(NamedTuple):
    messages: list[Message]  # The model's. There are none if the call failed.
    only_text: bool  # The cell held no message.
    finish_reason: str | None
    figures: dict[str, Any]  # Tokens, cost and latency, by the journal's names, where the row gives them.


def read_row(cells: dict[str, Any]) -> GivenReply:
    cell = _unpacked(next((cells[name] for name in REPLY_COLUMNS if cells.get(name) is not None), None))
    facts = {name: value for name, value in cells.items() if not is_blank(value)}
    if isinstance(cell, dict) and _is_response(cell):
        choice = _only(cell["choices"]) if "choices" in cell else cell
        facts = _folded(cell) | _folded(choice) | facts
        cell = choice.get("message", choice if "role" in choice else choice.get("text"))
    usage = _folded(facts.get("usage"))
    facts = _folded(usage.get(fold_key("completion_tokens_details"))) | usage | facts

    figures: dict[str, Any] = {
        name: _tokens(given, name) for name, names in _TOKENS.items() if (given := _first(facts, names))
    }
    figures |= {name: _amount(given, name) for name, names in _AMOUNTS.items() if (given := _first(facts, names))}
    messages = _messages(cell)
    only_text = messages is None
    if messages is None:
        # A null is what a failed call leaves. It is no reply, and must not score 0.
        text = cell if isinstance(cell, str) else to_json(cell)
        messages = [] if cell is None else [{"role": "assistant", "content": text}]
    return GivenReply(messages, only_text, _first(facts, _FINISH_REASONS), figures)


def _unpacked(cell: Any) -> Any:
    """A table holds messages as the text of JSON or of Python, and some tools put every reply in a list."""
    if isinstance(cell, str) and _NAMES_A_ROLE.match(cell):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                if _holds_messages(parsed := parse(cell.strip())):
                    return parsed
    if isinstance(cell, list) and cell and all(isinstance(item, str | list | None) for item in cell):
        return _unpacked(_only(cell))
    return cell


def _holds_messages(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict) and (_is_message(first) or _is_response(first))


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and "role" in value and not {"content", "tool_calls", "parts"}.isdisjoint(value)


def _is_response(value: dict[str, Any]) -> bool:
    """A provider's whole response, or one choice of it."""
    choices = value.get("choices")
    has_choices = isinstance(choices, list) and bool(choices) and all(isinstance(one, dict) for one in choices)
    return has_choices or _is_message(value.get("message")) or _is_message(value)


def _only(replies: list[Any]) -> Any:
    if len(replies) > 1:
        raise InputError("it holds several replies. Give each a row, and number them in a column named repeat.")
    return replies[0]


def _messages(cell: Any) -> list[Message] | None:
    """The model's messages, or None if the cell is a text or an answer itself."""
    if isinstance(cell, dict) and (_is_message(cell) or cell.keys() == {"content"}):
        cell = [{"role": "assistant"} | cell]
    elif isinstance(cell, dict) and isinstance(cell.get("messages"), list):
        cell = cell["messages"]
    if not (isinstance(cell, list) and cell and all(isinstance(item, dict) for item in cell)):
        return None
    if not any(map(_is_message, cell)):
        if not any(part.get("type") == "text" and "text" in part for part in cell):
            return None
        cell = [{"role": "assistant", "content": cell}]
    if any("parts" in message for message in cell):
        raise InputError("its messages have \"parts\". Give them in OpenAI's format, or give the reply's text.")
    messages = read_conversation(json.loads(to_json(cell)))
    if messages[-1]["role"] not in ("assistant", "tool"):
        return []  # A prompt alone, perhaps with worked examples.
    return [message for message in messages if message["role"] == "assistant"]


def _folded(value: Any) -> dict[str, Any]:
    return {fold_key(str(name)): inner for name, inner in value.items()} if isinstance(value, dict) else {}


def _first(facts: dict[str, Any], names: tuple[str, ...]) -> str | None:
    return next((str(facts[key]).strip() for key in map(fold_key, names) if not is_blank(facts.get(key))), None)


def _tokens(given: str, name: str) -> int:
    if not (match := re.fullmatch(r"(\d{1,9}|\d{1,3}(?:[,.\s]\d{3}){1,2})(?:[.,]00?)?", given)):
        raise InputError(f"{name} must be a whole number, not {given[:40]!r}.")
    return int(re.sub(r"\D", "", match[1]))


def _amount(given: str, name: str) -> float:
    with suppress(ValueError):
        if 0 <= (amount := float(given.strip("$ ").replace(",", "."))) < 1e9:
            return amount
    raise InputError(f"{name} must be a number such as 0.012, not {given[:40]!r}.")
