"""The runner plays the agent tasks, in each provider's wire format."""

import asyncio
import json
import random
import re
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

import clerkbench
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.writing import write_dataset
from clerkbench.episodes.conversation import Replay, call_limit, reference_turns
from clerkbench.runner.calls import Call
from clerkbench.tasks import AGENT_TASK_NAMES
from fake_provider import ALL_ROUTES, DROP, Error, Say, ToolCall, model_on, replaying

pytestmark = pytest.mark.usefixtures("short_waits")

EPISODES = [clerkbench.generate(task, "easy", key) for task in AGENT_TASK_NAMES for key in range(2)]
TURNS = sum(len(reference_turns(episode)) for episode in EPISODES)
MODELS = [*((route, model_on(route)) for route in ALL_ROUTES), ("openai", "openai/responses/gpt-5")]
every_wire = pytest.mark.parametrize(("route", "model"), MODELS)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    write_dataset(folder, "agent", "generated", [("test", episode) for episode in EPISODES], "agent")
    return folder


@pytest.fixture
def bench(bench):
    bench.right = bench.provider.script = replaying(EPISODES)
    return bench


def place(request):
    return request.prompt, len(request.own_turns)


def opening_with(bench, first):
    """A script that wastes its first turn so, and then plays well."""

    def script(request):
        return bench.right(request, skip=1) if request.own_turns else first

    bench.script(script)


def results(request):
    return [json.loads(turn.text) for turn in request.turns if turn.role == "tool"]


@every_wire
def test_the_reference_scores_1_while_a_quarter_of_the_calls_fail(bench, route, model):
    failures = [Error(500), Error(503), Error(429, "Slow down."), DROP]
    tries, answered = Counter(), []

    def script(request):
        tries[place(request)] += 1
        rng = random.Random(f"{place(request)} {tries[place(request)]}")
        if request.tools and rng.random() < 0.25:
            return rng.choice(failures)
        answered.append(request)
        return bench.right(request)

    bench.script(script)
    assert bench.score(route, models=model) == 1
    played = [request for request in answered if request.tools]
    assert len(played) == TURNS < tries.total()
    for episode in EPISODES:
        *_, last = (request for request in played if request.prompt == episode.documents)
        wanted = [json.loads(m["content"]) for m in clerkbench.reference(episode) if m["role"] == "tool"]
        assert results(last) == wanted


@pytest.mark.parametrize(("route", "model"), [pair for pair in MODELS if pair[0] != "ollama_chat"])
def test_a_history_without_its_signed_reasoning_is_refused(bench, route, model, monkeypatch):
    after = Call.after

    def rebuilt(call, entry_id, message, at):
        calls = [
            {"id": made["id"][:16], "type": "function", "function": made["function"]} for made in message["tool_calls"]
        ]
        return after(call, entry_id, {"role": "assistant", "content": None, "tool_calls": calls}, at)

    monkeypatch.setattr(Call, "after", rebuilt)
    bench.run(route, model, limit=1)
    assert "must be passed back unchanged" in bench.written()


@pytest.mark.parametrize("route", ["direct", "openai", "anthropic", "gemini"])
def test_a_killed_run_repeats_only_the_turns_in_flight(bench, route):
    in_flight, both_wait = [], threading.Event()

    async def hanging(request):
        if len(request.own_turns) == 2:
            in_flight.append(place(request))
            if len(in_flight) == 2:
                both_wait.set()
            await asyncio.Event().wait()
        return bench.right(request)

    bench.script(hanging)
    options = {"dataset": str(bench.dataset), "out": str(bench.out), "concurrency": 2, **bench.endpoint(route)}
    program = f"import clerkbench; clerkbench.run({model_on(route)!r}, **{options!r})"
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as process:
        both_wait.wait(120)
        process.kill()
    before = len(bench.requests)
    bench.script(bench.right)
    assert bench.score(route, concurrency=2) == 1
    asked = Counter(place(request) for request in bench.requests if request.tools)
    assert asked == Counter(set(asked)) + Counter(in_flight)
    assert (len(asked), len(in_flight)) == (TURNS, 2)
    assert place(bench.requests[before]) in in_flight


def test_started_episodes_finish_first_and_the_bar_counts_turns(bench, capsys):
    assert bench.score(concurrency=1) == 1
    prompts = [request.prompt for request in bench.requests]
    assert prompts == sorted(prompts, key=prompts.index)
    shown = re.findall(r"(\d+)/(\d+) \[", capsys.readouterr().err)
    assert (shown[0], shown[-1]) == (("0", str(TURNS)), (str(TURNS), str(TURNS)))


def test_no_turn_is_played_twice_on_the_way(bench, monkeypatch):
    added, add = [], Replay.add
    monkeypatch.setattr(Replay, "add", lambda replay, message: (added.append(message), add(replay, message)))
    counts = []
    bench.script(lambda request: counts.append(len(added)) or bench.right(request))
    bench.run(limit=1)
    assert [count - counts[0] for count in counts] == list(range(len(counts)))


