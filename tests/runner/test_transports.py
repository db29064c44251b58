"""Pages, tools and earlier turns reach each provider in its own wire format, and its whole message comes back."""

import json
from contextlib import aclosing

import pytest

from clerkbench.core.messages import Page, Request
from clerkbench.dataset.loading import open_dataset
from clerkbench.providers import event_loop
from clerkbench.providers.resolve import resolve_model
from clerkbench.providers.settings import ModelSettings
from clerkbench.providers.transport import open_transport
from fake_provider import ALL_ROUTES, IMAGE_TOKENS, Say, ToolCall, model_on

PARAMETERS = {"type": "object", "properties": {"number": {"type": "string"}}, "required": ["number"]}
LOOK_UP = {"type": "function", "function": {"name": "look_up", "description": "An order.", "parameters": PARAMETERS}}
QUESTION = [{"role": "system", "content": "Be exact."}, {"role": "user", "content": "Pay order 7?"}]
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.fixture(params=ALL_ROUTES)
def route(request):
    return request.param


@pytest.fixture
def send(bench, route):
    settings = ModelSettings(model=model_on(route), **bench.endpoint(route))
    model = resolve_model(settings, None, 1, open_dataset(bench.dataset))

    async def complete(request):
        async with aclosing(open_transport(model, timeout=60)) as transport:
            return await transport.complete(request)

    return lambda messages, tools=(): event_loop.submit(complete(Request(messages, list(tools)))).result()


def test_a_run_scores_right_answers_and_counts_their_tokens(bench, route):
    assert bench.score(route, limit=2) == 1
    assert sorted(reply.input_tokens for reply in bench.replies()) == sorted(r.tokens for r in bench.requests)
    assert len({request.tokens for request in bench.requests}) == 2
    assert not any("tools" in request.body for request in bench.requests)


def test_a_page_is_read_when_it_is_sent_and_stays_a_reference(bench, send):
    bench.script(lambda request: "Seen.")
    page = {"type": "page", "page": Page("0" * 64, 10, 10, "image/png", lambda: PICTURE)}
    message = {"role": "user", "content": [page, {"type": "text", "text": "Pay order 7?"}]}
    with_page, without = send([QUESTION[0], message]), send(QUESTION)
    assert (bench.requests[0].images, bench.requests[0].prompt) == ([PICTURE], "Pay order 7?")
    assert with_page.input_tokens - without.input_tokens == IMAGE_TOKENS
    assert message["content"][0] is page


def test_tool_calls_and_signed_reasoning_make_the_round_trip(bench, send, route):
    bench.script(lambda request: Say(reasoning="Look.", signature="c2ln", calls=[ToolCall("look_up", {"number": "7"})]))
    first = send(QUESTION, [LOOK_UP])
    (call,) = first.message["tool_calls"]
    assert (first.ending, first.text, first.reasoning) == ("complete", "", "Look.")
    assert (call["function"]["name"], json.loads(call["function"]["arguments"])) == ("look_up", {"number": "7"})

    bench.script(lambda request: "Pay.")
    result = {"role": "tool", "tool_call_id": call["id"], "content": '{"total": 5}'}
    last = send([*QUESTION, first.message, result], [LOOK_UP])
    assert (last.text, last.message["role"]) == ("Pay.", "assistant")
    assert last.input_tokens > first.input_tokens
    asked = bench.requests[1]
    assert [tool["name"] for tool in asked.tools] == ["look_up"]
    assert [turn.role for turn in asked.turns] == ["system", "user", "assistant", "tool"]
    assert [(call.name, call.arguments) for call in asked.turns[2].calls] == [("look_up", {"number": "7"})]
    assert asked.turns[2].signature == (None if route == "ollama_chat" else "c2ln")
    assert asked.turns[3].text == '{"total": 5}'
