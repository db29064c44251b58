"""What a reply cost, in every shape that servers report it, and what ends a model's spending."""

import asyncio
import json
from datetime import date

import pytest

from clerkbench import InputError
from clerkbench.providers.prices import find_pricing
from clerkbench.providers.retirement import retirement_notice
from fake_provider import ALL_ROUTES, DROP, Error, Raw, Say, model_on

PRICE = {"input": 10, "output": 50, "cached_input": 1, "cache_write": 20}
PLAIN = {"prompt_tokens": 1000, "completion_tokens": 100}
THOUGHT = (1000 * 10 + 8100 * 50) / 1e6
CACHED = (100 * 10 + 600 * 1 + 300 * 20 + 100 * 50) / 1e6
BESIDE = {"cache_read_input_tokens": 600, "cache_creation_input_tokens": 300}
OPENAI_STYLE = [
    (PLAIN | {"total_tokens": 9100}, THOUGHT),
    (PLAIN | {"total_tokens": 9100, "completion_tokens_details": {"reasoning_tokens": 8000}}, THOUGHT),
    (PLAIN | {"total_tokens": 1100, "completion_tokens_details": {"reasoning_tokens": 8000}}, THOUGHT),
    (PLAIN | {"reasoning_tokens": 8000}, THOUGHT),
    ({"prompt_tokens": 1000, "completion_tokens": 8000, "total_tokens": 9100, "reasoning_tokens": 100}, THOUGHT),
    ({"prompt_tokens": 1000, "completion_tokens": 8100, "total_tokens": 9100, "reasoning_tokens": 8000}, THOUGHT),
    ({"prompt_tokens": 1000, "total_tokens": 9100}, THOUGHT),
    ({"prompt_tokens": 1000.0, "completion_tokens": "8100"}, THOUGHT),
    ({"input_tokens": 1000, "output_tokens": 8100}, THOUGHT),
    (PLAIN | {"prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300}}, CACHED),
    (PLAIN | BESIDE, CACHED),
    ({"prompt_tokens": 100, "completion_tokens": 100, "total_tokens": 1100} | BESIDE, CACHED),
    (PLAIN | {"cost": 2}, 2),
    (PLAIN | {"cost": 0.05, "cost_details": {"upstream_inference_cost": 1}}, 1.05),
    (PLAIN | {"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": 1}}, 1),
    (PLAIN | {"cost": 1.0, "is_byok": False, "cost_details": {"upstream_inference_cost": 1.0}}, 1),
    ({"prompt_tokens": 1000}, None),
]
GEMINI = {"promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 9100}
USAGES = {
    **{route: [({"usage": u}, cost) for u, cost in OPENAI_STYLE] for route in ("direct", "openai", "openrouter")},
    "anthropic": [({"usage": {"input_tokens": 100, "output_tokens": 100} | BESIDE}, CACHED)],
    "gemini": [({"usageMetadata": GEMINI | more}, THOUGHT) for more in ({}, {"thoughtsTokenCount": 8000})],
    "ollama_chat": [({"prompt_eval_count": 1000, "eval_count": 8100}, THOUGHT)],
}


@pytest.mark.parametrize("route", USAGES)
def test_every_shape_of_usage_gives_the_true_cost(bench, route):
    fields, costs = zip(*USAGES[route], strict=True)
    bench.script(lambda request: Say(bench.right(request), extra=fields[bench.episode(request) % len(fields)]))
    bench.run(route, {"model": model_on(route), "price": PRICE}, yes=True)
    assert [reply.cost_usd for reply in bench.replies()] == pytest.approx((costs * 24)[:24])


def test_listed_rates_follow_the_tier_the_prompts_length_and_the_reasoning():
    row = {"input_cost_per_token": 1, "output_cost_per_token": 10, "output_cost_per_token_flex": 5}
    long = row | {"input_cost_per_token_above_1k_tokens": 2, "output_cost_per_token_above_1k_tokens": 20}
    assert [find_pricing(None, long, {}).cost(prompt, 1) for prompt in (1000, 1001)] == [1010, 2022]
    assert find_pricing(None, long, {"service_tier": "flex"}).cost(1, 1) == 6
    assert find_pricing(None, row | {"output_cost_per_reasoning_token": 30}, {}).cost(0, 3, reasoning=2) == 70
    ranges = [row | {"range": [0, 100]}, row | {"input_cost_per_token": 3, "range": [100, 900]}]
    assert find_pricing(None, {"tiered_pricing": ranges}, {}).at_most(200, 1) == 610


def test_a_scheduled_price_applies_from_its_day(bench, hosted, monkeypatch):
    from clerkbench.providers.via_litellm import litellm

    schedule = [
        {"effective_at": "2020-01-01T00:00:00Z", "output_cost_per_token": 2e-6},
        {"effective_at": "2999-01-01T00:00:00Z", "output_cost_per_token": 9e-6},
    ]
    row = {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 0, "output_cost_per_token": 1e-6}
    monkeypatch.setitem(litellm.model_cost, "on-sale", row | {"scheduled_pricing": schedule})
    bench.script(lambda request: Say("{}", tokens=(2000, 1_000_000)))
    assert hosted("openai/on-sale", limit=1).cost_usd.item() == pytest.approx(2)


@pytest.mark.parametrize(
    "given",
    [
        {"api_base": "https://llm.invalid/v1?code=abc"},
        {"api_base": "https://me:abc@llm.invalid/v1"},
        {"params": {"extra_headers": {"Ocp-Apim-Subscription": "abc"}}},
        {"params": {"extra_body": {"access_token": "abc"}}},
    ],
)
def test_a_remote_endpoint_needs_a_yes_wherever_its_key_is(bench, given, monkeypatch):
    monkeypatch.setattr("clerkbench.run_and_score.execute", lambda *_, **__: pytest.fail("The run began."))
    with pytest.raises(InputError, match="No price is known for direct/fake"):
        bench.run(**{"api_base": "https://llm.invalid/v1"} | given)


@pytest.mark.parametrize("route", ALL_ROUTES)
@pytest.mark.parametrize("fault", [Error(504), DROP], ids=["504", "dropped"])
def test_a_call_cut_off_after_a_long_wait_is_tried_only_twice(bench, route, fault, short_waits, monkeypatch):
    async def slow(request):
        await asyncio.sleep(0.03)
        return fault

    monkeypatch.setattr("clerkbench.providers.errors.SHORTEST_GATEWAY_TIMEOUT_S", 0.03)
    bench.script(slow)
    bench.run(route, limit=1)
    assert len(bench.requests) == 2


@pytest.mark.parametrize(
    ("route", "error"),
    [
        ("anthropic", Error(429, "This workspace cannot make requests.", "enforced_spend_limit_reached")),
        ("gemini", Error(429, "Your prepayment credits are depleted.", "RESOURCE_EXHAUSTED")),
        ("gemini", Error(429, "Your project has exceeded its monthly spending cap.", "RESOURCE_EXHAUSTED")),
        ("direct", Error(429, "Your prepayment credits are depleted.")),
        ("openai", Error(429, "You exceeded your current quota.", "insufficient_quota")),
    ],
)
def test_spent_credit_stops_a_model_at_once(bench, route, error, capsys):
    bench.script(lambda request: error if request.number else bench.right(request))
    bench.run(route, concurrency=1)
    assert len(bench.requests) == 2
    assert error.message in capsys.readouterr().err


@pytest.mark.parametrize("route", ["gemini", "direct", "openai"])
def test_geminis_retry_delay_is_obeyed(bench, route, short_waits):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.4s"}]
    body = {"error": {"code": 429, "message": "You exceeded your current quota.", "details": details}}
    refusal = Raw(json.dumps(body, indent=2), 429, "application/json")
    bench.script(lambda request: bench.right(request) if request.number else refusal)
    assert bench.score(route, limit=1) == 1
    assert bench.requests[1].at - bench.requests[0].at >= 0.4


def test_a_retired_model_still_runs_and_its_living_successor_is_named(bench, hosted, monkeypatch, capsys):
    from clerkbench.providers.via_litellm import litellm

    row = {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 1e-9, "output_cost_per_token": 1e-9}
    for name, successor in (("first", "second"), ("second", "third")):
        retired = row | {"deprecation_date": "2020-01-01", "successor_model": successor}
        monkeypatch.setitem(litellm.model_cost, name, retired)
    assert hosted("openai/first", limit=1).score.item() == 1
    assert "first: litellm lists it as retired since 2020-01-01. Its successor is third." in capsys.readouterr().err


def test_a_retirement_is_announced_a_month_ahead():
    row = {"deprecation_date": "2027-01-14", "successor_model": "next"}
    assert retirement_notice(row, {}, date(2026, 12, 1)) is None
    assert "to be retired on 2027-01-14. Its successor is next" in retirement_notice(row, {}, date(2027, 1, 4))


def test_the_shipped_configs_name_no_model_that_was_on_its_way_out_at_this_release():
    from clerkbench.providers import via_litellm
    from clerkbench.runner.config import resolve_options

    names = [settings.model for settings in resolve_options({"config": "providers"}).models]
    rows = [via_litellm.listed_facts(*via_litellm.resolve(name)) for name in names if "baseline/" not in name]
    assert all(row and not retirement_notice(row, {}, date(2027, 1, 4)) for row in rows)
