"""Each provider's response is read as it was sent, and each parameter is sent as it was given."""

import json
import math
from collections import Counter

import pytest

import fake_provider.openai
from clerkbench.providers.endings import ending_of
from clerkbench.providers.parameters import for_repeat
from fake_provider import ALL_ROUTES, Raw, Say, ToolCall

pytestmark = pytest.mark.usefixtures("short_waits")

OPENAI_SHAPED = ["direct", "openai", "hosted_vllm", "openrouter", "mistral"]


def json_body(body):
    return Raw(json.dumps(body), content_type="application/json")


def first_try_gets(bench, spoilt):
    """Runs of this script fail each episode once."""
    tries = Counter()

    def script(request):
        tries[request.prompt] += 1
        return spoilt if tries[request.prompt] == 1 else bench.right(request)

    bench.script(script)


@pytest.mark.parametrize("route", [*OPENAI_SHAPED, "anthropic", "gemini", "ollama_chat"])
@pytest.mark.parametrize("error", [{"message": "upstream failed"}, "upstream failed"])
def test_an_error_inside_a_200_is_retried(bench, route, error):
    first_try_gets(bench, json_body({"error": error}))
    assert bench.score(route, limit=1) == 1
    assert len(bench.requests) == 2


@pytest.mark.parametrize(
    ("route", "spoilt"),
    [
        *((route, Say('{"total', finish="cancelled")) for route in ALL_ROUTES),
        ("ollama_chat", Say('{"total', extra={"done": False, "done_reason": None})),
        ("anthropic", Say('{"total', finish="pause_turn")),
        ("gemini", Say('{"total', finish="OTHER")),
        ("gemini", Say(None, finish="OTHER")),
        ("gemini", Say('{"total', finish="FINISH_REASON_UNSPECIFIED")),
    ],
)
def test_an_ending_that_is_not_known_to_be_the_models_is_retried(bench, route, spoilt):
    first_try_gets(bench, spoilt)
    assert bench.score(route, limit=1) == 1
    assert len(bench.requests) == 2


def test_a_gateways_word_decides_only_where_its_back_ends_is_unknown():
    assert ending_of("stop", "a_back_ends_own_word") == "complete"
    assert ending_of("stop", "OTHER") == ending_of("error", "stop") == "provider_error"
    assert ending_of("stop", "MAX_TOKENS") == "truncated"


@pytest.mark.parametrize("text", [None, "I will call it."])
def test_geminis_malformed_call_is_the_models_failure(bench, text):
    bench.script(lambda request: Say(text, finish="MALFORMED_FUNCTION_CALL"))
    assert bench.score("gemini", limit=1) == 0
    assert [reply.input_tokens for reply in bench.replies()] == [request.tokens for request in bench.requests]


def test_a_refusal_on_the_responses_api_is_refused(bench):
    bench.script(lambda request: Say(refusal="No."))
    bench.run("openai", "openai/responses/gpt-5", limit=1)
    assert bench.requests[0].path == "/v1/responses"
    assert [(reply.ending, reply.text) for reply in bench.replies()] == [("refused", "No.")]


@pytest.mark.parametrize("route", OPENAI_SHAPED)
def test_content_in_parts_is_kept(bench, route):
    def in_parts(request):
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
        message = {"role": "assistant", "content": [thinking, {"type": "text", "text": bench.right(request)}]}
        return Say("", extra={"choices": [{"index": 0, "finish_reason": "stop", "message": message}]})

    bench.script(in_parts)
    assert bench.score(route, limit=1) == 1
    assert [(reply.reasoning, reply.input_tokens) for reply in bench.replies()] == [("Hm.", bench.requests[0].tokens)]
    assert len(bench.requests) == 1


@pytest.mark.parametrize("route", ALL_ROUTES)
def test_an_answer_in_a_tool_call_is_stored_and_graded(bench, route):
    def calling(request):
        words = "Here it is." if request.number else None
        return Say(words, calls=[ToolCall("answer", json.loads(bench.right(request)))])

    bench.script(calling)
    assert bench.score(route, limit=2) == 1


