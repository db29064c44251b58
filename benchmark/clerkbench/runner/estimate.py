"""What a plan may cost."""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from clerkbench.core.messages import Message
from clerkbench.core.terminal import count, dollars
from clerkbench.episodes.conversation import call_limit, reference
from clerkbench.providers.model import Model
from clerkbench.providers.prices import token_cap
from clerkbench.providers.tokens import message_tokens, request_tokens, total
from clerkbench.runner.calls import Call, EntryPlan

WORKING_TOKENS, REASONING_TOKENS = 2_000, 16_000  # What the high end allows for, on top of what a reply must say.


@dataclass(frozen=True)
class CostEstimate:
    model: str
    calls: int  # The fewest: an agent may take more turns than it needs.
    reused: int
    input_tokens_low: int = 0
    input_tokens_high: int = 0
    output_tokens_low: int = 0
    output_tokens_high: int = 0
    cost_usd_low: float | None = 0.0
    cost_usd_high: float | None = 0.0
    calls_high: int = 0

    def __str__(self) -> str:
        tokens = (
            f"{self.input_tokens_low:,} to {self.input_tokens_high:,} tokens in, "
            f"{self.output_tokens_low:,} to {self.output_tokens_high:,} out"
        )
        if self.cost_usd_low is None or self.cost_usd_high is None:
            cost = "price unknown"
        else:
            cost = f"{dollars(self.cost_usd_low)} to {dollars(self.cost_usd_high)}"
        return f"{self.model}: {_calls(self.calls, self.calls_high)}" + (f", {tokens}, {cost}" if self.calls else "")


class _Turn(NamedTuple):
    """One call's tokens."""

    prompt: int
    output: int
    cached: int = 0


def estimate(planned: EntryPlan) -> CostEstimate:
    """From bare answers in the fewest turns with every shared prefix cached, up to long reasoning with none."""
    model, pricing = planned.model, planned.model.batch_pricing if planned.in_batches else planned.model.pricing
    if not (to_buy := planned.to_buy):
        return CostEstimate(model.entry.name, calls=0, reused=len(planned.reused))

    alike: dict[tuple[str, int], list[Call]] = {}  # An episode's repeats are worked out once.
    for call in to_buy:
        alike.setdefault((call.episode.id, len(call.request.messages)), []).append(call)
    low, high = Counter[_Turn](), Counter[_Turn]()
    for calls in alike.values():
        script = _reference_after_prompt(calls[0])
        for turn in _fewest_turns(calls[0], script, model):
            low[turn] += len(calls)
        for turn in _most_turns(calls[0], script, model):
            high[turn] += len(calls)

    cost_low = cost_high = None
    if pricing:
        cost_low = math.fsum(pricing.cost(*turn) * times for turn, times in low.items())
        cost_high = math.fsum(pricing.at_most(turn.prompt, turn.output) * times for turn, times in high.items())
        if planned.in_batches and model.pricing:  # One call goes live first.
            dearest = max(high)
            cost_high += model.pricing.at_most(*dearest[:2]) - pricing.at_most(*dearest[:2])
    return CostEstimate(
        model=model.entry.name,
        calls=low.total(),
        calls_high=high.total(),
        reused=len(planned.reused),
        input_tokens_low=sum(turn.prompt * times for turn, times in low.items()),
        input_tokens_high=sum(turn.prompt * times for turn, times in high.items()),
        output_tokens_low=sum(turn.output * times for turn, times in low.items()),
        output_tokens_high=sum(turn.output * times for turn, times in high.items()),
        cost_usd_low=cost_low,
        cost_usd_high=cost_high,
    )


def _reference_after_prompt(call: Call) -> list[Message]:
    """The model's messages and the tools' results in a conversation that scores 1."""
    if not call.request.tools:
        return [{"role": "assistant", "content": call.episode.answer}]
    return [message for message in reference(call.episode) if message["role"] in ("assistant", "tool")]


def _fewest_turns(call: Call, script: list[Message], model: Model) -> Iterator[_Turn]:
    """The reference's turns that are still to come. Each finds the one before it in the cache."""
    starts = [place for place, message in enumerate(script) if message["role"] == "assistant"]
    played = sum("tool_calls" in message for message in call.request.messages)
    first = request_tokens(call.request, model.entry.model)
    prompt, cached = first.low, first.shared
    for message in script[starts[min(played, len(starts) - 1)] :]:
        tokens = message_tokens(message, model.entry.model).low
        if message["role"] == "assistant":
            yield _Turn(prompt, min(tokens, _output_cap(model)), cached)
            cached = prompt
        prompt += tokens


def _most_turns(call: Call, script: list[Message], model: Model) -> Iterator[_Turn]:
    """One tool call a turn up to the limit, and then the answer.

    Whatever the reference looks up may be fetched first, and each call past its number adds as much as its average.
    """
    name, cap = model.entry.model, _output_cap(model)
    *work, answer = script
    prompt = request_tokens(call.request, name).high
    if call.request.tools:
        made = sum(message["role"] == "tool" for message in call.request.messages)
        needed = max(1, sum(message["role"] == "tool" for message in work))
        gathered = total(message_tokens(message, name) for message in work).high
        for number in range(call_limit(call.episode) - made):
            yield _Turn(prompt, min(gathered // needed + WORKING_TOKENS, cap))
            prompt += gathered if number == 0 else gathered // needed if number >= needed else 0
    extra = WORKING_TOKENS if model.pricing and not model.pricing.reasons else REASONING_TOKENS
    yield _Turn(prompt, min(message_tokens(answer, name).high + extra, cap))


def _output_cap(model: Model) -> int:
    return model.pricing.output_cap if model.pricing else token_cap(model.params) or sys.maxsize


def _calls(low: int, high: int) -> str:
    return count(low, "call") if low == high else f"{low:,} to {count(high, 'call')}"


def summary(estimates: list[CostEstimate]) -> str:
    line = f"In all: {_calls(sum(e.calls for e in estimates), sum(e.calls_high for e in estimates))}"
    priced = [(e.cost_usd_low or 0, e.cost_usd_high) for e in estimates if e.cost_usd_high is not None]
    unpriced = len(estimates) - len(priced)
    low, high = sum(low for low, _ in priced), sum(high for _, high in priced)
    if high or not unpriced:
        line += f", {dollars(low)} to {dollars(high)}"
    if unpriced:
        line += f", with no price known for {count(unpriced, 'model')}"
    return "\n".join([*map(str, estimates), line + "."])
