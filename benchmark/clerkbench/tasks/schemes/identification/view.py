"""What the prompt prints: the file, and the rulebook without its benefits."""

from typing import Any

from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.view import file_view, rulebook_view


def view(file: CitizenFile) -> dict[str, Any]:
    rules = rulebook_view(file.difficulty, conditions=True, benefits=False)
    return file_view(file) | {"rulebook": rules}
