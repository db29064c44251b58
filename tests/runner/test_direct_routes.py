"""Routes that litellm would not translate go the direct way."""

import os
from contextlib import aclosing

import pytest

from clerkbench.core.messages import Request
from clerkbench.dataset.loading import open_dataset
from clerkbench.providers import event_loop
from clerkbench.providers.direct import DirectTransport
from clerkbench.providers.resolve import resolve_model
from clerkbench.providers.settings import ModelSettings
from clerkbench.providers.via_litellm import LitellmTransport

PARAMS = {
    **{"temperature": 0.3, "top_p": 0.9, "top_k": 4, "min_p": 0.1, "seed": 3, "stop": ["x"], "max_tokens": 50},
    **{"presence_penalty": 0.1, "frequency_penalty": 0.2, "repetition_penalty": 1.1, "extra_body": {"best_of": 1}},
    "chat_template_kwargs": {"enable_thinking": False},
}


@pytest.mark.parametrize("route", ["hosted_vllm", "lm_studio", "llamafile"])
def test_the_request_is_the_one_that_litellm_would_send(bench, route):
    settings = ModelSettings(model=f"{route}/Org/Model", params=PARAMS, api_base=bench.provider.url)
    model = resolve_model(settings, None, 1, open_dataset(bench.dataset))
    bench.script(lambda request: "OK")

    async def send_both_ways():
        for transport in (DirectTransport(model), LitellmTransport(model, timeout=60)):
            async with aclosing(transport):
                await transport.complete(Request([{"role": "user", "content": "Hello."}], []))

    event_loop.submit(send_both_ways()).result()
    direct, through_litellm = ((sent.path, sent.headers["authorization"], sent.body) for sent in bench.requests)
    assert direct == through_litellm
    assert not model.uses_litellm


def test_litellm_is_not_imported(command, bench):
    done = command("run-benchmark", *bench.flags("hosted_vllm"), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert (done.returncode, len(bench.requests)) == (0, 24)
    assert " aiohttp\n" in done.stderr
    assert " litellm\n" not in done.stderr


def test_a_parameter_that_litellm_translates_is_still_translated(bench):
    bench.run("hosted_vllm", limit=1, params={"thinking": {"type": "enabled"}})
    assert "thinking" not in bench.requests[0].body
    assert "reasoning_effort" in bench.requests[0].body
