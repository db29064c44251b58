"""What cannot be put in a batch. It is refused, and never run at full price."""

from collections.abc import Iterable

from clerkbench.core.errors import InputError
from clerkbench.core.messages import Request
from clerkbench.providers.model import Model

BATCH_ROUTES = ("openai", "anthropic", "direct")


def check_batchable(models: Iterable[Model], requests: Iterable[Request]) -> None:
    if any(request.tools for request in requests):
        raise InputError(
            "An agent's episode cannot go in a batch, since each of its turns needs the reply to the one before."
        )
    for model in models:
        if model.known_reply:
            continue
        if model.route not in BATCH_ROUTES:
            raise InputError(
                f"{model.entry.name} cannot be put in a batch. That takes openai/NAME, anthropic/NAME, "
                "or direct/NAME for any server with OpenAI's batch protocol."
            )
        if "service_tier" in model.params | model.params.get("extra_body", {}):
            raise InputError(f"{model.entry.name} has a service_tier, which is for live calls. A batch takes none.")
