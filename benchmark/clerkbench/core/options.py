"""Declaring an option as a dataclass field. Only the standard library is used, so that `--help` stays instant."""

from copy import copy
from dataclasses import MISSING, Field, dataclass, field
from typing import Any

TEXT_LIMITS: dict[str, Any] = {"min_length": 1, "max_length": 2000}


@dataclass(frozen=True)
class Option:
    metavar: str | None
    help: str
    flags: tuple[str, ...]  # Empty where the flag is the field's own name.
    in_config: bool  # Whether a config file may set it.
    is_path: bool  # In a config file, it starts from the file's folder.
    limits: dict[str, float]  # In pydantic's words: ge, gt, le, min_length, max_length.


def option(
    default: Any = MISSING,
    metavar: str | None = None,
    help: str = "",
    *,
    flags: tuple[str, ...] = (),
    in_config: bool = True,
    is_path: bool = False,
    **limits: Any,
) -> Any:
    """A field that users set. Without a default, they must."""
    metadata = {"option": Option(metavar, help, flags, in_config, is_path, limits)}
    if isinstance(default, list | dict):
        return field(default_factory=lambda: copy(default), metadata=metadata)
    return field(default=default, metadata=metadata)


def option_of(declared: Field[Any]) -> Option:
    found: Option = declared.metadata["option"]
    return found


def help_of(declared: Field[Any]) -> str:
    """Its help, with the field's default in the place of {default}."""
    return option_of(declared).help.replace("{default}", str(declared.default))