@pytest.mark.parametrize("model", ["ollama/fake", "ollama_chat/fake"])
def test_ollama_gets_a_chat_and_is_asked_not_to_cut_it(bench, model):
    assert bench.score("ollama_chat", models=model, limit=1, params={"num_ctx": 16384}) == 1
    (request,) = bench.requests
    assert (request.path, [turn.role for turn in request.turns]) == ("/api/chat", ["system", "user"])
    assert (request.body["truncate"], request.body["options"]) == (False, {"num_ctx": 16384})


def test_a_gemini_that_litellm_does_not_know_keeps_its_system_message(bench):
    assert bench.score("gemini", models="gemini/gemini-99-flash", limit=1) == 1
    assert [turn.role for turn in bench.requests[0].turns] == ["system", "user"]


@pytest.mark.parametrize(
    ("model", "params", "cap"),
    [
        ("anthropic/claude-haiku-4-5", {"reasoning_effort": "low"}, 64000),
        ("anthropic/claude-haiku-4-5", {"max_tokens": 900}, 900),
        ("groq/openai/gpt-oss-20b", {}, 65536),
        ("openai/gpt-4o-mini", {}, None),
    ],
)
def test_the_largest_cap_is_sent_where_a_low_one_would_apply(bench, model, params, cap):
    assert bench.score(model.partition("/")[0], models=model, limit=1, params=params) == 1
    body = bench.requests[0].body
    assert body.get("max_tokens", body.get("max_completion_tokens")) == cap


def test_claude_on_bedrock_gets_its_largest_cap(bench, monkeypatch):
    monkeypatch.setattr(fake_provider.openai, "read", lambda path, body: ("claude", [], []))
    output = {"message": {"role": "assistant", "content": [{"text": bench.episodes[0].answer}]}}
    usage = {"inputTokens": 900, "outputTokens": 90, "totalTokens": 990}
    bench.script(lambda request: json_body({"output": output, "stopReason": "end_turn", "usage": usage}))
    model = "bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0"
    options = {"api_key_env": "FAKE_GEMINI_KEY", "params": {"aws_region_name": "us-east-1", "temperature": 0.5}}
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):  # So that no credential is looked for elsewhere.
        monkeypatch.setenv(name, "made-up")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    assert bench.score("bedrock", models=model, difficulty="easy", limit=1, **options) == 1
    assert bench.requests[0].body["inferenceConfig"] == {"maxTokens": 64000, "temperature": 0.5}


@pytest.mark.parametrize("route", ["direct", "openai", "mistral", "gemini", "ollama_chat"])
def test_each_repeat_has_a_seed_of_its_own(bench, route):
    assert bench.score(route, limit=1, repeats=3, params={"seed": 7}) == 1
    holders = [r.body.get("options") or r.body.get("generationConfig") or r.body for r in bench.requests]
    seeds = {holder.get("seed", holder.get("random_seed")) for holder in holders}
    assert len(seeds) == 3
    assert 7 in seeds


def test_seeds_that_differ_share_no_try():
    tries = [for_repeat({"extra_body": {"seed": seed}}, repeat) for seed in (7, 8) for repeat in range(4)]
    assert len({params["extra_body"]["seed"] for params in tries}) == 8
    assert for_repeat({"seed": -1}, 3) == {"seed": -1}


@pytest.mark.parametrize(
    ("model", "params", "said"),
    [
        ("gemini/gemini-2.5-flash", {"min_p": 0.1}, "would not send min_p=0.1"),
        ("gemini/gemini-2.5-flash", {"repetition_penalty": 1.1}, "would not send repetition_penalty"),
        ("mistral/mistral-small-latest", {"reasoning_effort": "low"}, "reasoning_effort=low to this model as high"),
    ],
)
def test_a_parameter_that_litellm_would_alter_is_refused_before_any_call(bench, model, params, said, capsys):
    assert math.isnan(bench.score(model.partition("/")[0], models=model, params=params))
    assert not bench.requests
    assert capsys.readouterr().err.count(said) == 1


@pytest.mark.parametrize("route", ALL_ROUTES)
def test_a_parameter_that_is_only_renamed_is_sent(bench, route):
    assert bench.score(route, limit=1, params={"max_tokens": 4000, "temperature": 0, "top_k": 40}) == 1
