"""--batch, against a fake provider with both batch APIs."""

import json
import multiprocessing
import os
import signal
from collections import Counter

import pytest

import clerkbench
import fake_provider.openai
from clerkbench.core.errors import InputError
from clerkbench.dataset.writing import write_dataset
from clerkbench.journal.batches import open_batches
from clerkbench.journal.reading import journal_files
from clerkbench.journal.writing import JournalWriter
from clerkbench.providers.batches.service import BatchService
from fake_provider import DROP, IMAGE_TOKENS, Error, Raw, Say
from fake_provider.batches import FakeBatch, FakeBatchProvider

pytestmark = pytest.mark.usefixtures("short_polls")

EPISODES = 6
PROTOCOLS = ("direct", "anthropic")


@pytest.fixture
def provider():
    with FakeBatchProvider() as provider:
        yield provider


@pytest.fixture
def run(bench):
    """A model that gets every other episode wrong, so that a row filed under another episode would show."""
    bench.script(lambda request: bench.right(request) if bench.episode(request) % 2 else '{"total": "1"}')
    return lambda route="direct", **options: bench.run(route, **{"batch": True, "limit": EPISODES} | options)


def at(provider, step, action, times=1):
    """Let `action(batch)` happen at the first of these steps."""
    before, left = provider.on_step, iter(range(times))
    provider.on_step = lambda now, batch: (
        action(batch) if now == step and next(left, None) is not None else before(now, batch)
    )


def sizes(provider):
    return [len(batch.rows) for batch in provider.batches]


def assert_bought_once_with_right_scores(bench, episodes=EPISODES):
    bought = Counter(bench.episode(request) for request in [*bench.requests, *bench.provider.billed])
    assert list(bought.values()) == [1] * episodes
    replies = bench.replies()
    assert len(replies) == episodes
    for reply in replies:
        episode = bench.episodes[number := int(reply.episode_id.split("-")[1])]
        assert reply.text == (episode.answer if number % 2 else '{"total": "1"}')
    assert not open_batches(journal_files(bench.out))


def test_rows_and_results_are_those_of_a_live_run(bench, run, route, provider, tmp_path):
    seed = {} if route == "anthropic" else {"seed": 7}
    options = {"params": {"max_tokens": 900, **seed}, "repeats": 2, "label": "a", "limit": 3}
    batched = run(route, **options)
    (first,), replies = bench.requests[:], bench.replies()
    bench.out = tmp_path / "live"
    live = run(route, batch=False, **options)

    def bodies(requests):
        return sorted(json.dumps(request.body) for request in requests)

    assert sizes(provider) == [5]
    assert bodies([first, *provider.rows]) == bodies(bench.requests[1:])
    assert batched[["entry", "score"]].equals(live[["entry", "score"]])
    differing = {"at", "latency_s", "batch_row", "turns"}
    assert [r.model_dump(exclude=differing) for r in replies] == [
        r.model_dump(exclude=differing) for r in bench.replies()
    ]
    assert [reply.latency_s is None for reply in replies] == [reply.batch_row is not None for reply in replies]
    assert not [file for file in provider.files if "batch" not in file], "The uploaded prompts are removed."


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("route", PROTOCOLS)
def test_after_a_kill_at_each_step_in_turn_the_same_command_finishes(bench, run, route, provider):
    """The steps of the server, and the moments just before a line is stored, as far as the run gets each time."""
    import clerkbench.providers.via_litellm  # noqa: F401 - once, and not in each child.

    def child(step):
        append, rows = JournalWriter.append, iter(range(1))

        def dying(self, record):
            is_due = record.type == step and (step != "reply" or next(rows, None) is None)
            os.kill(os.getpid(), signal.SIGKILL) if is_due else append(self, record)

        JournalWriter.append = dying
        run(route)

    order = ["list", "batch", "create", "created", "batch_created", "status", "results", "reply", "batch_closed"]
    if route == "direct":
        order.insert(1, "upload")
    for step in order:
        process = multiprocessing.get_context("fork").Process(target=child, args=[step])

        def kill(batch, process=process, step=step):
            process.kill()
            return DROP if step == "create" else None

        provider.on_step = lambda step, batch: None
        at(provider, step, kill)
        process.start()
        process.join(60)
        assert process.exitcode == -signal.SIGKILL, step
    run(route)
    assert sizes(provider) == [EPISODES - 1]
    assert_bought_once_with_right_scores(bench)


