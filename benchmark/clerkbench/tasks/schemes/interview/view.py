"""What the prompt prints: the rulebook, what follows from what, and only the heading of the file."""

from functools import cache
from typing import Any

from clerkbench.tasks.schemes.facts import defaults
from clerkbench.tasks.schemes.interview.case import Interview
from clerkbench.tasks.schemes.interview.scope import scope_of
from clerkbench.tasks.schemes.view import circular_view, introduction, rulebook_view
from clerkbench.tasks.schemes.wording import format_date


def view(case: Interview) -> dict[str, Any]:
    file = case.file
    return _shared_view(file.difficulty) | {
        "max_calls": case.max_calls,
        "citizen_id": file.citizen_id,
        "name": file.name,
        "applied": format_date(file.applied),
        "relatives": [introduction(relative) for relative in file.relatives],
        "holdings": file.holdings,
        "schemes": case.schemes,
        "circular": circular_view(file),
        "layouts": file.layouts,
    }


@cache
def _shared_view(difficulty: str) -> dict[str, Any]:
    scope = scope_of(difficulty)
    rules = rulebook_view(scope.book, conditions=True, benefits=False)
    return {
        "difficulty": difficulty,
        "rulebook": rules | {"glossary": rules["glossary"].replace("*", "")},  # Here no fact has a default.
        "follows": [(one.when.text, ", ".join(map(_at_its_default, one.facts))) for one in scope.follows],
    }


def _at_its_default(name: str) -> str:
    value = defaults()[name]
    return f"not {name}" if value is False else f"{name} is {value}"
