"""One stored reply, graded."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clerkbench.core.episode import Answer, Episode, Grade
from clerkbench.core.terminal import count
from clerkbench.episodes.fields import FieldResult, field_results, grade_by_field
from clerkbench.episodes.grade import grade
from clerkbench.journal.records import Try
from clerkbench.leaderboards.text import clipped, shown_sides
from clerkbench.tasks import get_task

MODEL_FAILURES = ("unparseable", "truncated", "refused", "context_exceeded")  # These score 0.
OUT_OF_TURNS = "out_of_turns"  # An agent went past its limit of calls. What it had done is graded.
UNSCORED = ("provider_error", "grader_error")
RATED_OUTCOMES = (*MODEL_FAILURES, OUT_OF_TURNS, *UNSCORED)

OUTCOMES_IN_WORDS = {
    "truncated": "The reply was cut off at the limit of output tokens, so it scores 0.",
    "refused": "The model or its provider refused to answer, which scores 0.",
    "context_exceeded": "The request was too long for the model, which scores 0.",
    OUT_OF_TURNS: "The agent went past its limit of calls, and what it had done by then was graded.",
    "provider_error": "The call failed, so there is no score.",
    "grader_error": "The grader failed, a fault in ClerkBench, so there is no score.",
}


class GradedReply(NamedTuple):
    outcome: str
    grade: Grade | None = None
    error: str | None = None
    answer: Answer | None = None  # The JSON object found in the reply.
    fields: Sequence[FieldResult] = ()  # Of an extraction episode. With no answer, all read as blank.
    figures: Mapping[str, float] | None = None  # What an agent did, even if its last turn failed.

    @property
    def score(self) -> float | None:
        return None if self.outcome in UNSCORED else self.grade.score if self.grade else 0.0

    @property
    def passed(self) -> bool | None:
        return None if self.outcome in UNSCORED else bool(self.grade and self.grade.passed)

    @property
    def explanation(self) -> str:
        """Why there is no score, a score of 0, or a full score and no pass. Empty where the mistakes say all."""
        if self.grade and self.outcome == "unparseable":
            reasons = (mistake.got for mistake in self.grade.mistakes if mistake.kind == "unparseable")
            return str(next(reasons, None) or "The last message holds no answer.")
        if self.grade and self.outcome == "graded" and self.score == 1 and not self.passed:
            mistakes = count(len(self.grade.mistakes), "mistake")
            return f"A pass needs no mistake at all. This reply has {mistakes}, at no cost to its score."
        return OUTCOMES_IN_WORDS.get(self.outcome, "")

    def mistakes(self, most: int | None = None) -> list[tuple[str, str, str, str]]:
        """Where, what kind, expected and got, as text."""
        found = self.grade.mistakes[:most] if self.grade else ()
        return [(clipped(m.where, 200), m.kind, *shown_sides(m.expected, m.got)) for m in found]


def grade_reply(episode: Episode, reply: Try) -> GradedReply:
    if reply.ending == "provider_error":
        return GradedReply(reply.ending, error=reply.error)
    try:
        return _grade_whole(episode, reply) if reply.ending == "complete" else _grade_broken_off(episode, reply)
    except Exception as error:  # Our bug: it must cost the model nothing, and the user no other result.
        return GradedReply("grader_error", error=f"{type(error).__name__}: {error}")


def _grade_whole(episode: Episode, reply: Try) -> GradedReply:
    (graded, answer), fields = grade_by_field(episode, reply.to_grade)
    outcome = OUT_OF_TURNS if graded.out_of_turns else "graded" if graded.parsed else "unparseable"
    return GradedReply(outcome, graded, answer=answer, fields=fields, figures=graded.figures)


def _grade_broken_off(episode: Episode, reply: Try) -> GradedReply:
    """It scores 0, but money that an agent paid in its earlier turns stays paid."""
    is_agent = get_task(episode.task).kind == "agent"
    figures = grade(episode, reply.conversation[:-1] or None).figures if is_agent else None
    return GradedReply(reply.ending, error=reply.error, fields=field_results(episode, None), figures=figures)
