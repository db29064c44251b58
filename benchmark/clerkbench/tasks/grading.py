"""From a reply's text to its grade."""

from dataclasses import replace
from typing import Any

from clerkbench.core.contract import Episode, Grade, Mistake
from clerkbench.core.errors import InputError
from clerkbench.core.reply import Found, find_answer
from clerkbench.tasks import get_task

GRADER_VERSION = 1  # Raise it with any change that can move a score.


def grade(episode: Episode, reply_text: str | None) -> Grade:
    """None, which providers give for an empty reply, holds no answer."""
    check_episode(episode)
    if not isinstance(reply_text, str | None):
        raise InputError(f"A reply is text, not {type(reply_text).__name__}. For an answer object, use json.dumps.")
    found = answer_in(episode, reply_text or "")
    if found is None:
        return Grade(0.0, {}, (Mistake("reply", "a JSON object", None, "unparseable"),), parsed=False)
    return replace(get_task(episode.task).grade(solution_of(episode), found.answer), bare=found.bare)


def answer_in(episode: Episode, reply_text: str) -> Found | None:
    # Not from `episode.answer`: TRL and Inspect grade with the solution alone.
    return find_answer(reply_text, lambda: get_task(episode.task).answer(solution_of(episode)))


def check_episode(given: object) -> None:
    if not isinstance(given, Episode):
        raise InputError(f"Pass one episode from clerkbench.load or clerkbench.generate, not {type(given).__name__}.")


def case_of(episode: Episode) -> Any:
    return get_task(episode.task).case_type.model_validate_json(episode.case)


def solution_of(episode: Episode) -> Any:
    return get_task(episode.task).solution_type.model_validate_json(episode.solution)
