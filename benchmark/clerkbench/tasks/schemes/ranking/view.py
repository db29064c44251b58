"""What the prompt prints: the file and the whole rulebook."""

from typing import Any

from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.evidence import established
from clerkbench.tasks.schemes.rulebook import granted, rulebook
from clerkbench.tasks.schemes.view import file_view, rulebook_view


def view(file: CitizenFile) -> dict[str, Any]:
    rules = rulebook_view(file.difficulty, conditions=True, benefits=True)
    return file_view(file) | {"rulebook": rules, "eligible": named_schemes(file)}


def named_schemes(file: CitizenFile) -> list[str]:
    """Only an easy file names the eligible schemes."""
    if file.difficulty != "easy":
        return []
    return sorted(scheme.id for scheme in granted(rulebook().in_force("easy"), established(file)))
