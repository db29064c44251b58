"""What a ranking's prompt prints besides the file and the rulebook."""

from clerkbench.tasks.schemes.case import CitizenFile, established
from clerkbench.tasks.schemes.rulebook import granted, rulebook


def named_schemes(file: CitizenFile) -> list[str]:
    """Only an easy file names the eligible schemes."""
    if file.difficulty != "easy":
        return []
    return sorted(scheme.id for scheme in granted(rulebook().in_force("easy"), established(file)))
