"""Paths as people type them."""

from pathlib import Path

from clerkbench.core.errors import InputError


def at_home(path: str | Path) -> Path:
    """With a leading ~ written out, which a shell does not do in `--out=~/x`."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise InputError(f"{path} starts with no known home folder. For your own, write ~/ with the slash.") from None
