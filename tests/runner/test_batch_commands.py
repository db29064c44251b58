"""`clerkbench batches`, the round trip through `requests` and `grade`, and the fake batch servers themselves."""

import json
import re

import pytest
from typer.testing import CliRunner

import clerkbench
from clerkbench.cli.app import app
from clerkbench.core.errors import InputError
from clerkbench.dataset.writing import write_dataset
from fake_provider import Error, Say, model_on, oracle
from fake_provider.batches import FakeBatchProvider, anthropic_line, as_jsonl, openai_line

pytestmark = pytest.mark.usefixtures("short_polls")


@pytest.fixture
def provider():
    with FakeBatchProvider() as provider:
        yield provider


def cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def read_rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_openais_sdk_accepts_the_fake_server(provider):
    from openai import OpenAI
    from openai.types.chat import ChatCompletion

    client = OpenAI(base_url=provider.url, api_key="key", _strict_response_validation=True)
    body = {"model": "fake", "messages": [{"role": "user", "content": "Hello."}]}
    rows = as_jsonl({"custom_id": name, "method": "POST", "url": "/v1/chat/completions", "body": body} for name in "ab")
    file = client.files.create(file=("rows.jsonl", rows), purpose="batch")
    order = {"input_file_id": file.id, "endpoint": "/v1/chat/completions", "completion_window": "24h"}
    ids = [client.batches.create(**order, metadata={"a": "b"}).id for _ in range(3)]
    assert client.batches.cancel(ids[0]).status == "cancelling"
    assert [batch.id for batch in client.batches.list()] == ids[::-1]
    cancelled, whole = client.batches.retrieve(ids[0]), client.batches.retrieve(ids[1])
    assert (cancelled.status, whole.status, whole.request_counts.completed) == ("cancelled", "completed", 2)
    line = json.loads(client.files.content(cancelled.output_file_id).text)
    assert ChatCompletion.model_validate(line["response"]["body"]).choices[0].message.content == "{}"
    assert json.loads(client.files.content(cancelled.error_file_id).text)["custom_id"] == "b"
    assert client.files.delete(file.id).deleted


def test_anthropics_sdk_accepts_the_fake_server(provider):
    from anthropic import Anthropic
    from anthropic.types.messages import MessageBatchIndividualResponse

    batches = Anthropic(
        base_url=provider.base("anthropic"), api_key="key", _strict_response_validation=True
    ).messages.batches
    provider.script = lambda request: Error(400, "No.", "invalid_request_error") if request.prompt == "b" else "{}"
    params = [{"model": "fake", "max_tokens": 9, "messages": [{"role": "user", "content": text}]} for text in "abcd"]
    rows = [{"custom_id": name, "params": body} for name, body in zip("abcd", params, strict=True)]
    ids = [batches.create(requests=rows).id for _ in range(3)]
    provider.batches[1].runs = 0
    assert batches.cancel(ids[0]).processing_status == "canceling"
    assert [batch.id for batch in batches.list()] == ids[::-1]
    results = [row for batch_id in ids[:2] for row in batches.results(batch_id)]
    checked = [MessageBatchIndividualResponse.model_validate(row.to_dict()).result for row in results]
    assert [result.type for result in checked] == ["canceled", "canceled", "errored", "succeeded", *["expired"] * 4]


@pytest.mark.parametrize("route", ["direct", "anthropic"])
def test_listing_and_cancelling(bench, provider, route):
    provider.on_step = lambda step, batch: Error(401, "Invalid API key.") if step == "status" else None
    bench.run(route, batch=True, limit=5)
    provider.on_step = lambda step, batch: None
    name, rows = re.search(rf"(\w+) +{model_on(route)} +(\d+) .* batch_0", cli("batches", "--out", bench.out)).groups()
    assert rows == "4"

    steps = len(provider.steps)
    with pytest.raises(InputError, match="--api-base"):  # The journal's word alone sends nothing anywhere.
        cli("batches", "--out", bench.out, "--cancel", "all")
    assert len(provider.steps) == steps
    assert "being cancelled" in cli("batches", "--out", bench.out, "--cancel", name, "--api-base", provider.base(route))

    assert bench.score(route, limit=5) == 1
    assert (len(bench.requests), len(provider.billed), len(provider.batches)) == (3, 2, 1)
    assert "No batch" in cli("batches", "--out", bench.out)


def test_a_batch_that_cannot_be_found_is_bought_again_only_once_it_is_forgotten(bench, provider, capsys):
    provider.on_step = lambda step, batch: Error(404, "No such batch.") if step == "status" else None
    for _ in range(2):
        bench.run(batch=True, limit=3)
    assert len(provider.batches) == 1
    cli("batches", "--out", bench.out, "--forget", re.search(r"--forget (\w+)", capsys.readouterr().err)[1])
    provider.on_step = lambda step, batch: None
    assert bench.score(batch=True, limit=3) == 1


