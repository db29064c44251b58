"""A failure of the server or the settings is never scored as the model's, by a run or by a later board."""

import json
import math
import shutil
from collections import Counter

import pytest

import clerkbench
from clerkbench import InputError
from fake_provider import ALL_ROUTES, Error, Say

pytestmark = pytest.mark.usefixtures("short_waits")

TOO_LARGE = (
    "'max_tokens' or 'max_completion_tokens' is too large: 32768. This model's maximum context length is 32768 tokens "
    "and your request has 1500 input tokens (32768 > 32768 - 1500)."
)


def filed_as_reasoning(bench, request):
    return Say(None, reasoning=bench.right(request))


def cut_prompt(bench, request):
    return Say("Is this part of an invoice?", tokens=(600, 9)) if request.tokens > 1000 else bench.right(request)


def capped(bench, request):
    cut = Say('{"total', finish="length", tokens=(request.tokens, 1024))
    return cut if bench.episode(request) % 2 else bench.right(request)


def no_room(bench, request):
    return Error(400, TOO_LARGE, "invalid_request_error")


FAULTS = {
    filed_as_reasoning: "reasoning parser",
    cut_prompt: "cuts long prompts",
    capped: "cut off at 1,024 tokens",
    no_room: "max_tokens leaves them no room",
}


def model_row(board):
    return board.query("kind == 'model'").iloc[0]


def rewrite_journal(out, change):
    for path in (out / "runs").glob("*.jsonl"):
        lines = (change(json.loads(line)) for line in path.read_text().splitlines())
        path.write_text("".join(json.dumps(line) + "\n" for line in lines if line))


@pytest.mark.parametrize("route", ALL_ROUTES)
@pytest.mark.parametrize("fault", FAULTS)
def test_the_model_is_stopped_and_unranked_until_the_server_is_mended(bench, route, fault, capsys):
    bench.script(lambda request: fault(bench, request))
    row = model_row(bench.run(route, label="v1", concurrency=2))
    assert math.isnan(row.score)
    assert FAULTS[fault] in row.note
    assert capsys.readouterr().err.count(FAULTS[fault]) == 1
    assert len(bench.requests) < 24

    bench.script(bench.right)
    row = model_row(bench.run(route, label="v1"))
    assert (row.score, row.note) == (1, "")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_board_finds_by_itself_what_no_run_withdrew(bench, fault):
    bench.run(label="good")
    bench.script(lambda request: fault(bench, request))
    bench.run(label="bad")
    rewrite_journal(bench.out, lambda line: None if line.get("spoilt") else line)
    row = model_row(clerkbench.leaderboard(bench.out, model="direct/fake@bad"))
    assert math.isnan(row.score)
    assert FAULTS[fault] in row.note
    with pytest.raises(InputError, match=FAULTS[fault]):
        clerkbench.compare("direct/fake@good", "direct/fake@bad", out=bench.out)

    bench.script(bench.right)
    assert set(bench.run(label="bad").query("kind == 'model'").score) == {1}


def test_shards_that_each_saw_too_little_are_judged_together(bench, tmp_path, command):
    bench.script(lambda request: filed_as_reasoning(bench, request))
    for shard in (1, 2):
        bench.run(label="v1", limit=4, shard=f"{shard}/2", out=tmp_path / str(shard))
        shutil.copytree(tmp_path / str(shard) / "runs", bench.out / "runs", dirs_exist_ok=True)
    result = command("clerkbench", "leaderboard", "--out", str(bench.out))
    assert result.returncode == 3
    assert "reasoning parser" in " ".join((result.stdout + result.stderr).split())


def test_a_small_run_on_the_mended_server_does_not_make_the_spoilt_replies_count(bench):
    bench.script(lambda request: filed_as_reasoning(bench, request))
    bench.run(label="v1", limit=4)
    bench.script(bench.right)
    assert bench.score(label="v1", limit=1) == 1
    assert math.isnan(model_row(clerkbench.leaderboard(bench.out, limit=4)).score)


def test_a_narrow_board_does_not_blame_a_server_that_works_elsewhere(bench):
    bench.script(lambda r: filed_as_reasoning(bench, r) if bench.episode(r) >= 12 else bench.right(r))
    bench.run(label="v1", difficulty="easy")
    assert bench.score(label="v1") == 0.5
    assert model_row(clerkbench.leaderboard(bench.out, difficulty="medium")).score == 0
    assert bench.score(label="v1", difficulty="medium") == 0
    assert len(bench.requests) == 24


