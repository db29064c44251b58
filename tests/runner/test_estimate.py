"""Counting pages and turns before any call."""

import asyncio
from dataclasses import replace
from itertools import pairwise

import pytest

from clerkbench import generate, reference
from clerkbench.core.messages import Page
from clerkbench.episodes.conversation import call_limit, next_request
from clerkbench.providers.tokens import page_tokens, request_tokens
from clerkbench.runner.budget import Budget, Meter, OverBudgetError
from clerkbench.runner.config import resolve_options
from clerkbench.runner.estimate import estimate
from clerkbench.runner.plan import make_plan

A4 = Page("0" * 64, 1240, 1754, "image/jpeg", read=lambda: pytest.fail("A page's bytes say nothing of its tokens."))
PRICE = {"input": 1e6, "output": 0, "cached_input": 0}  # A dollar for each token that is not cached.


@pytest.fixture
def plan_for(dataset, tmp_path):
    def plan(episode, conversation=(), model="direct/m"):
        given = {"models": {"model": model, "price": PRICE}, "api_base": "http://127.0.0.1/v1", "dataset": dataset}
        planned = make_plan(resolve_options(given | {"out": tmp_path, "limit": 1})).entries[0]
        call = replace(planned.calls[0], episode=episode, request=next_request(episode, conversation))
        return replace(planned, calls=(call,))

    return plan


@pytest.mark.parametrize(
    ("model", "tokens"),
    [
        ("gpt-4o-mini", 36_835),
        ("openrouter/openai/gpt-4o", 1105),
        ("gpt-5.4-mini", 2490),
        ("gpt-5-nano", 3780),
        ("gpt-5.6-luna", 2145),
        ("anthropic/claude-haiku-4-5", 1568),
        ("bedrock/anthropic.claude-opus-4-7", 2835),
        ("claude-sonnet-5-5", 2835),
        ("gemini/gemini-2.5-flash", 1548),
        ("gemini/gemini-3.6-flash", 1120),
        ("mistral/mistral-large-3", 2140),
    ],
)
def test_a_page_counts_as_its_family_bills_it(model, tokens):
    known, unknown = page_tokens(1240, 1754, model), page_tokens(1240, 1754, "direct/mystery")
    assert known.high == pytest.approx(tokens, rel=0.005)
    assert unknown.low <= known.high <= unknown.ceiling


def test_the_estimate_and_the_budget_count_pages(plan_for, episodes):
    text, scan = (plan_for(replace(episodes[0], pages=(A4,) * n), model="direct/gpt-4o-mini") for n in (0, 2))
    assert estimate(scan).cost_usd_high - estimate(text).cost_usd_high == pytest.approx(2 * 36_835)
    meter = Meter(text.model.pricing, Budget(2 * 36_835))
    assert meter.reserve(request_tokens(text.calls[0].request, "gpt-4o-mini"), asyncio.Event())
    with pytest.raises(OverBudgetError):
        meter.reserve(request_tokens(scan.calls[0].request, "gpt-4o-mini"), asyncio.Event())


def test_an_agents_estimate_runs_from_the_reference_to_the_call_limit(plan_for):
    desk = generate("payables_desk", "easy", 1)
    whole = reference(desk)
    starts = [place for place, message in enumerate(whole) if message["role"] == "assistant"]
    turns = [request_tokens(next_request(desk, whole[:start]), "m") for start in starts]
    assert all(earlier.ceiling < later.ceiling for earlier, later in pairwise(turns))  # So each sets more aside.

    fresh = estimate(plan_for(desk))
    assert f"{len(turns)} to {call_limit(desk) + 1} calls" in str(fresh)
    assert fresh.input_tokens_low == sum(turn.low for turn in turns)
    assert fresh.cost_usd_low == turns[-1].low - turns[0].shared  # Each token is paid for once, and then cached.
    assert fresh.cost_usd_high == fresh.input_tokens_high > (call_limit(desk) - 1) * turns[-1].high

    resumed = estimate(plan_for(desk, whole[: starts[1]]))
    assert resumed.calls == len(turns) - 1
    assert resumed.calls_high == fresh.calls_high - len(whole[starts[0]]["tool_calls"])
    assert resumed.input_tokens_low == sum(turn.low for turn in turns[1:])
