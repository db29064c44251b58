"""ClerkBench: can a language model do a clerk's paperwork exactly?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clerkbench.api import compare, leaderboard, replies, run
    from clerkbench.core.episode import Episode, Grade
    from clerkbench.core.errors import InputError
    from clerkbench.dataset.loading import load
    from clerkbench.episodes.conversation import reference, tools
    from clerkbench.episodes.generate import generate
    from clerkbench.episodes.grade import grade
    from clerkbench.episodes.render import render
    from clerkbench.episodes.schema import schema

__all__ = [
    "Episode",
    "Grade",
    "InputError",
    "compare",
    "generate",
    "grade",
    "leaderboard",
    "load",
    "reference",
    "render",
    "replies",
    "run",
    "schema",
    "tools",
]

_HOMES = {
    "Episode": "core.episode",
    "Grade": "core.episode",
    "InputError": "core.errors",
    "generate": "episodes.generate",
    "grade": "episodes.grade",
    "load": "dataset.loading",
    "reference": "episodes.conversation",
    "render": "episodes.render",
    "run": "api",
    "schema": "episodes.schema",
    "tools": "episodes.conversation",
    "leaderboard": "api",
    "replies": "api",
    "compare": "api",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` pays for none of them.
    if name == "__version__":
        return import_module("importlib.metadata").version("clerkbench")
    if name not in _HOMES:
        raise AttributeError(f"module 'clerkbench' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"clerkbench.{_HOMES[name]}"), name)
    return value