@pytest.mark.parametrize("route", PROTOCOLS)
@pytest.mark.parametrize(("step", "answer"), [("created", Error(500)), ("created", DROP), ("create", Error(500))])
def test_a_create_that_failed_is_looked_for_among_others_like_it(bench, run, route, provider, step, answer):
    body = {"model": "fake", "messages": [{"role": "user", "content": bench.episodes[0].documents}]}

    def fail_beside_strangers(batch):
        for number in range(3):
            rows = {f"theirs-{row}": body for row in range(EPISODES - 1)}
            wire, order = "anthropic" if route == "anthropic" else "openai", {"input_file_id": "theirs"}
            provider.batches.append(FakeBatch(f"theirs_{number}", wire, rows, order, runs=0, polls_left=number + 2))
        return answer

    at(provider, step, fail_beside_strangers)
    run(route)
    assert len(provider.batches) == 3 + 1
    assert_bought_once_with_right_scores(bench)


@pytest.mark.parametrize("route", PROTOCOLS)
def test_only_the_rows_that_expired_are_bought_again(bench, run, route, provider):
    at(provider, "created", lambda batch: setattr(batch, "runs", 2))
    at(provider, "status", lambda batch: Error(503), times=2)
    at(provider, "results", lambda batch: DROP)
    run(route)
    assert sizes(provider) == [5, 3]
    assert_bought_once_with_right_scores(bench)


@pytest.mark.parametrize("route", PROTOCOLS)
def test_a_cancelled_batch_stops_the_run_and_the_next_one_buys_the_rest(bench, run, route, provider, capsys):
    at(provider, "status", lambda batch: batch.cancel(runs=2))
    assert run(route).score.isna().all()
    assert "Its batch was cancelled." in capsys.readouterr().err
    assert sizes(provider) == [5]
    run(route)
    assert sizes(provider) == [5, 3]
    assert_bought_once_with_right_scores(bench)


@pytest.mark.parametrize("route", PROTOCOLS)
@pytest.mark.parametrize("limit", ["most_rows", "most_bytes"])
def test_a_selection_past_the_size_limit_is_split(bench, run, route, provider, monkeypatch, limit):
    size = 2 if limit == "most_rows" else 20_000
    setattr(provider, limit, size + (100 if limit == "most_bytes" else 0))
    import clerkbench.providers.batches.opening  # noqa: F401

    for service in BatchService.__subclasses__():
        monkeypatch.setattr(service, limit, size)
    run(route)
    assert len(provider.batches) > 1
    assert [step for step, _ in provider.steps].count("create") == len(provider.batches)
    assert_bought_once_with_right_scores(bench)


@pytest.mark.parametrize("route", PROTOCOLS)
def test_batches_shrink_to_an_accounts_own_limit(bench, run, route, provider):
    provider.most_rows = 2
    run(route)
    assert sizes(provider)[-3:] == [2, 2, 1]
    assert_bought_once_with_right_scores(bench)


def test_failed_rows_end_as_live_calls_do_within_three_rounds(bench, run, route, provider):
    answers = [
        Say("{}"),
        Error(500, code="api_error"),
        Error(400, "prompt is too long", "invalid_request_error"),
        Error(400, "Bad image.", "invalid_request_error"),
        Say('{"to\u2028', finish="length"),
        Say(refusal="No."),
    ]
    given = {}
    bench.script(lambda request: given.setdefault(request.prompt, answers[len(given) % EPISODES]))
    run(route)
    assert sizes(provider) == [5, 1, 1]
    endings = ["complete", "context_exceeded", "provider_error", "provider_error", "refused", "truncated"]
    assert sorted(reply.ending for reply in bench.replies()) == endings


def test_a_bad_parameter_is_found_before_any_batch(bench, run, provider):
    bench.script(lambda request: Error(400, "Unknown parameter."))
    run()
    assert not provider.batches and not provider.files


def test_the_watcher_withdraws_rows_that_had_no_fair_try(bench, run, capsys):
    bench.script(lambda request: Say("{", finish="length", tokens=(request.tokens, 16)))
    assert run().score.isna().all()
    assert all(reply.spoilt for reply in bench.replies())


def leave_out(run, provider, route="direct", **options):
    """A run that sends its batch and then cannot ask after it."""
    at(provider, "status", lambda batch: Error(401, "Invalid API key."))
    run(route, **options)


def test_a_live_run_collects_the_rows_that_are_out_and_calls_only_for_the_rest(bench, run, provider, capsys):
    leave_out(run, provider, label="a")
    assert "batches with 5 rows stay out" in capsys.readouterr().err
    assert run(batch=False, label="a", dry_run=True, limit=8).calls.item() == 2
    run(batch=False, label="a", limit=3)
    assert len(bench.requests) == 1
    assert [len(out.rows) for out in open_batches(journal_files(bench.out))] == [3]
    run(batch=False, label="a", limit=8)
    assert (len(bench.requests), sizes(provider)) == (3, [5])
    assert_bought_once_with_right_scores(bench, 8)


def test_shards_collect_their_own_rows_of_one_batch(bench, run, provider):
    leave_out(run, provider, label="a")
    for shard in ("1/2", "2/2"):
        run(label="a", shard=shard, limit=10)
    assert sizes(provider)[0] == 5
    assert_bought_once_with_right_scores(bench, 10)


