"""A model's parameters: what varies with the repeat, and whether they are sent as the user gave them."""

import json
from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import Any

CAP_NAMES = ("max_completion_tokens", "max_tokens", "max_output_tokens", "max_new_tokens", "num_predict", "n_predict")
_SEED_NAMES = ("seed", "random_seed")
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
# These are not for the model, or hold a schema, which each provider words in its own way.
_UNCHECKED = ("extra_headers", "metadata", "api_version", "vertex_project", "user", "rpm", "tpm", "response_format")
_CONTENT = ("messages", "contents", "input", "system", "system_instruction", "tools", "toolConfig")


def numbers_in(params: Mapping[str, Any]) -> Iterator[tuple[str, float]]:
    """Each number with its own name, however deep it lies, as in `extra_body`."""
    return ((name, value) for name, value in _leaves(params) if type(value) in (int, float))


def _leaves(params: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in params.items():
        if isinstance(value, Mapping):
            yield from _leaves(value)
        else:
            yield str(name), value


def has_seed(params: dict[str, Any]) -> bool:
    return for_repeat(params, 1) != params


def for_repeat(params: dict[str, Any], repeat: int) -> dict[str, Any]:
    """The first try has the user's seed, and each other try one of its own. With one seed they would be one try."""
    if repeat == 0:
        return params
    varied = {name: for_repeat(value, repeat) if isinstance(value, dict) else value for name, value in params.items()}
    for name in _SEED_NAMES:
        if type(seed := params.get(name)) is int and seed >= 0:  # A negative one asks for a random seed.
            # Hashed, not added, or seeds 7 and 8 would share all tries but one.
            varied[name] = int.from_bytes(sha256(f"{seed} {repeat}".encode()).digest()[:4]) >> 1
    return varied


def holds_schema(body: Mapping[str, Any]) -> bool:
    """Whether a schema is among the body's settings, under whatever name, and not just in a tool or in the prompt."""
    settings = {name: value for name, value in body.items() if name not in _CONTENT}
    return "properties" in json.dumps(settings, default=str)


def altered_parameter(params: Mapping[str, Any], body: Mapping[str, Any]) -> str | None:
    """What became of a parameter that is not in the request's body as given. Providers rename, so values are sought."""
    sent = list(_leaves({name: value for name, value in body.items() if name not in _CONTENT}))
    numbers = {value for _, value in sent if type(value) in (int, float)}
    for name, value in numbers_in({name: value for name, value in params.items() if name not in _UNCHECKED}):
        if value not in numbers:
            return f"would not send {name}={value} to this model"

    asked = params.get("reasoning_effort")
    if asked in _EFFORTS:
        words = (str(value).lower() for name, value in sent if name.lower().endswith(("effort", "level", "think")))
        levels = [word for word in words if word in _EFFORTS]  # Some providers take a budget or a switch instead.
        if levels and asked not in levels:
            return f"would send reasoning_effort={asked} to this model as {levels[0]}"
    return None
