"""What a user can set for one model."""

from dataclasses import dataclass
from typing import Any

from clerkbench.core.options import TEXT_LIMITS, option


@dataclass(frozen=True, kw_only=True)
class Price:
    """US dollars per million tokens."""

    input: float = option(ge=0)
    output: float = option(ge=0)
    cached_input: float | None = option(None, ge=0)
    cache_write: float | None = option(None, ge=0)


@dataclass(frozen=True, kw_only=True)
class SharedSettings:
    """Set for one model, or as a run's option for all its models."""

    params: dict[str, Any] = option({}, "KEY=VALUE", "A model parameter.", flags=("--param",))
    api_base: str | None = option(None, "URL", "A custom endpoint.", **TEXT_LIMITS)
    api_key_env: str | None = option(
        None, "VAR", "The variable with the key. A custom endpoint gets no other.", **TEXT_LIMITS
    )
    label: str | None = option(None, "TEXT", "Names this measurement, so that its replies are reused.", **TEXT_LIMITS)
    shots: int = option(0, "N", "Put N worked examples from dev first. A separate entry.", ge=0)
    json_schema: bool = option(False, None, "Send each answer's JSON Schema as response_format. A separate entry.")
    concurrency: int | None = option(None, "N", "The most calls in flight per model. Default: adaptive.", ge=1)
    rpm: float | None = option(None, "N", "The most requests a minute per model.", gt=0)
    tpm: float | None = option(None, "N", "The most tokens a minute per model, in and out.", gt=0)


@dataclass(frozen=True, kw_only=True)
class ModelSettings(SharedSettings):
    model: str = option(**TEXT_LIMITS)
    name: str | None = option(None, **TEXT_LIMITS)  # As the board shows it.
    price: Price | None = option(None)
