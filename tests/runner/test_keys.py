"""Keys go only where they were sent, and are stored nowhere."""

import json
from base64 import b64encode

import pytest

from clerkbench import InputError
from clerkbench.providers.model import PLACEHOLDER_KEY
from clerkbench.providers.resolve import KEY_ONLY_ROUTES
from fake_provider import ALL_ROUTES, Error, FakeProvider, Say

KEY = "zq81-Very/Secret+0123456789"
PROVIDER_VARIABLES = [f"{route.upper()}_API_KEY" for route in KEY_ONLY_ROUTES]
PROVIDER_VARIABLES += ["ANTHROPIC_AUTH_TOKEN", "TOGETHERAI_API_KEY", "OR_API_KEY", "OPENAI_ADMIN_KEY"]


@pytest.fixture
def real_keys(monkeypatch):
    for name in PROVIDER_VARIABLES:
        monkeypatch.setenv(name, KEY)


# litellm may ask Ollama's default port about a model, so no test names one.
@pytest.mark.parametrize("route", [route for route in KEY_ONLY_ROUTES if not route.startswith("ollama")])
def test_no_provider_key_reaches_a_custom_endpoint(bench, route, real_keys):
    assert bench.score(route, limit=1) == 1
    assert bench.requests[0].key == PLACEHOLDER_KEY
    assert KEY not in repr(bench.requests)


@pytest.mark.parametrize("name", ["api_base", "base_url"])
def test_nor_one_given_as_a_parameter(bench, route, real_keys, name):
    assert bench.score(route, limit=1, api_base=None, params={name: bench.provider.base(route)}) == 1
    assert KEY not in repr(bench.requests)


@pytest.mark.parametrize("variable", ["OPENAI_API_BASE", "OPENAI_BASE_URL"])
def test_nor_one_set_in_the_environment_whose_replies_are_not_openais(bench, real_keys, monkeypatch, variable):
    monkeypatch.setenv(variable, bench.provider.url)
    for _ in range(2):
        bench.run(models="gpt-4o-mini", api_base=None, limit=1)
    assert [request.key for request in bench.requests] == [PLACEHOLDER_KEY] * 2


@pytest.mark.parametrize("model", ["azure/gpt-4o", "bedrock/amazon.nova-lite-v1:0", "vertex_ai/gemini-2.5-flash"])
def test_a_route_that_signs_in_by_itself_is_refused_a_custom_endpoint(bench, model):
    with pytest.raises(InputError, match="might send your"):
        bench.run(models=model)


def test_a_named_key_is_sent_and_its_echo_is_stored_nowhere(bench, route, monkeypatch, capfd):
    def echo(request):
        said = Say(f"Your key is {request.key}", reasoning=request.key, extra={"model": request.key})
        return [said, Error(400, f"{'x' * 470} {request.key}"), Error(401, f"Bad {request.key}")][
            min(request.number, 2)
        ]

    monkeypatch.setenv("MINE", KEY + "\n")
    bench.script(echo)
    bench.run(route, api_key_env="MINE", concurrency=1)
    assert bench.requests[0].key == KEY
    assert bench.replies()[0].text == "Your key is ***"
    assert KEY[:8] not in bench.written() + "".join(capfd.readouterr())


def test_a_hosted_models_key_is_scrubbed_too(bench, hosted, capfd):
    bench.script(lambda request: Error(401, f"Incorrect key: {request.key}"))
    hosted()
    assert bench.requests[0].key.startswith("sk-hosted")
    assert "sk-hosted" not in bench.written() + "".join(capfd.readouterr())


def test_secrets_in_parameters_headers_and_the_url_are_sent_but_not_stored(bench, route, capfd):
    def echo(request):
        fields = {name: value for name, value in request.body.items() if name not in ("messages", "system")}
        told = json.dumps([request.path, request.headers, fields])
        return told if request.number else Error(400, told[::-1][:400][::-1])

    bench.script(echo)
    params = {
        "api_key": "first-HUSH-0123",
        "extra_headers": {"X-Team": "second-HUSH-0123", "X-Auth-Token": "Bearer third-HUSH-0123"},
        "metadata": {"accessToken": "fourth-HUSH-0123"},
    }
    address = bench.provider.base(route).replace("//", "//me:fifth-HUSH-0123@")
    query = "?code=sixth-HUSH-0123" if route == "direct" else ""
    bench.run(route, api_base=address + query, params=params, limit=2)
    login = b64encode(b"me:fifth-HUSH-0123").decode()
    sent = bench.requests[0]
    assert (sent.headers["x-team"], sent.headers["authorization"]) == ("second-HUSH-0123", f"Basic {login}")
    assert sent.path.endswith((f"/v1/chat/completions{query}", "/v1/messages"))
    everything = bench.written() + "".join(capfd.readouterr())
    assert "HUSH" not in everything
    assert login not in everything


