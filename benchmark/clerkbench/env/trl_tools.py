"""An agent task as TRL wants it: a class whose public methods are the tools.

Transformers writes each tool's schema from a method's signature and docstring, so those are made from the task's own
definitions. The methods check nothing, so that a bad call gets the benchmark's error and not Python's.
"""

from collections.abc import Callable
from hashlib import sha256
from inspect import Parameter, Signature
from typing import Any, Literal

from clerkbench.core.episode import Episode
from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import Tool
from clerkbench.core.schemas import Schema
from clerkbench.dataset.parquet import from_row
from clerkbench.env.actions import CallTool
from clerkbench.env.tool_episode import play_call
from clerkbench.episodes.conversation import Replay, tools

_PYTHON_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool}


class _Rollout:
    """It has no `get_reward`: TRL never shows an environment the last message, which holds an interview's answer."""

    _replay: Replay

    def reset(self, **row: Any) -> None:
        self._replay = Replay.of(from_row(row), [])


def environment_name(episode: Episode) -> str:
    """Episodes share a name if they have the same tools, which within a task can differ by difficulty."""
    return f"{episode.task}-{sha256(to_json(tools(episode)).encode()).hexdigest()[:8]}"


def environment_class(example: Episode) -> type:
    return type(example.task, (_Rollout,), {tool["function"]["name"]: _method(tool) for tool in tools(example)})


def _method(tool: Tool) -> Callable[..., str]:
    name, parameters = tool["function"]["name"], tool["function"]["parameters"]
    properties: dict[str, Schema] = parameters["properties"]

    def method(self: _Rollout, /, **arguments: Any) -> str:
        return play_call(self._replay, CallTool(name, to_json(arguments)))

    described = "".join(f"\n    {key}: {schema['description']}" for key, schema in properties.items())
    method.__name__ = method.__qualname__ = name
    method.__doc__ = f"{tool['function']['description']}\n\nArgs:{described}"
    method.__annotations__ = {key: _python_type(schema) for key, schema in properties.items()}
    keywords = [
        Parameter(
            key,
            Parameter.KEYWORD_ONLY,
            default=Parameter.empty if key in parameters["required"] else None,
            annotation=annotation,
        )
        for key, annotation in method.__annotations__.items()
    ]
    method.__dict__["__signature__"] = Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *keywords])
    return method


def _python_type(schema: Schema) -> Any:
    return Literal[tuple(schema["enum"])] if "enum" in schema else _PYTHON_TYPES[schema["type"]]
