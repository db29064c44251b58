"""Everything that touches litellm. Importing this module imports litellm: offline, quiet, and reading no .env."""

import json
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from functools import cache
from typing import Any

import aiohttp

from clerkbench.core.errors import InputError
from clerkbench.core.messages import Message, Request, with_images
from clerkbench.providers import event_loop
from clerkbench.providers.completion import Completion, read_completion
from clerkbench.providers.errors import CallError, failure
from clerkbench.providers.model import Model

os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
os.environ.setdefault("AIOHTTP_SO_KEEPALIVE", "true")  # Routers drop a silent connection within minutes.
os.environ.update(LITELLM_OFFLINE_MODE="true", LITELLM_LOCAL_MODEL_COST_MAP="True")

import litellm

litellm.suppress_debug_info = True
logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)  # Its warnings quote requests, and so keys.
warnings.filterwarnings("ignore", ".*`ReadOnly` qualifier")  # pydantic's remarks on litellm's own types.
event_loop.before_exit(litellm.close_litellm_async_clients)


def resolve(model: str) -> tuple[str, str]:
    """The provider, and its own name for the model."""
    try:
        name, provider, _, _ = litellm.get_llm_provider(model)
    except litellm.BadRequestError:
        known = [name for name, facts in litellm.model_cost.items() if facts.get("mode") == "chat"]
        close = [name for name in known if name.endswith(f"/{model}")] or get_close_matches(model, known, cutoff=0.8)
        hint = f" Did you mean {' or '.join(close[:3])}?" if close else ""
        raise InputError(
            f"Unknown model {model!r}.{hint} Name a hosted model as PROVIDER/NAME, "
            f"or one on your own server as direct/{model} with --api-base."
        ) from None
    return provider, name


def missing_key(model: str) -> str | None:
    """The variable that a hosted model needs and lacks. Clouds with other ways to sign in are left to try."""
    _, provider, found, _ = litellm.get_llm_provider(model)
    if found or (provider == "huggingface" and os.environ.get("HF_TOKEN")):
        return None
    own = f"{provider.upper()}_API_KEY"
    missing = [own] if os.environ.get(own) == "" else litellm.validate_environment(model)["missing_keys"]
    return missing[-1] if missing and all(name.endswith("_API_KEY") for name in missing) else None


def listed_facts(provider: str, name: str) -> dict[str, Any]:
    """This very model's row in the bundled table. litellm's own lookup makes up zeros for models it doesn't know."""
    for row in (litellm.model_cost.get(f"{provider}/{name}"), litellm.model_cost.get(name)):
        if row and row.get("litellm_provider", "").startswith(provider) and row.get("output_cost_per_token"):
            return dict(row)
    return {}


class LitellmTransport:
    def __init__(self, model: Model, timeout: float) -> None:
        litellm.drop_params = False
        self._mark_prefix = model.route == "anthropic" or "claude" in model.entry.model.lower()
        self._arguments = model.params | {
            "model": model.entry.model,
            "api_base": model.api_base,
            "api_key": model.api_key,
            "timeout": timeout + 60,  # Its own is per read; ours is on the clock, and comes first.
            "num_retries": 0,
            "max_retries": 0,
            "caching": False,
            "no-log": True,
        }
        own_server = model.api_base and model.route in ("openai", "hosted_vllm")
        if own_server and _register_if_new(model.entry.model, model.route) and "reasoning_effort" in model.params:
            # litellm would refuse this for a model that it doesn't know to reason. The server can speak for itself.
            self._arguments.setdefault("allowed_openai_params", ["reasoning_effort"])

    async def complete(self, request: Request) -> Completion:
        messages = [self._marked_for_cache(with_images(message)) for message in request.messages]
        arguments = self._arguments | {"messages": messages}
        if request.tools:
            arguments["tools"] = request.tools
        seen: dict[str, Any] = {}
        try:
            response = await litellm.acompletion(
                logger_fn=lambda details: seen.update(wire=details.get("original_response")),
                **deepcopy(arguments),  # It edits what it is given in place.
            )
        except Exception as error:
            raise _call_error(error) from None
        return read_completion(_as_sent(response.model_dump(exclude_none=True, warnings=False), seen.get("wire")))

    async def aclose(self) -> None:
        """litellm's clients belong to the process, and close when it ends."""

    def _marked_for_cache(self, message: Message) -> dict[str, Any]:
        if not (self._mark_prefix and message["role"] == "system"):
            return dict(message)
        block = {"type": "text", "text": message["content"], "cache_control": {"type": "ephemeral"}}
        return {"role": "system", "content": [block]}


@cache
def _register_if_new(model: str, provider: str) -> bool:
    """Register a model if it is new to litellm, which would else search its table for a price after every call."""
    try:
        litellm.get_model_info(model)
    except Exception:
        # We never read litellm's costs. A price of zero would make it search for the reason after every call.
        row = {"input_cost_per_token": 1e-12, "litellm_provider": provider, "mode": "chat"}
        litellm.register_model({model: row})
        return True
    return False


def _as_sent(body: dict[str, Any], wire: object) -> dict[str, Any]:
    """Undo litellm's edits: it cuts a leading think block out of the text, and turns unknown endings into "stop"."""
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        choice = body["choices"][0]
        choice["native_finish_reason"] = choice.get("provider_specific_fields", {}).get("native_finish_reason")
        sent: Any = json.loads(wire) if isinstance(wire, str) else wire
        if "stop_reason" in sent:
            choice["native_finish_reason"] = sent["stop_reason"]
        else:
            choice["message"] = sent["choices"][0]["message"]
            choice["error"] = sent["choices"][0].get("error")
    return body


def _call_error(error: Exception) -> CallError:
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return CallError("unreachable", str(getattr(cause, "os_error", "no answer")))
        if isinstance(cause, aiohttp.ClientConnectionError | aiohttp.ClientPayloadError):
            return failure(None, f"The connection broke: {cause}")
    # litellm guesses a status from the message's words, and drops the error's code: the first cause has both.
    message = str(error).partition("\nTraceback")[0].removeprefix("litellm.")
    for cause in reversed(causes):
        response = getattr(cause, "response", None)
        if not type(cause).__module__.startswith("litellm") and response is not None and response.is_closed:
            known = " (ContextWindowExceededError)" if isinstance(error, litellm.ContextWindowExceededError) else ""
            return failure(response.status_code, response.text + known, response.headers)
    status = getattr(error, "status_code", None)
    if isinstance(error, litellm.APIConnectionError) or not isinstance(status, int):
        status = None
    return failure(status, message, getattr(error, "litellm_response_headers", None))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(12):  # litellm re-raises errors from their own handlers, so a chain can loop.
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__
