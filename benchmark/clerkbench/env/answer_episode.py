"""An episode that is answered in words: whole answers over a few tries, or one field a step."""

from typing import Any

from clerkbench.core.episode import Answer, Episode
from clerkbench.core.errors import InputError
from clerkbench.core.jsontext import to_json
from clerkbench.env.actions import CallTool, OneField, WholeAnswer
from clerkbench.env.live_episode import LiveEpisode, OutOfTurnError, sendable
from clerkbench.env.older_environments import changing_fields, fixed_fields, single_fields
from clerkbench.env.reset_arguments import Reset
from clerkbench.episodes.grade import grade, grade_stored
from clerkbench.episodes.stored import case_of
from clerkbench.grading.keys import fold_key

# Rewards for single fields, in hundredths so that they add up exactly.
RIGHT_VALUE, WRONG_VALUE, BAD_NAME, STEP_COST = 100, -50, -100, 1


class AnswerEpisode(LiveEpisode):
    def __init__(self, asked: Reset, episode: Episode) -> None:
        super().__init__(asked, episode)
        self._case = case_of(episode)
        self._fields = {fold_key(name): name for name in single_fields(self._case)}
        # The fixed fields repeat the documents as text, which would spare the player the pages.
        self._fixed = {} if episode.pages else sendable(fixed_fields(episode.task, self._case, episode.documents))
        self._by_field = False
        self._field_points = 0
        self._given: Answer = {}

    @property
    def max_steps(self) -> int:
        may_go_by_field = self._by_field or (self._fields and self.steps == 0)
        return 2 * len(self._fields) if may_go_by_field else self._asked.tries

    @property
    def own_fields(self) -> dict[str, Any]:
        return {
            **self._fixed,
            **sendable(changing_fields(self._episode.task, self._case, self._given, self.last_grade)),
        }

    @property
    def _cumulative_reward(self) -> float:
        return self._field_points / 100 if self._by_field else self.score

    def _take(self, move: WholeAnswer | OneField | CallTool) -> float:
        if isinstance(move, CallTool):
            raise InputError(f"{self._episode.task} has no tools. Send the whole answer.")
        by_field = isinstance(move, OneField)
        if by_field and not self._fields:
            raise InputError(f"This episode of {self._episode.task} takes no single fields. Send the whole answer.")
        # Mixing the two would pay twice for a field, and let either one probe for the other.
        if self.steps and by_field != self._by_field:
            began = "single fields" if self._by_field else "whole answers"
            raise OutOfTurnError(f"This episode began with {began} and takes nothing else. Reset to switch.")
        return self._take_field(move) if isinstance(move, OneField) else self._take_answer(move)

    def _take_answer(self, answer: WholeAnswer) -> float:
        graded, given = grade_stored(self._episode.task, self._episode.solution, answer.reply)
        self._given, self.last_grade, self.done = given or {}, graded, graded.passed
        best_before, self.score = self.score, max(self.score, graded.score)
        return self.score - best_before

    def _take_field(self, field: OneField) -> float:
        name = self._fields.get(fold_key(field.name))
        if name is None or name in self._given:
            points = BAD_NAME
        else:
            given = self._given | {name: field.value}
            graded = grade(self._episode, to_json(given))
            if not graded.parsed:
                raise InputError("The value is not one that a JSON answer can hold.")
            self._given, self.last_grade, self.score = given, graded, graded.score
            points = WRONG_VALUE if any(mistake.where == name for mistake in graded.mistakes) else RIGHT_VALUE
        self._by_field = True
        self._field_points += points - STEP_COST
        self.done = len(self._given) == len(self._fields)
        return (points - STEP_COST) / 100
