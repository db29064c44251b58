"""Grading for trainers and harnesses, which keep an episode's task and solution in rows of their own."""

from clerkbench.core.episode import Episode, Grade
from clerkbench.episodes.grade import grade


def grade_stored(task: str, solution: str, reply: str) -> Grade:
    unread = dict.fromkeys(("id", "difficulty", "instructions", "documents", "answer", "case"), "")
    return grade(Episode(task=task, solution=solution, tags=(), size=None, **unread), reply)
