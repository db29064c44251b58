"""What a plan may cost, and the user's yes."""

import sys
from dataclasses import dataclass

from clerkbench.core.errors import InputError
from clerkbench.core.terminal import count, dollars, say
from clerkbench.providers import prices
from clerkbench.runner.plan import EntryPlan, Plan

CONSENT_FROM_USD = 5


@dataclass(frozen=True)
class Estimate:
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


def estimate(planned: EntryPlan) -> Estimate:
    """From bare answers with every shared prefix cached, up to long reasoning with none."""
    name, tariff = planned.target.entry.name, planned.target.tariff
    if planned.target.route == "baseline" or not planned.calls:
        return Estimate(name, 0, len(planned.reused))
    size = sum(call.input_bytes for call in planned.calls)
    read_low, read_high = size // prices.BYTES_PER_TOKEN_AT_BEST, size // prices.BYTES_PER_TOKEN_AT_WORST
    extra = prices.WORKING_TOKENS if tariff and not tariff.reasons else prices.REASONING_TOKENS
    cap = tariff.output_cap if tariff else prices.token_cap(planned.target.params) or sys.maxsize
    answers = [len(call.episode.answer) for call in planned.calls]
    written_low = sum(min(cap, answer // prices.BYTES_PER_TOKEN_AT_BEST) for answer in answers)
    written_high = sum(min(cap, answer // prices.BYTES_PER_TOKEN_AT_WORST + extra) for answer in answers)
    low = high = None
    if tariff:
        shared = sum(call.shared_bytes for call in planned.calls) // prices.BYTES_PER_TOKEN_AT_BEST
        low = (read_low - shared) * tariff.input + shared * tariff.cached_input + written_low * tariff.output
        high = tariff.at_most(read_high, written_high)
    return Estimate(
        name, len(planned.calls), len(planned.reused), read_low, read_high, written_low, written_high, low, high
    )


def summary(estimates: list[Estimate]) -> str:
    total = f"In all: {count(sum(e.calls for e in estimates), 'call')}"
    priced = [(e.cost_usd_low or 0, e.cost_usd_high) for e in estimates if e.cost_usd_high is not None]
    unpriced = len(estimates) - len(priced)
    low, high = sum(low for low, _ in priced), sum(high for _, high in priced)
    if high or not unpriced:
        total += f", {dollars(low)} to {dollars(high)}"
    if unpriced:
        total += f", with no price known for {count(unpriced, 'model')}"
    return "\n".join([*map(str, estimates), total + "."])


def obstacles(plan: Plan) -> list[str]:
    """Why the calls cannot start."""
    targets = [planned.target for planned in plan.entries if planned.calls and planned.target.route != "baseline"]
    found = [f"{t.entry.name} needs a key: set {t.missing_key}." for t in targets if t.missing_key]
    if plan.options.max_cost is not None:
        found += [
            f"--max-cost needs a price for {target.entry.name}. Give it one in a config, in dollars per million "
            "tokens, as in 'price: {input: 0.5, output: 1.5}', or zeros if it is free."
            for target in targets
            if target.tariff is None
        ]
    return found


def require_consent(plan: Plan) -> None:
    estimates = [estimate(planned) for planned in plan.entries]
    unpriced = [
        e.model
        for planned, e in zip(plan.entries, estimates, strict=True)
        if planned.target.hosted and e.cost_usd_high is None
    ]
    high = sum(e.cost_usd_high or 0 for e in estimates)
    if high < CONSENT_FROM_USD and not unpriced:
        return
    say(summary(estimates))
    reason = f"No price is known for {', '.join(unpriced)}." if unpriced else f"This run may cost {dollars(high)}."
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"{reason} Agree with --yes, or set a cap with --max-cost (in Python: yes=True, max_cost=).")
    say(f"{reason} Go ahead? [y/N] ", end="")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("Not agreed, so no call was made.")
