"""Building JSON Schemas, within the subset that providers' strict modes take."""

from collections.abc import Iterable, Mapping
from typing import Any

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
INTEGER: Schema = {"type": "integer"}
BOOLEAN: Schema = {"type": "boolean"}


def object_of(fields: Mapping[str, Schema]) -> Schema:
    """With every one of these keys, and no other."""
    return {"type": "object", "properties": dict(fields), "required": list(fields), "additionalProperties": False}


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def choice_of(words: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(words)}


def described(description: str, schema: Schema = TEXT) -> Schema:
    return {"type": schema["type"], "description": description} | schema


def value_or_null(kind: str) -> Schema:
    """For a field of this kind of value. Every such field may be null, so that a schema tells nothing of the answer."""
    types = {"amount": ["number"], "boolean": ["boolean", "string"]}.get(kind, ["string"])
    return {"type": [*types, "null"]}
