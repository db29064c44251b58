"""A provider's faults never become a model's score."""

import asyncio
import math
import random
from collections import Counter
from itertools import pairwise

import pytest

from clerkbench.runner.scheduler import MAX_FAILURES
from fake_provider import DROP, Error, FakeProvider, Raw, Say

pytestmark = pytest.mark.usefixtures("short_waits")

FAULTS = [
    Error(429, "Slow down.", "rate_limit_error"),
    Error(500),
    Error(503),
    Error(529),
    Error(408),
    Raw("<html>Bad gateway</html>", 502),
    Raw("<html>Please sign in</html>"),
    Error(200, "The upstream failed.", 502),
    Error(200),
    Raw('{"choices": []}', content_type="application/json"),
    Raw('{"choices": [{"message": {"content": "{', content_type="application/json"),
    Raw("[" * 100_000, content_type="application/json"),
    Raw(b"\xff\xfe"),
    Raw(""),
    Say('{"total": 1}', finish="error"),
    Say(None, tokens=None),
    DROP,
]


def test_each_fault_is_retried_exactly_once(bench, route):
    tries = Counter()

    def fail_first(request):
        tries[number := bench.episode(request)] += 1
        return FAULTS[number] if number < len(FAULTS) and tries[number] == 1 else bench.right(request)

    bench.script(fail_first)
    assert bench.score(route, concurrency=1) == 1
    assert len(bench.requests) == 24 + len(FAULTS)


def test_a_quarter_of_calls_failing_changes_no_score(bench, route, tmp_path):
    def half_right(request):
        return bench.right(request) if bench.episode(request) % 2 else "No idea."

    chance = random.Random(1)
    bench.script(half_right)
    clean = bench.run(route, repeats=2, out=tmp_path / "clean")
    bench.script(lambda request: chance.choice(FAULTS) if chance.random() < 0.25 else half_right(request))
    faulty = bench.run(route, repeats=2)
    columns = ["score", "score_low", "score_high", "pass_rate", "coverage"]
    assert faulty[columns].equals(clean[columns])
    assert len(bench.requests) > 48 * 2 + 8


@pytest.mark.parametrize(
    "error",
    [
        Error(401, "Incorrect key.", "authentication_error"),
        Error(403, "No access.", "permission_error"),
        Error(404, "No such model.", "not_found_error"),
        Error(400, "Unsupported value: temperature.", "invalid_request_error"),
        Error(402, "Pay first."),
        Error(429, "See your plan.", "insufficient_quota"),
    ],
    ids=lambda error: str(error.status),
)
def test_a_hopeless_model_stops_within_three_requests(bench, route, error, capsys):
    bench.script(lambda request: error)
    assert math.isnan(bench.score(route))
    assert 1 <= len(bench.requests) <= 3
    account = capsys.readouterr().err
    assert account.count(error.message) == 1
    assert "lacks 24 of 24 replies" in account


def test_a_quota_that_runs_out_stops_the_model_and_the_same_command_finishes(bench, route, capsys):
    bench.script(lambda r: bench.right(r) if r.number < 10 else Error(429, "Limit: 10 requests per day."))
    assert math.isnan(bench.score(route, concurrency=1))
    assert len(bench.requests) == 13
    assert "lacks 14 of 24 replies" in capsys.readouterr().err
    bench.script(bench.right)
    assert bench.score(route) == 1
    assert len(bench.requests) == 13 + 14


def test_a_stray_403_does_not_stop_a_working_model(bench):
    bench.script(lambda request: Raw("Blocked", 403) if request.number == 9 else bench.right(request))
    assert bench.score() == 1


def test_an_unreachable_endpoint_gets_one_message(bench, route, capsys):
    with FakeProvider() as gone:
        address = gone.base(route)
    assert math.isnan(bench.score(route, api_base=address))
    assert capsys.readouterr().err.count(f"Cannot reach {address}") == 1


