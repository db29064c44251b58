"""The JSON Schemas that a provider's strict mode is known not to take. Any other provider speaks for itself."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from clerkbench.core.schemas import Schema
from clerkbench.providers.model import Model

MOST_UNIONS_FOR_CLAUDE = 16


def why_refused(model: Model, schema: Schema) -> str | None:
    nodes = list(_nodes(schema))
    is_open = any(node["type"] == "object" and node.get("additionalProperties") is not False for node in nodes)
    if is_open and (model.is_claude or _is_openais(model)):
        return f"{'Anthropic' if model.is_claude else 'OpenAI'} allows no object whose keys the model chooses"
    if model.is_claude and sum(isinstance(node["type"], list) for node in nodes) > MOST_UNIONS_FOR_CLAUDE:
        return f"Anthropic allows at most {MOST_UNIONS_FOR_CLAUDE} fields that may be null"
    return None


def _is_openais(model: Model) -> bool:
    if model.route == "azure" or model.entry.model.startswith("openrouter/openai/"):
        return True
    if model.entry.endpoint:
        return urlsplit(model.entry.endpoint).hostname == "api.openai.com"
    return model.route == "openai"


def _nodes(schema: Schema) -> Iterator[Schema]:
    yield schema
    for inner in (*schema.get("properties", {}).values(), schema.get("items")):
        if inner:
            yield from _nodes(inner)
