"""What the names of mistakes, traps, tasks and baselines mean."""

from clerkbench.grading.mistakes import MistakeKind
from clerkbench.leaderboards.scope import Scope
from clerkbench.tasks import get_task

_MISTAKES = {kind.value: kind.meaning for kind in MistakeKind} | {
    "truncated": "The reply was cut off at the limit of output tokens, so it scores 0.",
    "refused": "The model or its provider refused to answer, so it scores 0.",
    "context_exceeded": "The prompt did not fit in the model's context, so it scores 0.",
    "out_of_turns": "The agent went past its limit of calls. What it had done is graded.",
    "provider_error": "The provider gave no fair reply. That is not the model's fault, so there is no score.",
    "grader_error": "The grader failed on this reply. That is not the model's fault, so there is no score.",
}
_BASELINES = {
    "baseline/oracle": "gives the right answer",
    "baseline/naive": "works as a hasty clerk would",
    "baseline/blind": "guesses without reading the documents",
}


def glossary(scope: Scope) -> dict[str, dict[str, str]]:
    tasks = {task: get_task(task).description for task, _ in scope.cell_names}
    return {"mistakes": _MISTAKES, "traps": {}, "tasks": tasks, "baselines": _BASELINES}
