"""Which batch service a model has."""

from clerkbench.providers.batches.anthropic import AnthropicBatches
from clerkbench.providers.batches.openai import OpenAIBatches
from clerkbench.providers.batches.rows import api_path
from clerkbench.providers.batches.service import BatchService
from clerkbench.providers.stand_in import HttpCall


def open_service(live: HttpCall) -> BatchService:
    """The service behind the address of this live call."""
    return AnthropicBatches(live) if api_path(live) == "/messages" else OpenAIBatches(live)
