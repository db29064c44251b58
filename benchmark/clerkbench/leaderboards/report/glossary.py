"""What the names of mistakes, traps, tasks and baselines mean."""

from typing import Any

from clerkbench.grading.mistakes import MistakeKind
from clerkbench.leaderboards.graded_reply import OUTCOMES_IN_WORDS
from clerkbench.leaderboards.scope import Scope
from clerkbench.tasks import get_task

_MISTAKES = {kind.value: kind.meaning for kind in MistakeKind} | OUTCOMES_IN_WORDS
_BASELINES = {
    "baseline/oracle": "gives the right answer",
    "baseline/naive": "trusts the paper, and ignores exceptions and corrections",
    "baseline/blind": "never reads the documents",
}


def glossary(scope: Scope) -> dict[str, Any]:
    """Traps go by task, and then by name."""
    tasks = {name: get_task(name) for name, _ in scope.cell_names}
    return {
        "mistakes": _MISTAKES,
        "baselines": _BASELINES,
        "tasks": {name: task.description for name, task in tasks.items()},
        "traps": {name: dict(task.trap_meanings) for name, task in tasks.items()},
    }