def test_a_call_that_always_fails_is_left_unscored(bench, route, capsys):
    bench.script(lambda r: {4: Error(500, "Broken."), 7: Error(400, "Odd.")}.get(bench.episode(r)) or bench.right(r))
    board = bench.run(route)
    assert math.isnan(board.score.item())
    assert board.coverage.item() == pytest.approx(22 / 24, abs=1e-3)
    assert len(bench.requests) == 22 + MAX_FAILURES + 1
    assert [reply.text for reply in bench.replies() if reply.ending == "provider_error"] == ["", ""]
    account = capsys.readouterr().err
    assert all(part in account for part in ("lacks 2 of 24 replies: 2 failed", "Broken.", "Odd."))


def test_a_call_past_the_deadline_is_tried_once_more(bench, route, capsys):
    tries = Counter()

    async def hang(request):
        tries[number := bench.episode(request)] += 1
        await asyncio.sleep(60 if number == 0 or (number, tries[number]) == (1, 1) else 0)
        return bench.right(request)

    bench.run(route, limit=1, out=bench.out / "warm-up")
    bench.script(hang)
    bench.run(route, difficulty="easy", limit=4, timeout=0.7)
    assert tries == {0: 2, 1: 2, 2: 1, 3: 1}
    assert bench.outcomes() == ["provider_error"] + ["graded"] * 3
    assert "No reply within 0.7 s" in capsys.readouterr().err


def test_a_reply_that_takes_twenty_minutes_arrives(bench, route, monkeypatch):
    from clerkbench.providers import event_loop as background

    async def running_loop():
        return asyncio.get_running_loop()

    loop = background.submit(running_loop()).result()
    clock = loop.time

    async def slow(request):
        monkeypatch.setattr(loop, "time", lambda: clock() + 1200)  # Every timer on the runner's loop falls due.
        background.call_soon(lambda: None)
        await asyncio.sleep(0.1)
        return bench.right(request)

    bench.script(slow)
    assert bench.score(route, limit=1) == 1
    assert len(bench.requests) == 1


def test_retry_after_holds_back_the_whole_model(bench, route):
    bench.script(lambda r: Error(429, headers={"Retry-After": "0.4"}) if r.number == 2 else bench.right(r))
    assert bench.score(route, limit=6, concurrency=1) == 1
    assert bench.requests[3].at - bench.requests[2].at >= 0.4


def test_set_limits_are_kept(bench):
    async def brief(request):
        await asyncio.sleep(0.01)
        return Say("{}", tokens=(1000, 1000))

    bench.script(brief)
    bench.run(concurrency=3)
    assert max(request.in_flight for request in bench.requests) <= 3
    for limit in ({"rpm": 600}, {"tpm": 1_200_000}):
        bench.requests.clear()
        bench.run(models={"model": "direct/fake", **limit}, limit=6)
        assert sum(later.at - earlier.at for earlier, later in pairwise(bench.requests)) > 0.4


def test_a_dead_or_slow_model_holds_up_no_other(bench):
    others_done = asyncio.Event()

    async def by_model(request):
        if request.model == "dead":
            return Error(401)
        if request.model == "slow":
            await others_done.wait()
        elif sum(earlier.model == "quick" for earlier in bench.requests) == 24:
            others_done.set()
        return bench.right(request)

    bench.script(by_model)
    scores = bench.run(models=["direct/slow", "direct/dead", "direct/quick"], timeout=20).set_index("model").score
    assert scores["direct/slow"] == scores["direct/quick"] == 1
    assert math.isnan(scores["direct/dead"])


def test_a_server_that_goes_away_for_good_is_given_up(bench, capsys):
    bench.script(lambda request: bench.right(request) if request.number < 4 else Error(502, "Down."))
    assert math.isnan(bench.score(timeout=0.3))
    assert "Stopped: HTTP 502" in capsys.readouterr().err