def test_until_decided_buys_its_stages_in_batches(bench, provider):
    bench.script(lambda request: bench.right(request) if request.model == "good" else "{}")
    bench.run(models=["direct/good", "direct/bad"], batch=True, until_decided=True)
    assert json.loads((bench.out / "decision.json").read_text())["kept"] == ["direct/good"]
    asked = Counter((request.model, request.prompt) for request in [*bench.requests, *provider.billed])
    assert set(asked.values()) == {1} and len(bench.requests) <= len(provider.batches)


def test_estimates_and_costs_use_batch_prices(bench, hosted):
    live, batched = (hosted(dry_run=True, batch=batch) for batch in (False, True))
    assert 0.5 < batched.cost_usd_high.item() / live.cost_usd_high.item() < 0.55
    bench.script(lambda request: Say("{}", tokens=(1000, 100)))
    hosted(batch=True, limit=3)
    full = 1000 * 0.15e-6 + 100 * 0.6e-6
    assert sorted(reply.cost_usd for reply in bench.replies()) == pytest.approx([full / 2, full / 2, full])


def test_no_more_is_out_than_the_cap_could_pay_for(bench, provider):
    bench.script(lambda request: Say("{}", tokens=(request.tokens, 1000)))
    model = {"model": "direct/fake", "price": {"input": 0, "output": 1000}, "params": {"max_tokens": 1000}}
    bench.run(models=model, batch=True, max_cost=4.5)
    assert (len(bench.requests), sizes(provider)) == (1, [3])


def test_only_the_named_key_is_sent_and_an_echo_of_it_is_not_stored(bench, run, route, provider, monkeypatch):
    key = "named-key-0123456789"
    monkeypatch.setenv("MY_KEY", key)
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, "ambient-0123456789abcdef")
    bench.script(lambda request: f"Your key is {key}")
    run(route, api_key_env="MY_KEY")
    assert all(key in str(headers) and "ambient" not in str(headers) for _, headers in provider.steps)
    assert len(provider.billed) == 5 and key not in bench.written()


def test_a_server_on_this_machine_is_reached_without_the_proxy(bench, run, monkeypatch):
    with FakeBatchProvider() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        run()
    assert not proxy.steps
    assert_bought_once_with_right_scores(bench)


def test_a_model_of_the_responses_api_is_batched_there(bench, provider, monkeypatch):
    def response(text):
        said = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
        output = [said | {"content": [{"type": "output_text", "text": text, "annotations": []}]}]
        usage = {"input_tokens": 9, "output_tokens": 5, "total_tokens": 14}
        about = {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-5-pro", "status": "completed"}
        return about | {"output": output, "usage": usage}

    monkeypatch.setattr(fake_provider.openai, "read", lambda path, body: (body["model"], [], []))
    bench.script(lambda request: Raw(json.dumps(response("Hello.")), content_type="application/json"))
    bench.run("openai", "openai/gpt-5-pro", batch=True, limit=3)
    assert [(batch.order["endpoint"], len(batch.rows)) for batch in provider.batches] == [("/v1/responses", 2)]
    assert [(reply.text, reply.output_tokens) for reply in bench.replies()] == [("Hello.", 5)] * 3


def test_an_account_with_no_room_for_one_row_stops_the_model(bench, run, provider, capsys):
    provider.most_rows = 0
    run()
    assert sizes(provider) == [5, 2, 1]
    assert "Stopped: The batch failed as a whole. token_limit_exceeded" in capsys.readouterr().err


def test_a_server_without_batches_gets_no_call(bench, run, provider, capsys):
    provider.on_step = lambda step, batch: Error(404, "Not found.")
    run()
    assert "The server has no batch API" in capsys.readouterr().err
    assert not bench.requests


def test_what_cannot_be_batched_is_refused(bench, run):
    with pytest.raises(InputError, match="cannot be put in a batch"):
        run("gemini")
    with pytest.raises(InputError, match="service_tier"):
        run(params={"service_tier": "flex"})
    assert not bench.requests


@pytest.mark.parametrize("text_is_answered", [False, True])
def test_dropped_pages_are_found_before_a_batch_though_text_comes_first(bench, provider, scans, text_is_answered):
    mixed = [*bench.episodes[6:8], *clerkbench.load(dataset=scans, limit=4)]
    write_dataset(folder := bench.out.parent / "mixed", "mixed", "generated", [("test", each) for each in mixed])
    bench.script(lambda request: Say("{}", tokens=(request.tokens - IMAGE_TOKENS * len(request.images), 5)))
    if text_is_answered:
        bench.run(dataset=folder, label="a", limit=2)
    assert "cannot see" in bench.run(dataset=folder, label="a", batch=True).iloc[0].note
    assert not provider.batches
