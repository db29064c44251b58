"""What calls cost: before, at worst, and after."""

import math
from dataclasses import dataclass
from typing import Any

from clerkbench.providers.completion import Completion
from clerkbench.providers.settings import Price

# Tokenisers differ, and figures and Devanagari pack worse than English prose.
BYTES_PER_TOKEN_AT_BEST, BYTES_PER_TOKEN_AT_WORST = 4, 2
WORKING_TOKENS, REASONING_TOKENS = 2_000, 16_000  # What an estimate allows for, on top of the answer.
UNKNOWN_OUTPUT_CAP = 16_384

# litellm's names for the rates of a Price, in its order.
_LISTED_RATES = (
    "input_cost_per_token",
    "output_cost_per_token",
    "cache_read_input_token_cost",
    "cache_creation_input_token_cost",
)


def token_cap(params: dict[str, Any]) -> int | None:
    cap = params.get("max_completion_tokens") or params.get("max_tokens")
    return int(cap) if cap and cap > 0 else None


@dataclass(frozen=True)
class Pricing:
    """Dollars per token."""

    input: float
    output: float
    cached_input: float
    cache_write: float
    output_cap: int  # The most tokens that one reply can have.
    reasons: bool

    def at_most(self, input_tokens: int, output_tokens: int) -> float:
        return input_tokens * max(self.input, self.cache_write) + output_tokens * self.output


def find_pricing(price: Price | None, listed: dict[str, Any], params: dict[str, Any]) -> Pricing | None:
    """From the user's price, or else the model's row in litellm's table."""
    if price:
        per_million = (price.input, price.output, price.cached_input, price.cache_write)
        rates = [None if rate is None else rate / 1e6 for rate in per_million]
    else:
        tier = params.get("service_tier")
        rates = [listed.get(f"{name}_{tier}", listed.get(name)) for name in _LISTED_RATES]
    input_rate, output_rate, cached_rate, cache_write_rate = rates
    if input_rate is None or output_rate is None:
        return None
    return Pricing(
        input=input_rate,
        output=output_rate,
        cached_input=input_rate if cached_rate is None else cached_rate,
        cache_write=cache_write_rate or input_rate,
        output_cap=token_cap(params) or listed.get("max_output_tokens") or UNKNOWN_OUTPUT_CAP,
        reasons=listed.get("supports_reasoning", not listed),
    )


def cost_of(completion: Completion, pricing: Pricing | None) -> float | None:
    """None unless the provider billed it, or reported its tokens and the price is known."""
    billed = (completion.usage or {}).get("cost")
    if isinstance(billed, float) and 0 < billed < math.inf:
        return billed
    if pricing is None or completion.input_tokens is None or completion.output_tokens is None:
        return None
    cached = completion.tokens("prompt_tokens_details", "cached_tokens") or 0
    stored = completion.tokens("cache_creation_input_tokens") or 0
    fresh = max(0, completion.input_tokens - cached - stored)
    read = fresh * pricing.input + cached * pricing.cached_input + stored * pricing.cache_write
    return read + completion.output_tokens * pricing.output
