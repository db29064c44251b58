import asyncio
import io
import math

import pytest

from clerkbench import InputError
from fake_provider import DROP, Say

DEAR = {"model": "direct/fake", "price": {"input": 0, "output": 1000}, "params": {"max_tokens": 1000}}  # $1 at worst.


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_cost_follows_usage_and_bills_cached_tokens_once(bench, route):
    bench.script(lambda request: Say("{}", tokens=(1000, 200), cached=900))
    model = {"model": f"{route}/fake", "price": {"input": 10, "output": 50, "cached_input": 1}}
    board = bench.run(route, model, limit=2)
    assert board.cost_usd.item() == pytest.approx(2 * (100 * 10 + 900 * 1 + 200 * 50) / 1e6)
    assert bench.replies()[0].usage["prompt_tokens_details"]["cached_tokens"] == 900


def test_a_hosted_model_has_its_list_price(bench, hosted):
    bench.script(lambda request: Say("{}", tokens=(1_000_000, 1_000_000)))
    assert hosted(limit=1).cost_usd.item() == pytest.approx(0.15 + 0.60)


def test_an_unknown_cost_is_blank(bench, hosted):
    assert math.isnan(bench.run("openai", "gpt-4o-mini", limit=1).cost_usd.item())  # Another server, the same name.
    bench.script(lambda request: Say("{}", tokens=None))
    assert hosted(limit=1).cost_usd.isna().all()


def test_a_dry_run_gives_a_range_and_writes_nothing(bench, hosted, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    plain, reasoning = hosted(["gpt-4o-mini", "gpt-5-mini"], dry_run=True, repeats=2).itertuples()
    assert plain.calls == 48
    assert 0 < plain.cost_usd_low < plain.cost_usd_high < 1
    assert reasoning.output_tokens_high > 4 * plain.output_tokens_high
    assert not bench.requests
    assert not bench.out.exists()


def test_five_dollars_need_a_yes(bench):
    with pytest.raises(InputError, match=r"may cost \$5.00. Agree with --yes"):
        bench.run(models=DEAR, limit=5)
    assert not bench.requests
    assert not bench.out.exists()
    assert bench.score(models=DEAR, limit=4) == bench.score(models=DEAR, limit=5, yes=True) == 1


def test_a_hosted_model_with_no_price_needs_a_yes(bench, hosted):
    with pytest.raises(InputError, match="No price is known for openai/newest"):
        hosted("openai/newest", limit=1)
    assert hosted("openai/newest", limit=1, yes=True).score.item() == 1
    assert hosted("openai/newest", limit=1).score.item() == 1  # Nothing is left to buy.


def test_at_a_terminal_it_asks(bench, monkeypatch):
    monkeypatch.setattr("sys.stdin", Terminal("\ny\n"))
    with pytest.raises(InputError, match="Not agreed"):
        bench.run(models=DEAR)
    assert not bench.out.exists()
    assert bench.score(models=DEAR) == 1


def test_max_cost_needs_a_price(bench):
    with pytest.raises(InputError, match="needs a price for direct/fake"):
        bench.run(max_cost=1)


def test_max_cost_holds_over_all_models_with_calls_in_flight(bench, capsys):
    async def longest(request):
        await asyncio.sleep(0.02)
        return Say(bench.right(request), tokens=(10, 1000))

    bench.script(longest)
    models = [DEAR, DEAR | {"model": "direct/other"}]
    assert bench.run(models=models, max_cost=10.5).score.isna().all()
    assert len(bench.requests) == 10
    assert "$0.50 of --max-cost is left" in capsys.readouterr().err
    assert list(bench.run(models=models, max_cost=38.5).score) == [1, 1]


def test_what_a_call_did_not_spend_is_free_for_the_next(bench):
    bench.script(lambda request: Say(bench.right(request), tokens=(100, 20)))
    assert bench.score(models=DEAR, max_cost=1.5) == 1


@pytest.mark.parametrize("fault", ["hangs", "drops", "reports no usage"])
def test_max_cost_counts_calls_whose_cost_is_never_learnt(bench, fault):
    async def script(request):
        await asyncio.sleep(60 * (fault == "hangs"))
        return DROP if fault == "drops" else Say("{}", tokens=None)

    bench.script(script)
    bench.run(models=DEAR, max_cost=2.5, timeout=0.3)
    assert len(bench.requests) == 2