def test_claude_is_marked_where_the_shared_prefix_the_last_request_and_this_one_end(bench):
    bench.run("anthropic", task="scheme_interview", limit=1)
    assert len(bench.requests) > 2
    for turn, request in enumerate(bench.requests):
        ends = [message["content"][-1] for message in request.body["messages"]]
        marked = [number for number, end in enumerate(ends) if "cache_control" in end]
        assert marked == ([2 * turn - 2, 2 * turn] if turn else [0])
        assert "cache_control" in request.body["system"][0]


@pytest.mark.parametrize(("route", "model"), [pair for pair in MODELS if pair[0] in ("direct", "openai")])
def test_malformed_calls_get_an_error_and_the_episode_goes_on(bench, route, model):
    broken = [ToolCall("ask", text) for text in ('{"fact": "ag', "[1]", '{"fact": NaN}', "", '{"fact": "\\ud800"}')]
    opening_with(bench, Say(calls=[*broken, ToolCall("ask me"), ToolCall("")]))
    assert bench.score(route, models=model, task="scheme_interview", limit=1) == 1
    assert [list(result) for result in results(bench.requests[1])] == [["error"]] * 7


@pytest.mark.parametrize("route", ["anthropic", "gemini", "ollama_chat"])
def test_malformed_calls_can_be_sent_back_on_routes_that_parse_them(bench, route):
    opening_with(bench, Say(calls=[ToolCall("ask", '{"fact": "ag'), ToolCall("ask me")]))
    assert bench.score(route, task="scheme_interview", limit=1) == 1
    assert [list(result) for result in results(bench.requests[1])] == [["error"]] * 2


@pytest.mark.parametrize("text", [None, "Let me ask."])
def test_a_call_that_gemini_could_not_read_gets_an_error_too(bench, text):
    opening_with(bench, Say(text, finish="MALFORMED_FUNCTION_CALL"))
    assert bench.score("gemini", task="scheme_interview", limit=1) == 1
    assert results(bench.requests[1]) == [{"error": "The call is malformed, and could not be read."}]


@pytest.mark.parametrize("route", ["direct", "openai", "anthropic"])
@pytest.mark.parametrize("call_id", ["call00001", "", None])
def test_missing_and_repeated_ids_are_mended(bench, route, call_id, monkeypatch):
    monkeypatch.setattr("fake_provider.Request.call_id", lambda *_: call_id)
    assert bench.score(route, task="payables_desk", limit=1) == 1


@every_wire
@pytest.mark.parametrize("outcome", ["truncated", "context_exceeded"])
def test_a_turn_that_is_cut_off_ends_the_episode(bench, route, model, outcome):
    def script(request):
        if not request.own_turns:
            return bench.right(request)
        if outcome == "truncated":
            return replace(bench.right(request), finish="length")
        too_long = "This model's maximum context length is 8192 tokens. However, you requested 8200 tokens"
        return Error(400, f"{too_long} (7200 in the messages, 1000 in the completion).", "context_length_exceeded")

    bench.script(script)
    params = {"max_tokens": 1000} | ({"num_ctx": 8192} if route == "ollama_chat" else {})
    for _ in range(2):
        assert bench.score(route, models=model, limit=1, label="a", params=params) == 0
        assert (bench.outcomes(), len(bench.requests)) == ([outcome], 2)


def test_past_the_limit_of_calls_what_was_done_is_graded(bench):
    (episode, *_) = (episode for episode in EPISODES if episode.task == "payables_desk")

    def script(request):
        said = bench.right(request)
        return said if said.calls else Say(calls=[ToolCall("list_inbox")] * call_limit(episode))

    bench.script(script)
    row = bench.run(task="payables_desk", limit=1).iloc[0]
    assert (row.score, row.out_of_turns_rate, bench.outcomes()) == (1, 1, ["out_of_turns"])


@pytest.mark.parametrize("route", ["direct", "openai", "anthropic", "gemini"])
@pytest.mark.parametrize("cause", ["drops the tools", "unparsed"])
def test_a_server_that_loses_tools_stops_the_run_and_a_mended_one_finishes_it(bench, route, cause):
    def script(request):
        if cause == "drops the tools":
            return Say("I have no tools.", tokens=(sum(turn.tokens for turn in request.turns), 5))
        calls = bench.right(request).calls if request.tools else []
        written = (json.dumps({"name": call.name, "arguments": call.arguments}) for call in calls)
        return "".join(f"<tool_call>{call}</tool_call>" for call in written) or "OK"

    bench.script(script)
    row = bench.run(route, label="a").iloc[0]
    assert pd.isna(row.score)
    assert cause in row.note
    bench.script(bench.right)
    assert bench.score(route, label="a") == 1


def test_baselines_store_their_turns_once(dataset, tmp_path, monkeypatch):
    monkeypatch.setattr(Dataset, "dev_episodes", lambda _, task, level: [clerkbench.generate(task, level, "other")])
    for _ in range(2):
        scores = clerkbench.run(dataset=dataset, out=tmp_path).set_index("model").score
        assert scores["baseline/oracle"] == 1 > scores.drop("baseline/oracle").max(skipna=False)
    _, second = sorted((path.read_text() for path in (tmp_path / "runs").iterdir()), key=len, reverse=True)
    assert '"type": "reply"' not in second