def vllm_line(custom_id, result):
    line = {
        "id": "vllm-1",
        "custom_id": custom_id,
        "response": {"status_code": result[0], "request_id": "vllm-batch-1"},
    }
    line["response"]["body"] = result[1] if result[0] == 200 else None
    return line | {"error": None if result[0] == 200 else result[1]}


@pytest.mark.parametrize(
    ("route", "as_line"), [("openai", openai_line), ("direct", vllm_line), ("anthropic", anthropic_line)]
)
def test_the_round_trip_gives_a_live_runs_requests_and_replies(bench, provider, tmp_path, route, as_line):
    answers = [
        bench.right,
        lambda request: Say('{"to\u2028', finish="length", reasoning="Hm."),
        lambda request: Say(refusal="No."),
        lambda request: Error(400, "prompt is too long", "invalid_request_error"),
        lambda request: Error(400, "Bad row.", "invalid_request_error"),
    ]
    given = {}
    bench.script(lambda request: given.setdefault(request.prompt, answers[len(given) % 5])(request))
    bench.run(route, limit=5, repeats=2, params={"max_tokens": 900})
    live = [reply for reply in bench.replies() if reply.ending != "provider_error"]

    file, output, bench.out = tmp_path / "requests.jsonl", tmp_path / "output.jsonl", tmp_path / "graded"
    flags = ["--dataset", bench.dataset, "--limit", 5, "--repeats", 2, "--param", "max_tokens=900"]
    cli("requests", file, "--model", model_on(route), *flags)
    wire, body = ("anthropic", "params") if route == "anthropic" else ("openai", "body")
    rows = read_rows(file)
    assert sorted(json.dumps(row[body]) for row in rows) == sorted(json.dumps(sent.body) for sent in bench.requests)
    assert {row["custom_id"] for row in rows} >= {reply.episode_id for reply in live}

    output.write_bytes(as_jsonl(as_line(row["custom_id"], provider.run_row(wire, row[body])) for row in rows[::-1]))
    assert "unranked" in cli("grade", output, "--name", "offline", "--out", bench.out, "--dataset", bench.dataset)
    same = {"episode_id", "repeat", "ending", "text", "reasoning", "input_tokens", "output_tokens", "served_model"}
    assert [r.model_dump(include=same) for r in bench.replies()] == [r.model_dump(include=same) for r in live]
    assert len(live) == 8

    with pytest.raises(InputError, match="not its requests"):
        cli("grade", file, "--name", "offline", "--out", bench.out)
    with pytest.raises(InputError, match="is not a file of requests"):
        cli("requests", output, "--model", model_on(route), *flags)


@pytest.mark.parametrize("model", ["direct/fake", "openai/gpt-5", "anthropic/claude-haiku-4-5"])
@pytest.mark.parametrize("aided", [True, False], ids=["shots and schema", "pages"])
def test_rows_hold_all_that_a_live_call_sends(bench, provider, tmp_path, model, aided, scans):
    route = model.partition("/")[0]
    choice = {"task": "payment_matching", "shots": 1, "json_schema": True} if aided else {}
    options = {"dataset": None if aided else scans, "limit": 2, "params": {"max_tokens": 900}} | choice
    if aided:
        bench.script(oracle(clerkbench.load(task="payment_matching", limit=2)))
    bench.run(route, model, **options)
    live = sorted(json.dumps(request.body) for request in bench.requests if aided or request.images)
    assert len(live) == 2 and all(("json_schema" if aided else "base64") in body for body in live)

    del bench.requests[:]
    bench.run(route, model, batch=True, **options)
    assert sorted(json.dumps(request.body) for request in [bench.requests[0], *provider.rows]) == live

    flags = ["--task", "payment_matching", "--shots", 1, "--json-schema"] if aided else ["--dataset", scans]
    cli("requests", tmp_path / "rows.jsonl", "--model", model, "--limit", 2, "--param", "max_tokens=900", *flags)
    assert sorted(json.dumps(row.get("body") or row["params"]) for row in read_rows(tmp_path / "rows.jsonl")) == live


def test_an_agents_episodes_are_refused(bench, tmp_path):
    write_dataset(tmp_path / "agent", "x", "generated", [("test", clerkbench.generate("scheme_interview", "easy", 0))])
    with pytest.raises(InputError, match="cannot go in a batch"):
        bench.run(batch=True, dataset=tmp_path / "agent")
    with pytest.raises(InputError, match="cannot go in a batch"):
        cli("requests", tmp_path / "rows.jsonl", "--model", "direct/fake", "--dataset", tmp_path / "agent")
    assert not bench.requests and not (tmp_path / "rows.jsonl").exists()
