"""How a request reaches a model. Each transport is imported only when it is used."""

from typing import Protocol

from clerkbench.core.messages import Request
from clerkbench.providers.completion import Completion
from clerkbench.providers.model import Model


class Transport(Protocol):
    async def complete(self, request: Request, repeat: int = 0) -> Completion:
        """Make one HTTP call, with no retry. Raises CallError unless the model had its say."""

    async def aclose(self) -> None: ...


def open_transport(model: Model, timeout: float) -> Transport:
    """Call it on the event loop."""
    if model.uses_litellm:
        from clerkbench.providers.via_litellm import LitellmTransport

        return LitellmTransport(model, timeout)
    from clerkbench.providers.direct import DirectTransport

    return DirectTransport(model)
