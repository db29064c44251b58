"""From a model's settings to where its calls go, with which key, and the entry that they are filed under."""

import json
import os
import re
from base64 import b64encode
from hashlib import sha256
from typing import Any
from urllib.parse import unquote, urlsplit

from clerkbench.core.errors import InputError, one_of
from clerkbench.dataset.loading import Dataset
from clerkbench.episodes.baselines import BASELINES
from clerkbench.episodes.render import OwnPrompts
from clerkbench.journal.records import Entry
from clerkbench.providers.baseline import known_replies
from clerkbench.providers.fair_try.old_requests import request_version
from clerkbench.providers.model import PLACEHOLDER_KEY, Model, is_loopback
from clerkbench.providers.prices import find_pricing
from clerkbench.providers.secrets import HIDDEN, Secrets
from clerkbench.providers.settings import ModelSettings

# Routes with no hosted service behind them, and their default endpoint if they have one.
_SELF_HOSTED = {
    **dict.fromkeys(["direct", "hosted_vllm", "litellm_proxy", "lm_studio", "llamafile"]),
    **dict.fromkeys(["ollama", "ollama_chat"], "http://localhost:11434"),
}
# Routes that send the key they are given and no other. The rest may sign in with what they find on the machine.
KEY_ONLY_ROUTES = (*_SELF_HOSTED, "openai", "anthropic", "deepseek", "groq", "mistral", "openrouter", "together_ai")
# Routes on which each account has an address of its own, so that one in the environment is the provider's.
_ACCOUNT_ADDRESS = re.compile(r"azure|bedrock|sagemaker|vertex|databricks|watsonx|snowflake|cloudflare|heroku|nvidia")
# Where litellm's variables for a route's address start with more than the route's name.
_OTHER_PREFIXES = {
    "fireworks_ai": "FIREWORKS",
    "huggingface": "HF",
    "mistral": "MISTRAL_AZURE",
    "text-completion-openai": "OPENAI",
}

_RESERVED = {
    "model custom_llm_provider model_list fallbacks context_window_fallback_dict mock_response": "--model decides",
    "messages": "--prompts decides",
    "n": "--repeats decides",
    "timeout request_timeout": "--timeout decides",
    "stream num_retries max_retries retry_policy caching cache logger_fn": "the runner decides",
    "drop_params additional_drop_params": "every parameter is sent, and nothing changes",
}


def resolve_model(settings: ModelSettings, prompts: OwnPrompts | None, repeats: int, dataset: Dataset) -> Model:
    if settings.model.lower().startswith("baseline/"):
        return _baseline(settings, dataset)

    params = _checked(settings.params)
    if settings.json_schema and "response_format" in params | params.get("extra_body", {}):
        raise InputError("response_format cannot be set as a parameter: --json-schema decides that.")
    route, listed = _route(settings.model)
    given_bases = [params.pop("api_base", None), params.pop("base_url", None), settings.api_base]
    api_base = _endpoint(settings.model, route, next(filter(None, given_bases), None))
    api_key, missing_key = _key(settings, params.pop("api_key", None), route, api_base)

    secrets = Secrets()
    secrets.add(api_key or "")
    endpoint = api_base and secrets.public_url(api_base)
    public_params = {name: secrets.public_param(name, value) for name, value in sorted(params.items())}

    hosted = True
    if api_base is not None:
        url = urlsplit(api_base)
        signs_in = api_key or missing_key or url.query or url.username or HIDDEN in json.dumps(public_params)
        hosted = bool(signs_in) and url.scheme == "https" and not is_loopback(url.hostname)
        listed = {}  # A list price says nothing of another server that uses the same model name.
        api_key = api_key or PLACEHOLDER_KEY
        api_base, params = _login_as_header(api_base, params)
    return Model(
        entry=_entry(settings, endpoint, public_params, prompts, repeats),
        settings=settings,
        route=route,
        pricing=find_pricing(settings.price, listed, params),
        batch_pricing=find_pricing(settings.price, listed, params | {"service_tier": "batches"}),
        hosted=hosted,
        missing_key=missing_key,
        retirement=_retirement(listed),
        api_base=api_base,
        api_key=api_key,
        params=params,
        secrets=secrets,
    )


def _baseline(settings: ModelSettings, dataset: Dataset) -> Model:
    name = one_of("baseline", settings.model, BASELINES)
    entry = Entry(id=_digest(name), model=name, name=settings.name or name, kind="baseline")
    return Model(entry, settings, "baseline", known_reply=known_replies(name, dataset.dev_episodes))


