"""Reading what people type, in a YAML file or after --param."""

import re
from collections.abc import Iterable
from typing import Any, ClassVar

import yaml

from clerkbench.core.errors import InputError

MAX_VALUES = 100_000  # With aliases written out, which a few lines can make endless.

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_HINTS = {
    r"^ *\t": " Indent with spaces, not tabs.",
    r"^```": " Remove the ``` lines around the text.",
    r"(^ *|[:-])\xa0": " The text has a no-break space, as web pages do: type a plain one.",
}
_WHOLE = re.compile(r"[-+]?\d[\d_]{0,30}(?<!_)", re.ASCII)
_FRACTION = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)


class _Unquoted(str):
    """Left as text until its use is known: `label: 1.10` is not the number 1.1, and `top_p: 1e-1` is no text."""


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_text(self, node: Any) -> str:
        text = str(self.construct_scalar(node))
        return text if node.style else _Unquoted(text)


_Loader.add_constructor("tag:yaml.org,2002:str", _Loader.construct_text)


def read_yaml(source: bytes | str, name: str) -> Any:
    """No message quotes the source, which may hold a key."""
    try:
        document = yaml.load(source, _Loader)
        _count(document, MAX_VALUES)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{name}{line}: {error.problem}.{_hint(source)}") from None
    except yaml.YAMLError:
        raise InputError(f"{name} is not plain UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply, or holds over {MAX_VALUES:,} values.") from None
    return document


def _hint(source: bytes | str) -> str:
    text = source if isinstance(source, str) else source.decode(errors="replace")
    return "".join(hint for pattern, hint in _HINTS.items() if re.search(pattern, text, re.MULTILINE))


def _count(value: object, left: int) -> int:
    if left == 0:
        raise RecursionError
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        left = _count(child, left - 1)
    return left


def with_types(value: Any) -> Any:
    """Unquoted text becomes the number or truth value that it spells."""
    if isinstance(value, dict):
        return {str(name): with_types(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [with_types(inner) for inner in value]
    if not isinstance(value, _Unquoted):
        return value
    if _WHOLE.fullmatch(value):
        return int(value.replace("_", ""))
    if _FRACTION.fullmatch(value):
        return float(value)
    return None if value in ("null", "None") else _TRUTHS.get(value.lower(), str(value))


def as_number(value: object) -> object:
    """For where only a number makes sense, so that quotes around one don't matter."""
    return with_types(_Unquoted(value.strip())) if isinstance(value, str) else value


def read_params(pairs: Iterable[str]) -> dict[str, Any]:
    """From KEY=VALUE flags. A value is a number, true or false, JSON, or else text."""
    params = {}
    for pair in pairs:
        name, equals, text = map(str.strip, pair.partition("="))
        if not (name and equals and text):
            raise InputError("Write each --param as KEY=VALUE, such as --param max_tokens=400.")
        params[name] = with_types(read_yaml(text, f"--param {name}") if text[0] in '{["' else _Unquoted(text))
    return params
