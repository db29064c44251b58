"""What calls cost: before, at worst, and after."""

import asyncio
import math
from dataclasses import dataclass
from typing import Any

from clerkbench.providers.completion import Completion
from clerkbench.providers.settings import Price

# Tokenisers differ, and figures and Devanagari pack worse than English prose.
BYTES_PER_TOKEN_AT_BEST, BYTES_PER_TOKEN_AT_WORST = 4, 2
WORKING_TOKENS, REASONING_TOKENS = 2_000, 16_000  # What an estimate allows for, on top of the answer.
UNKNOWN_OUTPUT_CAP = 16_384


def token_cap(params: dict[str, Any]) -> int | None:
    cap = params.get("max_completion_tokens") or params.get("max_tokens")
    return int(cap) if cap and cap > 0 else None


@dataclass(frozen=True)
class Tariff:
    """Dollars per token."""

    input: float
    output: float
    cached_input: float
    cache_write: float
    output_cap: int  # The most tokens that one reply can have.
    reasons: bool

    def at_most(self, input_tokens: int, output_tokens: int) -> float:
        return input_tokens * max(self.input, self.cache_write) + output_tokens * self.output


def tariff(price: Price | None, listed: dict[str, Any], params: dict[str, Any]) -> Tariff | None:
    """From the user's price, or else the model's row in litellm's table."""
    if price:
        given = (price.input, price.output, price.cached_input, price.cache_write)
        rates = [None if rate is None else rate / 1e6 for rate in given]
    else:
        names = ("input_cost_per_token", "output_cost_per_token")
        names += ("cache_read_input_token_cost", "cache_creation_input_token_cost")  # type: ignore[assignment]
        rates = [listed.get(f"{name}_{params.get('service_tier')}", listed.get(name)) for name in names]
    read, written, cached, stored = rates
    if read is None or written is None:
        return None
    return Tariff(
        input=read,
        output=written,
        cached_input=read if cached is None else cached,
        cache_write=stored or read,
        output_cap=token_cap(params) or listed.get("max_output_tokens") or UNKNOWN_OUTPUT_CAP,
        reasons=listed.get("supports_reasoning", not listed),
    )


def cost_of(completion: Completion, tariff: Tariff | None) -> float | None:
    """None unless the provider billed it, or reported its tokens and the price is known."""
    billed = (completion.usage or {}).get("cost")
    if isinstance(billed, float) and 0 < billed < math.inf:
        return billed
    if tariff is None or completion.input_tokens is None or completion.output_tokens is None:
        return None
    cached = completion.tokens("prompt_tokens_details", "cached_tokens") or 0
    stored = completion.tokens("cache_creation_input_tokens") or 0
    fresh = max(0, completion.input_tokens - cached - stored)
    read = fresh * tariff.input + cached * tariff.cached_input + stored * tariff.cache_write
    return read + completion.output_tokens * tariff.output


class Budget:
    """--max-cost. A call's worst case is set aside before it goes out, and its real cost is booked when it ends."""

    def __init__(self, cap: float | None) -> None:
        self.cap = math.inf if cap is None else cap
        self.spent = 0.0
        self._set_aside = 0.0
        self._waiting: set[asyncio.Event] = set()

    def could_afford(self, worst: float) -> bool:
        """If the calls in flight turned out free."""
        return worst == 0 or self.spent + worst <= self.cap

    def set_aside(self, worst: float, on_change: asyncio.Event) -> bool:
        if worst and not self.could_afford(worst + self._set_aside):
            self._waiting.add(on_change)
            return False
        self._set_aside += worst
        return True

    def book(self, worst: float, cost: float) -> None:
        left = self._set_aside - worst
        self._set_aside = left if left > 1e-12 else 0.0  # Rounding must not leave a crumb to wait for.
        self.spent += cost
        while self._waiting:
            self._waiting.pop().set()
