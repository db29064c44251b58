"""Sorting a failed call by what to do next. Every transport shares this."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Literal

ErrorKind = Literal[
    "transient",  # Try again.
    "throttled",  # Ease off and try again.
    "unreachable",
    "timeout",
    "fatal",  # No call to this model can succeed: a bad key, an unknown model, a day's quota.
    "no_credit",  # The account's money or spending limit is used up.
    "rejected",  # This request cannot succeed.
    "crowded",  # The context ran out, but calls side by side may have shared it.
    "context_exceeded",
    "refused",
]

LONGEST_WAIT_S = 900  # A Retry-After beyond this is an empty quota.
SHORTEST_GATEWAY_TIMEOUT_S = 25  # Common gateways give up after 29, 30, 60 or 100 seconds.
_GAVE_UP = (408, 504, 524)  # The statuses of a server or gateway that stopped waiting.


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


_CONTEXT = _any_of(
    r"context_length_exceeded|maximum context length|exceeds the context window",  # OpenAI, vLLM
    r"longer than the (maximum model length|model's context length)|too long to fit into the model",  # vLLM, SGLang
    r"model's context length is only|max_tokens must be at least 1, got -",  # vLLM
    r"exceed_context_size|exceeds the available context size|larger than the max context size",  # llama.cpp
    r"(prompt|input) is too long|exceed context limit",  # Anthropic, Bedrock
    r"exceeds the maximum number of tokens allowed",  # Gemini
    r"input length exceeds the context length|longer than the context length",  # Ollama
    r"ContextWindowExceededError",  # Any other that litellm knows.
)
_CROWDED = _any_of(r"context size has been exceeded")  # llama.cpp, whose slots share one cache.
_FILTERED = _any_of(
    r"content_?policy_?violation|content_filter|content (management|filtering) policy",
    r"(prompt|input) was flagged|result of our safety system",
)
_NO_QUOTA = _any_of(
    r"insufficient[_ ](quota|balance|credits|funds)|credit balance is too low|billing_hard_limit",
    r"specified API usage limits|spend(ing)?[_ ](limit|cap)",  # Anthropic, Gemini
    r"credits? (are|is|has been|have been) (depleted|exhausted)|credit_balance_exhausted",
    r"exceeded your current quota(?!.*(per[ _]?minute|retry in|retryDelay))",  # Gemini says it of a minute's too.
)
_LONG_LIMIT = _any_of(r"per[ _-]?day|(daily|monthly) (\w+ )?(quota|limit)")
_BAD_ACCESS = _any_of(
    r"invalid[_ ]api[_ ]key|api key not valid|authentication_error|UnsupportedParamsError",
    r"model_not_found|invalid[_ ]model|not a valid model",
)
_RETRY_DELAY = re.compile(r"retryDelay\W{1,8}(\d{1,9}(?:\.\d+)?)s")  # Gemini says it in the body.
_NEVER_FITS = _any_of(r"request too large")  # Over the whole of a minute's allowance.


class CallError(Exception):
    def __init__(
        self, kind: ErrorKind, message: str, status: int | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status
        self.retry_after = retry_after

    def __reduce__(self) -> tuple[object, ...]:
        """For pickle, which would else call `__init__` with the message alone."""
        return Exception.__new__, (type(self), *self.args), vars(self)

    @property
    def overloaded(self) -> bool:
        return self.kind in ("throttled", "timeout") or self.status in (503, 529)

    @property
    def may_be_billed(self) -> bool:
        """Whether the provider may have done the work, though no reply came of it."""
        return self.kind in ("transient", "timeout") and self.status in (None, 200, *_GAVE_UP)

    def after(self, seconds: float, deadline: float) -> "CallError":
        """A call that was cut off after a long wait is a timeout: the model was at work, and every try is billed."""
        cut_off = self.kind == "transient" and self.status in (None, 502, *_GAVE_UP)
        if cut_off and seconds >= min(SHORTEST_GATEWAY_TIMEOUT_S, deadline / 2):
            return CallError("timeout", f"Cut off after a long wait. {self}", retry_after=self.retry_after)
        return self


class UnfairError(CallError):
    """The server or the settings give the model no fair try. `cause` holds only our own words, with the remedy."""

    def __init__(self, cause: str, server_said: str | None = None) -> None:
        super().__init__("fatal", f"{cause} ({server_said})" if server_said else cause)
        self.cause = cause


def as_call_error(error: Exception) -> CallError:
    """Whatever one response sets off, it must not take other calls with it."""
    return error if isinstance(error, CallError) else CallError("rejected", f"{type(error).__name__}: {error}")


def failure(status: int | None, message: str, headers: Mapping[str, str] | None = None) -> CallError:
    wait = retry_after(headers or {})
    if wait is None and (delay := _RETRY_DELAY.search(message[:4000])):
        wait = float(delay[1])
    kind = _kind(status, " ".join(message[:4000].split()))
    if kind in ("throttled", "transient") and wait and wait > LONGEST_WAIT_S:
        kind, message = "fatal", f"asked to wait {wait / 60:.0f} minutes. {message}"
    return CallError(kind, f"HTTP {status}: {message}" if status else message, status, wait)


def _kind(status: int | None, message: str) -> ErrorKind:
    if _NO_QUOTA.search(message):
        return "no_credit"
    if status in (401, 402) or _BAD_ACCESS.search(message):
        return "fatal"
    if status == 429:
        return "fatal" if _LONG_LIMIT.search(message) else "rejected" if _NEVER_FITS.search(message) else "throttled"
    if _CROWDED.search(message):
        return "crowded"
    if _CONTEXT.search(message):
        return "context_exceeded"
    if status is None or status < 300 or status >= 500 or status in (408, 409, 425, 499):
        return "transient"
    if _FILTERED.search(message):
        return "refused"
    return "fatal" if status < 400 or status in (403, 404, 405, 407, 410) else "rejected"


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds to wait, from milliseconds, seconds or a date."""
    named = {name.lower(): value for name, value in headers.items()}
    with suppress(KeyError, ValueError):
        return max(0, float(named["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(named["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(named["retry-after"]).timestamp() - time.time())
    return None
