"""The limits on spending, against a provider that keeps the true bill."""

import asyncio
import io
import random
from dataclasses import replace

import pytest

from clerkbench.core.messages import text_of
from clerkbench.providers.completion import read_completion
from clerkbench.providers.errors import CallError, failure
from clerkbench.providers.prices import find_pricing
from clerkbench.providers.settings import Price
from clerkbench.runner.budget import Budget
from clerkbench.runner.config import resolve_options
from clerkbench.runner.plan import make_plan
from clerkbench.runner.scheduler import Scheduler
from fake_provider import ALL_ROUTES, Say, model_on

# Each gives the usage for a prompt, its cache reads and writes, an answer and its reasoning.
SHAPES = [
    lambda p, r, w, a, t: {
        "prompt_tokens": p,
        "completion_tokens": a + t,
        "prompt_tokens_details": {"cached_tokens": r, "cache_write_tokens": w},
        "completion_tokens_details": {"reasoning_tokens": t},
    },
    lambda p, r, w, a, t: {
        "prompt_tokens": p,
        "completion_tokens": a,
        "total_tokens": p + a + t,
        "cache_write_tokens": w,
    },
    lambda p, r, w, a, t: {"prompt_tokens": p, "total_tokens": p + a + t, "cache_creation_input_tokens": w},
    lambda p, r, w, a, t: {
        "input_tokens": p - r - w,
        "output_tokens": a + t,
        "cache_read_input_tokens": r,
        "cache_creation_input_tokens": w,
    },
]


class Till:
    """All models' true bill, and where it stood when the last call went out."""

    def __init__(self):
        self.settled = self.settled_at_last_start = 0.0

    def watch(self, pacer):
        def send(*arguments, send=pacer.send):
            self.settled_at_last_start = self.settled
            return send(*arguments)

        pacer.send = send


class Biller:
    def __init__(self, rng, till, price, longest, hides_some):
        self.rng, self.till, self.price, self.longest, self.hides_some = rng, till, price, longest, hides_some
        self.shape = rng.choice(SHAPES)
        self.bytes_per_token = rng.choice([1, 2, 4])

    async def complete(self, request, repeat):
        rng, till, price = self.rng, self.till, self.price
        prompt = sum(len(text_of(message).encode()) for message in request.messages) // self.bytes_per_token
        reads, writes = rng.randrange(prompt // 2), rng.randrange(prompt // 2)
        output = rng.choice([self.longest, rng.randint(1, self.longest), 1 + self.longest // 100])
        thought = rng.randrange(output)
        read = (
            (prompt - reads - writes) * price["input"] + reads * price["cached_input"] + writes * price["cache_write"]
        )
        cost = (read + output * price["output"]) / 1e6
        for _ in range(rng.randrange(20)):
            await asyncio.sleep(0)
        luck = rng.random()
        if luck > 0.95:
            raise failure(429, "Not billed.")
        till.settled += cost
        if self.hides_some and luck < 0.1:
            raise rng.choice([CallError("timeout", "Billed."), failure(None, "Billed.")])
        usage = None if self.hides_some and luck < 0.2 else self.shape(prompt, reads, writes, output - thought, thought)
        return read_completion({"choices": [{"message": {"content": "{}"}, "finish_reason": "stop"}], "usage": usage})


@pytest.fixture(scope="module")
def planned(dataset, tmp_path_factory):
    given = {"models": "direct/m", "api_base": "http://127.0.0.1/v1", "dataset": dataset, "repeats": 3}
    return make_plan(resolve_options(given | {"out": tmp_path_factory.mktemp("out")})).entries[0]


def spend(planned, rng, budget, cap_is_known, hides_some):
    till, runs = Till(), []
    for _ in range(rng.randint(1, 3)):
        rate = rng.choice([0.1, 3, 30])
        price = {"input": rate, "output": rate * 5, "cached_input": rate / 10, "cache_write": rate * rng.choice([1, 2])}
        longest = rng.choice([10, 1000, 64_000])
        params = {"max_tokens": longest} if cap_is_known else {}
        model = replace(planned.model, pricing=find_pricing(Price(**price), {}, params))
        scheduler = Scheduler(replace(planned, model=model, watcher=None), 60, budget, lambda reply: None)
        till.watch(scheduler.pacer)
        runs.append(scheduler.run(Biller(rng, till, price, longest, hides_some)))

    async def together():
        await asyncio.gather(*runs)

    asyncio.run(together())
    return till


def test_the_true_bill_never_passes_max_cost_where_the_cap_is_known(planned, short_waits):
    shares = []
    for seed in range(60):
        rng = random.Random(seed)
        cap = 10 ** rng.uniform(-1, 1.3)
        shares.append(spend(planned, rng, Budget(cap), cap_is_known=True, hides_some=seed % 2).settled / cap)
        assert shares[-1] <= 1, seed
    assert sum(share > 0.7 for share in shares) >= 10  # The cap was what ended them.


@pytest.mark.parametrize("max_cost", [5, None])
def test_otherwise_only_calls_in_flight_pass_the_limit(planned, short_waits, max_cost):
    bills = []
    for seed in range(40):
        rng = random.Random(seed)
        cap_is_known = max_cost is None and seed % 2
        till = spend(planned, rng, Budget(max_cost, agreed=False), cap_is_known, hides_some=False)
        assert till.settled_at_last_start <= 5, seed
        bills.append(till.settled)
    assert sum(bill > 3.5 for bill in bills) >= 10


class Terminal(io.StringIO):
    def isatty(self):
        return True


def long_thinker(bench, route="direct", **options):
    """Estimated at under $5 for 16 calls, while each costs $0.90."""
    bench.script(lambda request: Say(bench.right(request), tokens=(request.tokens, 60_000)))
    model = {"model": model_on(route), "params": {"max_tokens": 64_000}, "price": {"input": 0, "output": 15}}
    return bench.score(route, models=model, limit=16, **options)


@pytest.mark.parametrize("route", ALL_ROUTES)
def test_a_run_that_outgrows_its_estimate_stops_before_five_dollars(bench, route, capsys):
    long_thinker(bench, route)
    assert len(bench.requests) == 5
    assert all("64000" in repr(request.body) for request in bench.requests)
    assert "has cost up to $4.50, and may pass $5.00. Agree with --yes" in capsys.readouterr().err
    assert long_thinker(bench, route, yes=True) == 1
    assert len(bench.requests) == 16


@pytest.mark.parametrize(("answer", "calls"), [("y\n", 16), ("\n", 5)])
def test_at_a_terminal_it_asks_once(bench, monkeypatch, capsys, answer, calls):
    monkeypatch.setattr("sys.stdin", Terminal(answer))
    long_thinker(bench)
    assert len(bench.requests) == calls
    assert capsys.readouterr().err.count("Go ahead?") == 1


def test_a_large_cap_does_not_make_cheap_calls_go_one_at_a_time(bench):
    async def brief(request):
        await asyncio.sleep(0.02)
        return bench.right(request)

    bench.script(brief)
    model = {"model": "direct/fake", "params": {"max_tokens": 1_000_000}, "price": {"input": 0, "output": 10}}
    assert bench.score(models=model) == 1
    assert max(request.in_flight for request in bench.requests) > 2
