"""What calls cost: before, at worst, and after."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from clerkbench.providers.completion import Completion
from clerkbench.providers.settings import Price

UNKNOWN_OUTPUT_CAP = 16_384

# litellm's names for the rates, in the order of Rates.
_LISTED_RATES = (
    "input_cost_per_token",
    "output_cost_per_token",
    "cache_read_input_token_cost",
    "cache_creation_input_token_cost",
    "output_cost_per_reasoning_token",
)
_LONG_PROMPT = re.compile(r"input_cost_per_token(_above_(\d+)k_tokens)")


def token_cap(params: dict[str, Any]) -> int | None:
    """The user's cap on a reply. Of two, a server may obey either."""
    sent = params | params.get("extra_body", {})
    caps = [sent.get(name) for name in ("max_completion_tokens", "max_tokens")]
    return max((int(cap) for cap in caps if isinstance(cap, int | float) and cap > 0), default=None)


class Rates(NamedTuple):
    """Dollars per token."""

    input: float
    output: float
    cached_input: float
    cache_write: float
    reasoning: float


@dataclass(frozen=True)
class Pricing:
    rates: dict[int, Rates]  # Each holds for a whole call whose prompt has more tokens than its key.
    known_cap: int | None  # The most tokens that one reply can have.
    reasons: bool

    @property
    def output_cap(self) -> int:
        return self.known_cap or UNKNOWN_OUTPUT_CAP

    def cost(self, prompt: int, output: int, cache_reads: int = 0, cache_writes: int = 0, reasoning: int = 0) -> float:
        """The cache's tokens are part of `prompt`, and the reasoning is part of `output`."""
        rates = self._rates_for(prompt)
        fresh, reasoning = max(0, prompt - cache_reads - cache_writes), min(reasoning, output)
        read = fresh * rates.input + cache_reads * rates.cached_input + cache_writes * rates.cache_write
        return read + (output - reasoning) * rates.output + reasoning * rates.reasoning

    def at_most(self, prompt: int, output: int) -> float:
        rates = self._rates_for(prompt)
        dearest_input = max(rates.input, rates.cached_input, rates.cache_write)
        return prompt * dearest_input + output * max(rates.output, rates.reasoning)

    def _rates_for(self, prompt: int) -> Rates:
        return self.rates[max((above for above in self.rates if above < prompt), default=0)]


def find_pricing(price: Price | None, listed: dict[str, Any], params: dict[str, Any]) -> Pricing | None:
    """From the user's price, or else the model's row in litellm's table."""
    if price:
        per_million = (price.input, price.output, price.cached_input, price.cache_write, None)
        given = {0: [None if rate is None else rate / 1e6 for rate in per_million]}
    else:
        given = _listed_rates(listed, (params | params.get("extra_body", {})).get("service_tier"))
    rates = {above: complete for above, some in given.items() if (complete := _completed(*some))}
    if 0 not in rates:
        return None
    cap = token_cap(params) or listed.get("max_output_tokens")
    return Pricing(rates, known_cap=cap, reasons=listed.get("supports_reasoning", not listed))


def _listed_rates(listed: dict[str, Any], tier: str | None) -> dict[int, list[float | None]]:
    """`tier` is the ending of litellm's names for other rates, such as "flex", "priority" or "batches"."""

    def rates(row: dict[str, Any], length: str = "") -> list[float | None]:
        endings = (f"{length}_{tier}", length, f"_{tier}", "")
        found = [next((row[name + end] for end in endings if name + end in row), None) for name in _LISTED_RATES]
        # Most rows repeat the output's rate for reasoning, and then don't for their tiers.
        return found if row.get(_LISTED_RATES[-1]) != row.get("output_cost_per_token") else [*found[:-1], None]

    by_length = {0: rates(listed)}
    by_length |= {int(row["range"][0]): rates(row) for row in listed.get("tiered_pricing", ()) if "range" in row}
    return by_length | {
        int(long[2]) * 1000: rates(listed, long[1]) for long in map(_LONG_PROMPT.fullmatch, listed) if long
    }


def _completed(
    fresh: float | None, output: float | None, cached: float | None, written: float | None, reasoning: float | None
) -> Rates | None:
    if fresh is None or output is None:
        return None
    return Rates(fresh, output, fresh if cached is None else cached, written or fresh, reasoning or output)


def cost_of(completion: Completion, pricing: Pricing | None) -> float | None:
    """None unless the provider billed it, or reported its tokens and the price is known."""
    used = completion.used
    if used.billed_usd or pricing is None or used.input is None or used.output is None:
        return used.billed_usd
    return pricing.cost(used.input, used.output, used.cache_reads, used.cache_writes, used.reasoning or 0)
