"""Everything that touches litellm. Importing this module imports litellm: offline, quiet, and reading no .env."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import cache
from typing import Any

import aiohttp

from clerkbench.core.collector import long_lived_objects
from clerkbench.core.errors import InputError
from clerkbench.core.messages import Request
from clerkbench.providers import event_loop
from clerkbench.providers.cache_marks import marked_for_cache
from clerkbench.providers.completion import Completion, read_completion
from clerkbench.providers.errors import CallError, UnfairError, failure
from clerkbench.providers.guard import Guard
from clerkbench.providers.litellm_wire import as_sent, despite_error, parse_wire
from clerkbench.providers.model import Model
from clerkbench.providers.parameters import CAP_NAMES, altered_parameter, for_repeat, holds_schema, numbers_in
from clerkbench.providers.request_body import request_body
from clerkbench.providers.retirement import retirement_notice

os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
os.environ.setdefault("AIOHTTP_SO_KEEPALIVE", "true")  # Routers drop a silent connection within minutes.
os.environ.update(LITELLM_OFFLINE_MODE="true", LITELLM_LOCAL_MODEL_COST_MAP="True")

with long_lived_objects():
    import litellm
    from litellm.integrations.custom_logger import CustomLogger
    from litellm.litellm_core_utils.model_cost_table import model_cost_version

litellm.suppress_debug_info = True
logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)  # Its warnings quote requests, and so keys.
warnings.filterwarnings("ignore", ".*`ReadOnly` qualifier")  # pydantic's remarks on litellm's own types.
warnings.filterwarnings("ignore", "Pydantic serializer warnings")  # They quote a reply whose content is a list.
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
    model_cost_version(apply_due_prices=True)  # This moves each scheduled price whose day has come onto its row.
    for row in (litellm.model_cost.get(f"{provider}/{name}"), litellm.model_cost.get(name)):
        if row and row.get("litellm_provider", "").startswith(provider) and row.get("output_cost_per_token"):
            return dict(row)
    return {}


def retirement(listed: dict[str, Any]) -> str | None:
    return retirement_notice(listed, litellm.model_cost, datetime.now(UTC).date())


@dataclass
class _Exchange:
    """One call, as it goes over the wire."""

    params: dict[str, Any]  # The user's, which the request must hold.
    has_schema: bool
    response: object = None


class _NotSent(BaseException):
    """Stops a request on its way out. litellm would swallow an Exception from a callback, and send it."""


class _Answered(BaseException):
    """Ends a call once its response is read. litellm would go on to price and log it: a quarter of all its work."""

    def __init__(self, response: Any) -> None:
        self.response = response


_exchange: ContextVar[_Exchange] = ContextVar("exchange")


class _WireTap(CustomLogger):  # type: ignore[misc]
    """Unlike a `logger_fn`, this is also called where litellm moves a call to OpenAI's Responses API."""

    def log_pre_api_call(self, model: str, messages: Any, kwargs: Any) -> None:
        exchange = _exchange.get(None)  # None in a call that the user's own program makes.
        if exchange and (exchange.params or exchange.has_schema):
            body = parse_wire(kwargs["additional_args"].get("complete_input_dict"))
            if body and (altered := altered_parameter(exchange.params, body)):
                raise _NotSent(f"litellm {altered}, and the board would still show it. Change it or leave it out.")
            if body and exchange.has_schema and not holds_schema(body):
                raise _NotSent("litellm would not have the schema enforced for this model. Leave out --json-schema.")

    def log_post_api_call(self, kwargs: Any, response_obj: Any, start_time: Any, end_time: Any) -> None:
        if (exchange := _exchange.get(None)) and isinstance(response := kwargs.get("original_response"), str | dict):
            exchange.response = response

    async def async_post_call_success_deployment_hook(self, request_data: Any, response: Any, call_type: Any) -> None:
        if _exchange.get(None) and call_type == "acompletion":  # Not an inner call, as to the Responses API.
            raise _Answered(response)


_tap = _WireTap()
litellm.input_callback.append(_tap)
litellm.callbacks.append(_tap)

# Where a request with no cap gets a low one, from the provider or from litellm.
_LOW_DEFAULT_CAP = ("anthropic", "bedrock", "groq")


