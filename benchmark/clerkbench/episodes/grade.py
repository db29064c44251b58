"""From a reply's text to its grade."""

from dataclasses import replace

from clerkbench.core.episode import Episode, Grade, Mistake
from clerkbench.core.errors import InputError
from clerkbench.episodes.stored import check_episode, solution_of
from clerkbench.grading.find_answer import Found, find_answer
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
