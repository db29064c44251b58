"""What a reply's `usage` says was used and billed. Servers name and add up these figures in several ways."""

import math
from contextlib import suppress
from typing import Any, NamedTuple

_LARGEST = 1 << 32

_INPUT = ("prompt_tokens", "input_tokens")
_OUTPUT = ("completion_tokens", "output_tokens")
_REASONING = (
    "completion_tokens_details.reasoning_tokens",
    "output_tokens_details.reasoning_tokens",
    "reasoning_tokens",
)
_CACHE_READS = (
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "cache_read_input_tokens",
    "prompt_cache_hit_tokens",
    "cached_tokens",
)
_CACHE_WRITES = (
    "prompt_tokens_details.cache_write_tokens",
    "prompt_tokens_details.cache_creation_tokens",
    "input_tokens_details.cache_write_tokens",
    "cache_creation_input_tokens",
    "cache_write_tokens",
)


class Usage(NamedTuple):
    """A figure is None where the server did not report it."""

    input: int | None = None  # The whole prompt, with what was read from a cache or written to one.
    output: int | None = None  # With the reasoning.
    reasoning: int | None = None
    cache_reads: int = 0
    cache_writes: int = 0
    billed_usd: float | None = None


def read_usage(reported: dict[str, Any] | None) -> Usage:
    if not reported:
        return Usage()
    reads, writes = _count(reported, _CACHE_READS) or 0, _count(reported, _CACHE_WRITES) or 0
    prompt = _count(reported, _INPUT) or None  # litellm fills in zeros, and no prompt has no tokens.
    in_anthropics_words = "prompt_tokens" not in reported and "input_tokens_details" not in reported
    if prompt and (in_anthropics_words or reads + writes > prompt):  # The cache is counted beside the prompt.
        prompt += reads + writes

    output, reasoning = _count(reported, _OUTPUT), _count(reported, _REASONING)
    if output is not None and reasoning and reasoning > output:  # The reasoning is counted beside the answer.
        output += reasoning
    total = _count(reported, ("total_tokens",))
    if prompt and total and (hidden := total - prompt - (output or 0)) > 0:
        if hidden == reads + writes != reasoning:
            prompt += hidden
        else:  # Only the total shows the reasoning.
            reasoning = reasoning or (None if output is None else hidden)
            output = (output or 0) + hidden
    if prompt is None:
        output = output or None
    return Usage(prompt, output, reasoning, reads, writes, _billed(reported))


def _billed(reported: dict[str, Any]) -> float | None:
    cost = _number(reported, "cost") or _number(reported, "cost.total_cost") or 0.0
    # With the user's own key, OpenRouter's cost is only its fee. Without one, the two figures are the same money.
    upstream = _number(reported, "cost_details.upstream_inference_cost") or 0.0
    if reported.get("is_byok", upstream > cost):
        return cost + upstream if upstream else None
    return cost or None


def _count(reported: dict[str, Any], paths: tuple[str, ...]) -> int | None:
    counts = [number for path in paths if (number := _number(reported, path)) is not None]
    return math.ceil(max(counts)) if counts else None


def _number(reported: dict[str, Any], path: str) -> float | None:
    outer, _, inner = path.partition(".")
    value = reported.get(outer)
    if inner:
        value = value.get(inner) if isinstance(value, dict) else None
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            return number if 0 <= (number := float(value)) < _LARGEST else None
    return None
