"""ClerkBench: can a language model do a clerk's paperwork exactly?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clerkbench.board.benchmark import run
    from clerkbench.core.contract import Episode, Grade
    from clerkbench.core.errors import InputError
    from clerkbench.dataset.generation import generate
    from clerkbench.dataset.loading import load
    from clerkbench.dataset.prompts import render
    from clerkbench.tasks.grading import grade

__all__ = ["Episode", "Grade", "InputError", "generate", "grade", "load", "render", "run"]

_HOMES = {
    "Episode": "core.contract",
    "Grade": "core.contract",
    "InputError": "core.errors",
    "generate": "dataset.generation",
    "grade": "tasks.grading",
    "load": "dataset.loading",
    "render": "dataset.prompts",
    "run": "board.benchmark",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` pays for none of them.
    if name not in _HOMES:
        raise AttributeError(f"module 'clerkbench' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"clerkbench.{_HOMES[name]}"), name)
    return value