@pytest.mark.parametrize(
    ("answer", "params"),
    [
        (lambda request: Say("No idea.", reasoning='Perhaps {"total": 1}.'), {}),
        (lambda request: Say(None, reasoning="I am lost."), {}),
        (lambda request: Say("No idea.", tokens=None), {}),
        (lambda request: Say("No idea.", tokens=(1000, 100)), {}),
        (lambda request: Say("No idea.", tokens=(2048, 100)), {}),
        (lambda request: Say("No idea.", finish=None), {}),
        (lambda request: Say("la la", finish="length", tokens=(request.tokens, 800)), {"max_tokens": 800}),
        (lambda request: Say("la", finish="length", tokens=(request.tokens, 799)), {"extra_body": {"n_predict": 800}}),
        (lambda request: Say("la la", finish="length", tokens=(request.tokens, 16384)), {}),
        (lambda request: Error(400, "prompt is too long: 9000 tokens > 8192 maximum"), {"max_tokens": 800}),
    ],
)
def test_a_weak_model_is_ranked(bench, answer, params):
    bench.script(answer)
    row = model_row(bench.run(params=params))
    assert (row["rank"], row.score, len(bench.requests)) == (1, 0, 24)


def test_a_model_that_loops_to_its_own_largest_cap_is_ranked(bench):
    bench.script(lambda request: Say("la la", finish="length", tokens=(request.tokens, 4096)))
    assert bench.score("openai", models="openai/gpt-4-turbo", limit=4) == 0


def test_a_server_that_lowers_the_users_cap_is_found(bench):
    bench.script(lambda request: capped(bench, request))
    assert "cut off at 1,024" in model_row(bench.run(params={"max_tokens": 8000})).note


def test_ollamas_default_context_is_a_setting_but_a_chosen_one_is_the_models(bench):
    bench.script(lambda request: Error(400, "the input length exceeds the context length"))
    assert "num_ctx" in model_row(bench.run("ollama_chat", limit=2)).note
    assert bench.score("ollama_chat", limit=2, params={"num_ctx": 512}, out=bench.out / "chosen") == 0


@pytest.mark.parametrize("route", [*ALL_ROUTES, "hosted_vllm", "openrouter"])
def test_a_reply_with_no_finish_reason_is_called_again_once_others_have_one(bench, route):
    tries = Counter()

    def breaks_off(request):
        tries[request.prompt] += 1
        return Say('{"total', finish=None) if tries[request.prompt] == 1 and len(tries) != 3 else bench.right(request)

    bench.script(breaks_off)
    row = model_row(bench.run(route, limit=4, concurrency=1))
    assert (row.score, row.note) == (1, "")
    assert len(bench.requests) <= 8


def test_an_episode_that_always_breaks_off_is_left_unscored(bench):
    bench.script(lambda request: Say('{"total', finish=None) if bench.episode(request) == 3 else bench.right(request))
    row = model_row(bench.run())
    assert math.isnan(row.score)
    assert "broke replies off" in row.note
    assert len(bench.requests) == 23 + 10


def test_a_reply_that_0_1_0_stored_with_no_finish_reason_stands(bench):
    bench.run(label="v1")
    rewrite_journal(
        bench.out, lambda line: line | {"finish_reason": None} if line.get("episode_id") == "easy-1" else line
    )
    assert bench.score(label="v1") == 1
    assert len(bench.requests) == 24


@pytest.mark.parametrize("route", ALL_ROUTES)
def test_the_board_says_when_replies_name_another_model(bench, route):
    def falls_back(request):
        other = {"model": "wren-1b", "modelVersion": "wren-1b"}
        return Say(bench.right(request), extra=other if request.number == 1 else {})

    bench.script(falls_back)
    row = model_row(bench.run(route, limit=3))
    assert row["rank"] == 1
    assert "wren-1b (1)" in row.note


@pytest.mark.parametrize(
    ("model", "options", "flaw"),
    [("ollama/fake", {}, "flattened"), ("direct/fake", {"params": {"seed": 7}, "repeats": 2}, "one seed")],
)
def test_an_entry_with_0_1_0s_requests_keeps_its_score_and_is_not_extended(bench, model, options, flaw, monkeypatch):
    route = "direct" if model == "direct/fake" else "ollama_chat"
    with monkeypatch.context() as old:
        old.setattr("clerkbench.providers.resolve.request_version", lambda *settings: 1)
        bench.script(lambda request: "No idea.")
        bench.run(route, model, label="v1", limit=2, **options)
    bench.script(bench.right)
    notes = bench.run(route, model, label="v1", limit=2, **options).query("kind == 'model'").set_index("score").note
    assert notes[1] == ""
    assert flaw in notes[0]
