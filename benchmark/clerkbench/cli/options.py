"""Flags, made from the run's options. Other commands share some of them."""

from collections.abc import Callable, Iterable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, get_origin

from typer import Option

from clerkbench.core.options import help_of, option_of
from clerkbench.core.paths import expand_home
from clerkbench.runner.options import RUN_OPTIONS

Command = Callable[..., None]


def flag(name: str) -> Any:
    """Typer's description of the flag for one of the run's options."""
    field = RUN_OPTIONS[name]
    declared = option_of(field)
    spellings = declared.flags or (f"--{name.replace('_', '-')}",)
    text = help_of(field) + (" Repeatable." if _repeats(name) else "")
    return Option(*spellings, metavar=declared.metavar, help=text)


def with_flags(names: Iterable[str]) -> Callable[[Command], Command]:
    """Give a command's `**flags` one flag for each of these options of a run. It gets None for those not typed."""
    flags = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[_flag_type(name), flag(name)])
        for name in names
    ]

    def decorate(command: Command) -> Command:
        *own, _ = signature(command).parameters.values()
        command.__dict__["__signature__"] = Signature([*own, *flags])
        return command

    return decorate


def _repeats(name: str) -> bool:
    return get_origin(RUN_OPTIONS[name].type) in (list, dict)


def _flag_type(name: str) -> Any:
    return list[str] if _repeats(name) else RUN_OPTIONS[name].type


Tasks = Annotated[list[str] | None, flag("task")]
Difficulties = Annotated[list[str] | None, flag("difficulty")]
Split = Annotated[str | None, flag("split")]
Limit = Annotated[int | None, flag("limit")]
Track = Annotated[str | None, flag("track")]
RankBy = Annotated[str | None, flag("rank_by")]
DatasetSource = Annotated[str | None, flag("dataset")]
Results = Annotated[
    Path, Option("--out", metavar="DIR", parser=expand_home, help="The folder of the journal and the boards.")
]