class LitellmTransport:
    def __init__(self, model: Model, timeout: float) -> None:
        litellm.drop_params = False
        self._mark_prefix = model.is_claude
        self._params = model.params
        self._guard = Guard(model, model.api_key or litellm.get_llm_provider(model.entry.model)[2])
        listed = listed_facts(model.route, model.entry.model.removeprefix(f"{model.route}/").removeprefix("converse/"))
        self._largest_cap = _largest_cap(listed)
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
        capped = any(name in CAP_NAMES for name, _ in numbers_in(model.params))
        low_default = model.route in _LOW_DEFAULT_CAP or "anthropic" in listed.get("litellm_provider", "")
        if self._largest_cap and not capped and low_default:
            self._arguments["max_tokens"] = self._largest_cap
        if model.route in ("ollama", "ollama_chat"):
            # On ollama/, litellm would flatten the chat into one prompt. Ollama would cut a long one without a word.
            self._arguments["model"] = f"ollama_chat/{model.entry.model.partition('/')[2]}"
            self._arguments["extra_body"] = {"truncate": False} | model.params.get("extra_body", {})
        if model.route in ("gemini", "vertex_ai") and "gemini-" in model.entry.model:
            _register_system_messages(model.entry.model, model.route)
        own_server = model.api_base and model.route in ("openai", "hosted_vllm")
        if own_server and _register_if_new(model.entry.model, model.route) and "reasoning_effort" in model.params:
            # litellm would refuse this for a model that it doesn't know to reason. The server can speak for itself.
            self._arguments.setdefault("allowed_openai_params", ["reasoning_effort"])

    async def complete(self, request: Request, repeat: int = 0) -> Completion:
        arguments = for_repeat(self._arguments, repeat) | request_body(request)
        if self._mark_prefix:
            arguments["messages"] = marked_for_cache(arguments["messages"], grows=bool(request.tools))
        _exchange.set(exchange := _Exchange(for_repeat(self._params, repeat), bool(request.schema)))
        try:
            with self._guard.watching():
                response = await _response(deepcopy(arguments))  # litellm edits what it is given in place.
            body = as_sent(response.model_dump(exclude_none=True, warnings=False), parse_wire(exchange.response))
        except _NotSent as reason:
            raise UnfairError(str(reason)) from None
        except Exception as error:
            answered = not _http_response(error) and despite_error(parse_wire(exchange.response))
            if not answered:
                raise _call_error(error) from None
            body = answered
        completion = read_completion(body, bool(request.tools))
        return replace(completion, largest_cap=self._largest_cap) if completion.ending == "truncated" else completion

    async def aclose(self) -> None:
        """litellm's clients belong to the process, and close when it ends."""


async def _response(arguments: dict[str, Any]) -> Any:
    try:
        return await litellm.acompletion(**arguments)
    except _Answered as answered:
        return answered.response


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


@cache
def _register_system_messages(model: str, provider: str) -> None:
    """For a Gemini that is new to it, litellm would run the system message into the user's."""
    if not litellm.utils.supports_system_messages(model, provider):
        row = {"supports_system_messages": True, "litellm_provider": provider, "mode": "chat"}
        litellm.register_model({model: row | {"input_cost_per_token": 1e-12}})


def _largest_cap(listed: dict[str, Any]) -> int | None:
    """Some rows give the whole context as the longest reply, and a request for that leaves the prompt no room."""
    cap, context = listed.get("max_output_tokens"), listed.get("max_input_tokens")
    return int(context // 2) if cap and context and cap >= context else cap


def _call_error(error: Exception) -> CallError:
    for cause in _causes(error):
        if isinstance(cause, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return CallError("unreachable", str(getattr(cause, "os_error", "no answer")))
        if isinstance(cause, aiohttp.ClientConnectionError | aiohttp.ClientPayloadError):
            return failure(None, f"The connection broke: {cause}")
    # litellm guesses a status from the message's words, and drops the error's code: the first cause has both.
    message = str(error).partition("\nTraceback")[0].removeprefix("litellm.")
    if response := _http_response(error):
        known = " (ContextWindowExceededError)" if isinstance(error, litellm.ContextWindowExceededError) else ""
        return failure(response.status_code, response.text + known, response.headers)
    status = getattr(error, "status_code", None)
    if isinstance(error, litellm.APIConnectionError) or not isinstance(status, int):
        status = None
    return failure(status, message, getattr(error, "litellm_response_headers", None))


def _http_response(error: Exception) -> Any:
    """The server's own response, if its status was the error."""
    for cause in reversed(list(_causes(error))):
        response = getattr(cause, "response", None)
        if not type(cause).__module__.startswith("litellm") and response is not None and response.is_closed:
            return response
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(12):  # litellm re-raises errors from their own handlers, so a chain can loop.
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__
