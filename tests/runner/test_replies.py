"""What a model says, and what it counts as, is the same on every route."""

import asyncio
import json
import time

import pytest

import clerkbench
from clerkbench.providers.errors import failure
from fake_provider import Error, Say

WRAPPINGS = [
    "{}",
    "Here it is:\n```json\n{}\n```",
    '<think>Perhaps {{"total": 1}}.</think>{}',
    'A draft: {{"total": 1}}. No, rather:\n{}',
]

OVERFLOWS = [
    "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.",
    "Your input exceeds the context window of this model. Please adjust your input and try again.",
    "The decoder prompt (length 9000) is longer than the maximum model length of 8192.",
    "You passed 9000 input tokens and requested 400 output tokens. However, the model's context length is only 8192",
    "request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it",
    "prompt is too long: 200251 tokens > 200000 maximum",
    "input length and `max_tokens` exceed context limit: 198000 + 8192 > 200000",
]


def test_right_answers_score_one_however_they_are_wrapped(bench, route):
    bench.script(lambda request: WRAPPINGS[bench.episode(request) % 4].format(bench.right(request)))
    assert bench.score(route) == 1
    assert len(bench.requests) == 24


def test_text_is_stored_as_it_was_sent(bench, route):
    texts = ["<think>a</think>{}", "<thinking>{}</think> b </think>", "<think>{} unclosed", "<think></think>", "\ud800"]
    bench.script(lambda request: texts[bench.episode(request)])
    bench.run(route, difficulty="easy", limit=5)
    assert [(reply.text, reply.reasoning) for reply in bench.replies()] == [(text, None) for text in texts]


def test_reasoning_sent_apart_is_kept_and_never_graded(bench, route):
    bench.script(lambda request: Say("I cannot tell.", reasoning=bench.right(request)))
    assert bench.score(route, limit=1) == 0
    assert bench.replies()[0].reasoning == bench.episodes[0].answer


def test_the_models_own_failures_score_zero_and_are_not_retried(bench, route):
    cases = [
        ("I could not find a total.", "unparseable"),
        (Say(""), "unparseable"),
        (Say('{"total": 1', finish="length"), "truncated"),
        (Say(None, finish="length", reasoning="Let me think"), "truncated"),
        (Say(None, refusal="I won't."), "refused"),
        (Say(None, finish="content_filter"), "refused"),
        (Error(400, "Your request was rejected as a result of our safety system.", "invalid_prompt"), "refused"),
        (Error(400, "Too much.", "context_length_exceeded"), "context_exceeded"),
    ]
    bench.script(lambda request: cases[bench.episode(request)][0])
    assert bench.score(route, difficulty="easy", limit=len(cases)) == 0
    assert bench.outcomes() == [outcome for _, outcome in cases]
    assert len(bench.requests) == len(cases)
    assert bench.replies()[2].finish_reason == ("max_tokens" if route == "anthropic" else "length")


@pytest.mark.parametrize("route", ["direct", "openai", "anthropic", "hosted_vllm"])
def test_every_servers_words_for_overflow_are_context_exceeded(bench, route):
    bench.script(lambda request: Error(400, OVERFLOWS[bench.episode(request)], "invalid_request_error"))
    assert bench.score(route, difficulty="easy", limit=len(OVERFLOWS)) == 0
    assert set(bench.outcomes()) == {"context_exceeded"}


def test_a_context_that_other_calls_filled_is_not_the_models_failure(bench):
    async def shared_cache(request):
        await asyncio.sleep(0.01)
        full = request.in_flight > 1 or bench.episode(request) == 3
        return Error(500, "Context size has been exceeded.") if full else bench.right(request)

    bench.script(shared_cache)
    bench.run(difficulty="easy", limit=6)
    assert bench.outcomes() == ["graded"] * 3 + ["context_exceeded"] + ["graded"] * 2


def test_hostile_replies_cost_only_their_own_episodes(bench, route):
    hostile = ["word " * 2_000_000, "{" * 100_000, '{"total": "\ud83d"}']
    bench.script(lambda request: (hostile + [bench.right(request)] * 3)[bench.episode(request)])
    assert bench.score(route, difficulty="easy", limit=6) == 0.5
    assert [reply.text for reply in bench.replies()[:3]] == hostile


