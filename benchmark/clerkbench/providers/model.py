"""A model as a run calls it."""

import re
from dataclasses import dataclass, field
from typing import Any

from clerkbench.episodes.baselines import Player
from clerkbench.journal.records import Entry
from clerkbench.providers.prices import Pricing
from clerkbench.providers.secrets import Secrets
from clerkbench.providers.settings import ModelSettings

PLACEHOLDER_KEY = "no-key"

# On these routes litellm changes nothing in these parameters, so a call with no others goes the direct way.
_OPENAI_STYLE_ROUTES = ("hosted_vllm", "lm_studio", "llamafile")
_UNTRANSLATED = frozenset(
    [
        *("temperature", "top_p", "top_k", "min_p", "seed", "stop", "max_tokens", "max_completion_tokens"),
        *("presence_penalty", "frequency_penalty", "repetition_penalty", "chat_template_kwargs"),
        *("reasoning_effort", "extra_body", "extra_headers"),
    ]
)


@dataclass(frozen=True)
class Model:
    """All that a run needs to call one entry."""

    entry: Entry
    settings: ModelSettings = field(repr=False)
    route: str  # The provider, as litellm names it, or "direct" or "baseline".
    pricing: Pricing | None = None  # None if the price is unknown.
    batch_pricing: Pricing | None = None  # For a row of a batch.
    hosted: bool = False  # Somebody bills for it.
    missing_key: str | None = None  # The variable that should hold its key, if that is not set.
    retirement: str | None = None  # What to tell the user, if its provider is taking it away.
    api_base: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)  # None leaves it to litellm.
    params: dict[str, Any] = field(default_factory=dict, repr=False)  # As sent, secrets included.
    secrets: Secrets = field(default_factory=Secrets, repr=False)
    known_reply: Player | None = field(default=None, repr=False)  # Where the provider needs no call.

    @property
    def uses_litellm(self) -> bool:
        if self.route in _OPENAI_STYLE_ROUTES:
            return not self.params.keys() <= _UNTRANSLATED
        return self.route not in ("direct", "baseline")

    @property
    def is_claude(self) -> bool:
        return self.route == "anthropic" or "claude" in self.entry.model.lower()


def is_loopback(host: str | None) -> bool:
    return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1|0\.0\.0\.0", host or ""))
