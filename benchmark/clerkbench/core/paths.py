"""Paths as people type them, and where the files that ship with ClerkBench lie."""

from pathlib import Path
from typing import Literal

from clerkbench.core.errors import InputError

_PACKAGE = Path(__file__).resolve().parent.parent


def expand_home(path: str | Path) -> Path:
    """With a leading ~ written out, which a shell does not do in `--out=~/x`."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise InputError(f"{path} starts with no known home folder. For your own, write ~/ with the slash.") from None


def shipped(folder: Literal["prompts", "data", "configs", "results/published"]) -> Path:
    """Inside the wheel, or at the checkout's root."""
    in_wheel = _PACKAGE / "_shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent.parent) / folder