def test_odd_usage_costs_no_reply(bench):
    deep = json.loads("[" * 600 + "]" * 600)
    usage = {"prompt_tokens": 10**30, "completion_tokens": "many", "cost": float("nan"), "\ud800": deep}
    bench.script(lambda request: Say(bench.right(request), extra={"usage": usage, "model": "\ud800"}))
    assert bench.score(limit=2) == 1


def test_replies_never_cross(bench, route):
    async def late_for_some(request):
        await asyncio.sleep(bench.episode(request) % 3 / 100)
        return bench.right(request)

    bench.script(late_for_some)
    bench.run(route, repeats=2)
    assert [reply.text for reply in bench.replies()] == [e.answer for e in bench.episodes for _ in range(2)]
    assert len(bench.requests) == 48


def test_only_the_given_parameters_are_sent(bench, route):
    bench.run(route, limit=1)
    assert not {"temperature", "top_p", "no-log", "caching"} & bench.requests[0].body.keys()
    assert ("max_tokens" in bench.requests[0].body) == (route == "anthropic")  # Which requires it.
    bench.run(route, limit=1, params={"max_tokens": 400, "temperature": 0.5, "top_k": 7})
    assert (
        bench.requests[1].body.items() >= {"model": "fake", "max_tokens": 400, "temperature": 0.5, "top_k": 7}.items()
    )


@pytest.mark.parametrize("route", ["direct", "openai", "hosted_vllm"])
def test_a_servers_own_parameters_reach_it(bench, route):
    own = {"reasoning_effort": "high", "chat_template_kwargs": {"enable_thinking": False}}
    bench.run(route, limit=2, params=own | {"extra_body": {"min_p": 0.1}})
    assert bench.requests[1].body.items() >= (own | {"min_p": 0.1}).items()


def test_a_parameter_that_litellm_will_not_send_stops_the_model(bench, capsys):
    bench.run("anthropic", params={"presence_penalty": 1})
    assert not bench.requests
    assert "presence_penalty" in capsys.readouterr().err


def test_shared_prefixes_go_together_and_are_marked_for_anthropic(bench):
    bench.run("anthropic", repeats=2, concurrency=1)
    systems = [json.dumps(request.body["system"]) for request in bench.requests]
    assert systems == sorted(systems, key=systems.index)
    assert all(request.body["system"][0]["cache_control"] == {"type": "ephemeral"} for request in bench.requests)
    bench.run("openai", limit=1)
    assert bench.requests[-1].body["messages"] == clerkbench.render(bench.episodes[0])


def test_who_served_a_reply_is_recorded(bench, capsys):
    bench.script(lambda request: Say("{}", extra={"provider": "Backend"}))
    bench.run("openrouter", limit=1)
    assert bench.replies()[0].served_by.startswith("Backend")
    assert "Pin one" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("status", "message", "kind"),
    [
        (429, "Rate limit reached on tokens per min (TPM). Add a payment method at /account/billing.", "throttled"),
        (429, "You exceeded your current quota.\n quotaId: GenerateRequestsPerMinutePerProject", "throttled"),
        (429, "You exceeded your current quota.\n quotaId: GenerateRequestsPerDayPerProject", "no_credit"),
        (429, "You exceeded your current quota, please check your plan and billing details.", "no_credit"),
        (429, "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 40000.", "rejected"),
        (400, "Your credit balance is too low to access the Anthropic API.", "no_credit"),
        (400, "API key not valid. Please pass a valid API key.", "fatal"),
        (400, "Unsupported value: 'temperature' does not support 0 with this model.", "rejected"),
        (502, "<html>Bad gateway. Plans from $1 per day.</html>", "transient"),
        (301, "Moved", "fatal"),
    ],
)
def test_errors_are_sorted_by_their_words(status, message, kind):
    assert failure(status, message).kind == kind


def test_retry_after_is_read_in_every_form():
    in_a_minute = time.strftime("%a, %d %b %Y %H:%M:%S GMT", time.gmtime(time.time() + 90))
    assert failure(429, "", {"Retry-After": "1.5"}).retry_after == 1.5
    assert failure(429, "", {"retry-after": "1", "retry-after-ms": "250"}).retry_after == 0.25
    assert 60 < failure(429, "", {"Retry-After": in_a_minute}).retry_after <= 90
    assert failure(429, "", {"Retry-After": "soon"}).retry_after is None
    assert failure(429, "", {"Retry-After": "86400"}).kind == "fatal"
