"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from clerkbench.core.paths import expand_home

Tasks = Annotated[list[str] | None, Option("--task", metavar="TASK", help="Only this task. Repeatable.")]
Difficulties = Annotated[
    list[str] | None, Option("--difficulty", metavar="LEVEL", help="easy, medium or hard. Repeatable.")
]
Split = Annotated[str | None, Option("--split", metavar="SPLIT", help="test (the default), dev or train.")]
Limit = Annotated[int | None, Option("--limit", metavar="N", help="N episodes in all, spread evenly.")]
DatasetSource = Annotated[
    str | None,
    Option("--dataset", metavar="SOURCE", help="A folder or hf://org/name@revision. Default: the shipped release."),
]
Results = Annotated[
    Path, Option("--out", metavar="DIR", parser=expand_home, help="The folder of the journal and the boards.")
]
