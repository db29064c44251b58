"""Where the files that ship with ClerkBench lie: inside the wheel, or at the checkout's root."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(folder: Literal["prompts", "data", "configs", "results/published"]) -> Path:
    in_wheel = _PACKAGE / "_shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent.parent) / folder
