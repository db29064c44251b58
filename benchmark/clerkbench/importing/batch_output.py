"""The output file of a batch, as OpenAI, vLLM and Anthropic write it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from clerkbench.core.errors import InputError
from clerkbench.importing.reply_rows import GivenReply
from clerkbench.importing.table_files import read_text_file
from clerkbench.journal.reading import Slot
from clerkbench.providers.batches.custom_ids import slot_of
from clerkbench.providers.batches.results import RowResult, is_result, row_result
from clerkbench.providers.completion import Completion, read_completion
from clerkbench.providers.endings import ending_of
from clerkbench.providers.errors import CallError, failure

_FIGURES = ("input_tokens", "output_tokens", "reasoning_tokens", "usage", "reasoning", "served_by", "served_model")
# The finish reason to store where an ending was told in another way, such as by an error.
_FINISH_REASONS = {"refused": "refusal", "context_exceeded": "model_context_window_exceeded", "truncated": "length"}


def is_batch_file(path: Path) -> bool:
    """By its first row."""
    with suppress(OSError, ValueError, RecursionError), path.open(encoding="utf-8-sig") as file:
        first = json.loads(next(filter(str.strip, file), ""))
        return isinstance(first, dict) and "custom_id" in first and "reply" not in first
    return False


def read_batch_output(path: Path) -> dict[Slot, GivenReply]:
    """A row that failed is a missing reply. So files of output, of errors and of second tries can be joined."""
    replies: dict[Slot, GivenReply] = {}
    last_error = ""
    for number, line in enumerate(read_text_file(path).split("\n"), 1):
        if not line.strip():
            continue
        result = _result(line, f"{path}, row {number}")
        try:
            reply = _as_given(_completion(result))
        except CallError as error:
            last_error = str(error)[:300]
        else:
            if replies.setdefault(slot_of(result.custom_id), reply) != reply:
                raise InputError(f"{path}, row {number}: {result.custom_id} has another reply above. Keep one.")
    if not replies:
        raise InputError(f"Every row in {path} failed. The last one says: {last_error}")
    return replies


def _result(line: str, place: str) -> RowResult:
    try:
        fields = json.loads(line, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        raise InputError(f"{place}: not valid JSON. If the download broke off, fetch the file again.") from None
    if not is_result(fields):
        raise InputError(f"{place}: it has no response. Grade the batch's output, and not its requests.")
    return row_result(fields)


def _completion(result: RowResult) -> Completion:
    try:
        if result.status != 200:
            raise failure(result.status, json.dumps(result.body))
        is_anthropics = isinstance(result.body, dict) and result.body.get("type") == "message"
        return read_completion(_as_chat_completion(result.body) if is_anthropics else result.body)
    except CallError as error:
        if error.kind in ("context_exceeded", "refused"):
            return Completion(error.kind)
        raise


def _as_chat_completion(message: dict[str, Any]) -> dict[str, Any]:
    """Its text and thinking blocks are read as they are. An answer may also come as a tool's input."""
    blocks = message.get("content")
    inputs = (
        [b.get("input") for b in blocks if isinstance(b, dict) and "input" in b] if isinstance(blocks, list) else []
    )
    said = {"content": blocks, "tool_calls": [{"function": {"arguments": given}} for given in inputs]}
    return message | {"choices": [{"message": said, "finish_reason": message.get("stop_reason")}]}


def _as_given(completion: Completion) -> GivenReply:
    finish_reason = completion.finish_reason or None
    if ending_of(finish_reason, None) != completion.ending:
        finish_reason = _FINISH_REASONS[completion.ending]
    figures = {name: figure for name in _FIGURES if (figure := getattr(completion, name)) is not None}
    return GivenReply([{"role": "assistant", "content": completion.text}], True, finish_reason, figures)
