"""The run's options as a Python function's keywords."""

from collections.abc import Callable, Iterable
from dataclasses import Field
from difflib import get_close_matches
from inspect import Parameter, cleandoc, signature
from typing import Any, TypeVar

from clerkbench.core.options import help_of
from clerkbench.runner.options import RUN_OPTIONS

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


def with_run_keywords(function: FunctionT) -> FunctionT:
    """Spell out a function's `**options` for `help()` and for notebooks' completion."""
    declared = signature(function)
    named = [parameter for parameter in declared.parameters.values() if parameter.kind is not Parameter.VAR_KEYWORD]
    options = [field for name, field in RUN_OPTIONS.items() if name not in declared.parameters]
    function.__dict__["__signature__"] = declared.replace(parameters=[*named, *map(_keyword, options)])
    lines = [f"    {field.name}: {help_of(field)}" for field in options]
    function.__doc__ = "\n".join([cleandoc(function.__doc__ or ""), "", "Options:", *lines])
    return function


def _keyword(field: Field[Any]) -> Parameter:
    # None leaves an option to the config file, or else to its default.
    return Parameter(field.name, Parameter.KEYWORD_ONLY, default=None, annotation=field.type | None)  # type: ignore[operator]


def check_keywords(names: Iterable[str]) -> None:
    for name in names:
        if name not in RUN_OPTIONS:
            close = get_close_matches(name, RUN_OPTIONS, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"The options are {', '.join(RUN_OPTIONS)}."
            raise TypeError(f"run() got an unexpected keyword argument {name!r}. {hint}")