def _entry(
    settings: ModelSettings, endpoint: str | None, params: dict[str, Any], prompts: OwnPrompts | None, repeats: int
) -> Entry:
    """The endpoint and the parameters come without their secrets."""
    address = None if settings.label else endpoint  # A label stands in for it, so that shards can have a server each.
    prompts_digest = prompts.digest if prompts else None
    name = settings.name or settings.model
    version = request_version(settings.model, params, repeats)
    identity: list[object] = [settings.model, settings.label, address, params, prompts_digest]
    # These join only where they are set, so that no other entry's id moves.
    if version != 1:
        identity.append(version)
    if settings.shots or settings.json_schema:
        identity.append({"shots": settings.shots, "json_schema": settings.json_schema})
    return Entry(
        id=_digest(identity),
        request_version=version,
        model=settings.model,
        name=f"{name}@{settings.label}" if settings.label else name,
        endpoint=endpoint,
        label=settings.label,
        params=params,
        prompts=prompts_digest,
        prompts_folder=str(prompts.folder.resolve()) if prompts else None,
        shots=settings.shots,
        json_schema=settings.json_schema,
        repeats=repeats,
    )


def _digest(identity: object) -> str:
    # Read back so that a temperature of 0.0 and one of 0 are the same entry.
    plain = json.loads(json.dumps(identity), parse_float=_plain_number)
    return sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]


def _plain_number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def _checked(given: dict[str, Any]) -> dict[str, Any]:
    params = {name: value for name, value in given.items() if value is not None}
    for names, reason in _RESERVED.items():
        for name in params.keys() & names.split():
            raise InputError(f"{name} cannot be set as a parameter: {reason} that.")
    for name in params.keys() & {"headers", "extra_headers", "extra_body"}:
        if not isinstance(params[name], dict):
            raise InputError(f'The parameter {name} must be a mapping, such as {{"name": "value"}}.')
    if headers := params.pop("headers", {}) | params.pop("extra_headers", {}):
        params["extra_headers"] = {name: _header_safe(value, f"The header {name}") for name, value in headers.items()}
    return params


def _header_safe(value: object, what: str) -> str:
    text = str(value).strip()
    if not (text.isascii() and text.isprintable()):
        raise InputError(f"{what} holds a line break or a character beyond ASCII, which HTTP cannot send.")
    return text


def _route(model: str) -> tuple[str, dict[str, Any]]:
    """The provider, and what litellm's table says of the model."""
    prefix, slash, name = model.partition("/")
    if slash and not name:
        raise InputError(f"{model} lacks the model's name after the slash.")
    if slash and prefix in _SELF_HOSTED:
        return prefix, {}
    from clerkbench.providers import via_litellm

    provider, name = via_litellm.resolve(model)
    return provider, via_litellm.listed_facts(provider, name)


def _retirement(listed: dict[str, Any]) -> str | None:
    if not listed:
        return None
    from clerkbench.providers import via_litellm

    return via_litellm.retirement(listed)


def _endpoint(model: str, route: str, given: object) -> str | None:
    if not given and not _ACCOUNT_ADDRESS.match(route):
        # litellm would follow these unseen, with the user's real key, and the replies would pass for the provider's.
        prefixes = filter(None, [route.removesuffix("_chat").upper(), _OTHER_PREFIXES.get(route)])
        found = (os.environ.get(f"{prefix}_{ending}") for prefix in prefixes for ending in ("BASE_URL", "API_BASE"))
        given = next(filter(None, found), _SELF_HOSTED.get(route))
    if not given:
        if route in _SELF_HOSTED:
            raise InputError(f"{model} needs its server's address, such as --api-base http://127.0.0.1:8000/v1.")
        return None
    try:
        url = urlsplit(str(given).strip())
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0 or " " in url.netloc:
            raise ValueError
    except ValueError:
        raise InputError(f"The endpoint of {model} is not a URL. Write it as http://HOST:PORT/v1.") from None
    if url.query and route in KEY_ONLY_ROUTES and route != "direct":
        raise InputError(f"litellm garbles an endpoint that has a ?query. Call {model} as direct/NAME instead.")
    return url._replace(path=url.path.rstrip("/").removesuffix("/chat/completions"), fragment="").geturl()


def _key(settings: ModelSettings, given: object, route: str, api_base: str | None) -> tuple[str | None, str | None]:
    """The key that the user named, and the variable that is missing, if any."""
    if given:
        return _header_safe(given, "The key"), None
    if variable := settings.api_key_env:
        # A key pasted in the variable's place must not be echoed.
        if variable not in os.environ and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", variable):
            raise InputError("--api-key-env takes the name of an environment variable, such as MY_KEY, not the key.")
        key = _header_safe(os.environ.get(variable, ""), f"The key in {variable}")
        return (key, None) if key else (None, variable)
    if api_base is None:
        from clerkbench.providers import via_litellm

        return None, via_litellm.missing_key(settings.model)
    if route not in KEY_ONLY_ROUTES:
        raise InputError(
            f"{settings.model} might send your {route} credentials to this endpoint. Name its key with --api-key-env, "
            "or call an OpenAI-style server as openai/NAME or direct/NAME."
        )
    return None, None


def _login_as_header(api_base: str, params: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    url = urlsplit(api_base)
    login, _, host = url.netloc.rpartition("@")
    if login:
        basic = {"Authorization": f"Basic {b64encode(unquote(login).encode()).decode()}"}
        params = params | {"extra_headers": basic | params.get("extra_headers", {})}
    return url._replace(netloc=host).geturl(), params
