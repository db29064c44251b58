"""What a plan may cost, and the user's yes."""

import sys
from dataclasses import dataclass

from clerkbench.core.terminal import count, dollars
from clerkbench.providers import prices
from clerkbench.runner.plan import EntryPlan


@dataclass(frozen=True)
class CostEstimate:
    model: str
    calls: int
    reused: int
    input_tokens_low: int = 0
    input_tokens_high: int = 0
    output_tokens_low: int = 0
    output_tokens_high: int = 0
    cost_usd_low: float | None = 0.0
    cost_usd_high: float | None = 0.0

    def __str__(self) -> str:
        tokens = (
            f"{self.input_tokens_low:,} to {self.input_tokens_high:,} tokens in, "
            f"{self.output_tokens_low:,} to {self.output_tokens_high:,} out"
        )
        if self.cost_usd_low is None or self.cost_usd_high is None:
            cost = "price unknown"
        else:
            cost = f"{dollars(self.cost_usd_low)} to {dollars(self.cost_usd_high)}"
        return f"{self.model}: {count(self.calls, 'call')}" + (f", {tokens}, {cost}" if self.calls else "")


def estimate(planned: EntryPlan) -> CostEstimate:
    """From bare answers with every shared prefix cached, up to long reasoning with none."""
    model, calls, pricing = planned.model, planned.calls, planned.model.pricing
    if not calls:
        return CostEstimate(model.entry.name, calls=0, reused=len(planned.reused))

    input_bytes = sum(call.input_bytes for call in calls)
    input_low = input_bytes // prices.BYTES_PER_TOKEN_AT_BEST
    input_high = input_bytes // prices.BYTES_PER_TOKEN_AT_WORST
    output_low, output_high = _output_tokens(planned)

    cost_low = cost_high = None
    if pricing:
        cached = sum(call.shared_bytes for call in calls) // prices.BYTES_PER_TOKEN_AT_BEST
        cost_low = (input_low - cached) * pricing.input + cached * pricing.cached_input + output_low * pricing.output
        cost_high = pricing.at_most(input_high, output_high)
    return CostEstimate(
        model=model.entry.name,
        calls=len(calls),
        reused=len(planned.reused),
        input_tokens_low=input_low,
        input_tokens_high=input_high,
        output_tokens_low=output_low,
        output_tokens_high=output_high,
        cost_usd_low=cost_low,
        cost_usd_high=cost_high,
    )


def _output_tokens(planned: EntryPlan) -> tuple[int, int]:
    """The fewest and the most."""
    pricing = planned.model.pricing
    extra = prices.WORKING_TOKENS if pricing and not pricing.reasons else prices.REASONING_TOKENS
    cap = pricing.output_cap if pricing else prices.token_cap(planned.model.params) or sys.maxsize
    answers = [len(call.episode.answer) for call in planned.calls]
    low = sum(min(cap, answer // prices.BYTES_PER_TOKEN_AT_BEST) for answer in answers)
    high = sum(min(cap, answer // prices.BYTES_PER_TOKEN_AT_WORST + extra) for answer in answers)
    return low, high


def summary(estimates: list[CostEstimate]) -> str:
    total = f"In all: {count(sum(e.calls for e in estimates), 'call')}"
    priced = [(e.cost_usd_low or 0, e.cost_usd_high) for e in estimates if e.cost_usd_high is not None]
    unpriced = len(estimates) - len(priced)
    low, high = sum(low for low, _ in priced), sum(high for _, high in priced)
    if high or not unpriced:
        total += f", {dollars(low)} to {dollars(high)}"
    if unpriced:
        total += f", with no price known for {count(unpriced, 'model')}"
    return "\n".join([*map(str, estimates), total + "."])
