"""From a reply's text to its grade."""

from dataclasses import replace
from typing import Any

from clerkbench.core.contract import Episode, Grade, Mistake
from clerkbench.core.reply import find_answer
from clerkbench.tasks import get_task

GRADER_VERSION = 1  # Raise it with any change that can move a score.


def grade(episode: Episode, reply_text: str) -> Grade:
    found = find_answer(reply_text)
    if found is None:
        return Grade(0.0, {}, (Mistake("reply", "a JSON object", None, "unparseable"),), parsed=False)
    return replace(get_task(episode.task).grade(solution_of(episode), found.answer), bare=found.bare)


def case_of(episode: Episode) -> Any:
    return get_task(episode.task).case_type.model_validate_json(episode.case)


def solution_of(episode: Episode) -> Any:
    return get_task(episode.task).solution_type.model_validate_json(episode.solution)