@pytest.mark.parametrize("placeholder", ["1", "a", "EMPTY", "not-needed", "total", "invoice_number"])
def test_a_placeholder_key_damages_no_reply(bench, monkeypatch, placeholder):
    monkeypatch.setenv("MINE", placeholder)
    bench.script(lambda request: "EMPTY no-key not-needed " + bench.right(request))
    assert bench.score(api_key_env="MINE", limit=4) == 1
    assert all(reply.text.startswith("EMPTY no-key not-needed {") for reply in bench.replies())


def test_a_missing_key_is_named_before_any_call(bench, hosted, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(InputError, match="gpt-4o-mini needs a key: set OPENAI_API_KEY"):
        hosted()
    with pytest.raises(InputError, match="set NOT_THERE"):
        bench.run(api_key_env="NOT_THERE")
    with pytest.raises(InputError, match="not the key") as pasted:
        bench.run(api_key_env=KEY)
    assert KEY not in str(pasted.value)
    assert not bench.requests
    assert not bench.out.exists()


@pytest.mark.parametrize("route", [*ALL_ROUTES, "hosted_vllm", "openrouter", "mistral", "deepinfra"])
@pytest.mark.parametrize("status", [302, 307, 308])
def test_a_redirect_is_not_followed(bench, route, status):
    with FakeProvider(bench.right) as other:
        root = other.url.removesuffix("/v1")
        bench.script(lambda request: Error(status, headers={"Location": root + request.path}))
        bench.run(route, api_key_env="FAKE_GEMINI_KEY", limit=1)
    assert not other.requests
    assert f"HTTP {status}" in bench.replies()[0].error


@pytest.fixture
def openai_account(monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Helicone-Auth: Bearer HUSH\nAuthorization: Bearer HUSH-2")
    for name in ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, f"HUSH-{name}")


@pytest.mark.parametrize("route", [*ALL_ROUTES, *KEY_ONLY_ROUTES[1:5], "groq", "together_ai", "deepinfra"])
def test_nothing_from_the_environment_goes_with_the_named_key(bench, route, openai_account, real_keys, monkeypatch):
    monkeypatch.setenv("MINE", f"named-for-{route}")
    assert bench.score(route, api_key_env="MINE", limit=1) == 1
    assert bench.requests[0].key == f"named-for-{route}"
    assert "HUSH" not in repr(bench.requests)
    assert KEY not in repr([bench.requests, bench.provider.lookups])


def test_openai_itself_still_gets_its_account(bench, hosted, openai_account, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-a-new-client-0123456789")
    hosted(limit=1)
    assert bench.requests[0].headers["openai-project"] == "HUSH-OPENAI_PROJECT_ID"


@pytest.mark.parametrize(
    ("model", "variable"),
    [
        ("gemini/gemini-2.5-flash", "GEMINI_API_BASE"),
        ("deepinfra/m", "DEEPINFRA_API_BASE"),
        ("fireworks_ai/m", "FIREWORKS_API_BASE"),
        ("huggingface/a/m", "HF_API_BASE"),
    ],
)
def test_an_endpoint_in_any_routes_variable_is_a_custom_one(bench, monkeypatch, model, variable):
    monkeypatch.setenv(variable, bench.provider.url)
    with pytest.raises(InputError, match="might send your"):
        bench.run(models=model, api_base=None, dry_run=True)


@pytest.mark.parametrize("route", ALL_ROUTES)
def test_a_server_on_this_machine_is_not_called_through_a_proxy(bench, route, monkeypatch):
    from clerkbench.providers.via_litellm import litellm

    litellm.in_memory_llm_clients_cache.flush_cache()  # Its clients read these variables once.
    with FakeProvider(bench.right) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "")
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        assert bench.score(route, limit=1) == 1
    assert not proxy.requests
