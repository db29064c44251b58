"""The reset/step loop. Every server route plays an episode through this and nothing else."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import uuid4

from clerkbench.core.episode import Answer, Episode, Grade
from clerkbench.core.errors import InputError
from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import text_of
from clerkbench.env.actions import Action, OneField, WholeAnswer, read_action
from clerkbench.env.older_environments import ACTION_TYPES, changing_fields, fixed_fields, single_fields
from clerkbench.env.reset_arguments import Reset
from clerkbench.episodes.conversation import next_request
from clerkbench.episodes.grade import grade, grade_stored
from clerkbench.episodes.stored import case_of
from clerkbench.grading.keys import fold_key
from clerkbench.tasks import one_call_task

# Rewards for single fields, in hundredths so that they add up exactly.
RIGHT_VALUE, WRONG_VALUE, BAD_NAME, STEP_COST = 100, -50, -100, 1


class OutOfTurnError(InputError):
    """A well-formed call that the episode cannot take now."""


class Step(NamedTuple):
    observation: dict[str, Any]
    reward: float | None
    done: bool


def reset(**arguments: Any) -> "LiveEpisode":
    """Start an episode in this process."""
    asked = Reset.read(arguments)
    return LiveEpisode(asked, asked.episode())


class LiveEpisode:
    """One episode under way. A refused action changes nothing and tells nothing."""

    def __init__(self, asked: Reset, episode: Episode) -> None:
        self.id = asked.episode_id or uuid4().hex  # Not the episode's own id, which holds its seed.
        self.steps = 0
        self.score = 0.0
        self.done = False
        self._split = asked.split
        self._tries = asked.tries
        self._episode = episode
        self._task = one_call_task(episode.task)
        self._case = case_of(episode)
        self._fields = {fold_key(name): name for name in single_fields(self._case)}
        self._fixed_fields = _sendable(fixed_fields(episode.task, self._case, episode.documents))
        self._prompt = _prompt(episode)
        self._by_field = False
        self._field_points = 0
        self._given: Answer = {}
        self._grade: Grade | None = None

    def step(self, action: Action | Mapping[str, Any]) -> Step:
        move = self._admit(action if isinstance(action, Action) else read_action(action))
        reward = self._take_field(move) if isinstance(move, OneField) else self._take_answer(move)
        self.steps += 1
        self.done = self.done or self.steps == self._max_steps
        return Step(self.observation, reward, self.done)

    @property
    def observation(self) -> dict[str, Any]:
        episode, last = self._episode, self._grade
        return {
            **self._fixed_fields,
            **_sendable(changing_fields(episode.task, self._case, self._given, last)),
            "episode_id": self.id,
            "task_name": episode.task,
            "task_description": self._task.description,
            "difficulty": episode.difficulty,
            "prompt": self._prompt,
            "step_number": self.steps,
            "max_steps": self._max_steps,
            "cumulative_reward": self._cumulative_reward,
            "score": self.score,
            "last_score": last.score if last else None,
            "part_scores": dict(last.parts) if last else {},
            "passed": bool(last and last.passed),
        }

    @property
    def state(self) -> dict[str, Any]:
        return {
            "episode_id": self.id,
            "step_count": self.steps,
            "task_name": self._episode.task,
            "difficulty": self._episode.difficulty,
            "split": self._split,
            "cumulative_reward": self._cumulative_reward,
            "score": self.score,
            "done": self.done,
        }

    @property
    def _max_steps(self) -> int:
        may_go_by_field = self._by_field or (self._fields and self.steps == 0)
        return 2 * len(self._fields) if may_go_by_field else self._tries

    @property
    def _cumulative_reward(self) -> float:
        return self._field_points / 100 if self._by_field else self.score

    def _admit(self, action: Action) -> WholeAnswer | OneField:
        if self.done:
            raise OutOfTurnError("The episode is over. Reset to start another.")
        if action.episode_id not in (None, self.id):
            raise OutOfTurnError("The action names another episode than the one being played.")
        action_type = ACTION_TYPES.get(self._task.name)
        if action.action_type not in (None, action_type):
            takes = f"the action_type {action_type}" if action_type else "no action_type"
            raise InputError(f"This episode is {self._task.name}, which takes {takes}.")
        by_field = isinstance(action.move, OneField)
        if by_field and not self._fields:
            raise InputError(f"{self._task.name} takes no single fields. Send the whole answer.")
        # Mixing the two would pay twice for a field, and let either one probe for the other.
        if self.steps and by_field != self._by_field:
            began = "single fields" if self._by_field else "whole answers"
            raise OutOfTurnError(f"This episode began with {began} and takes nothing else. Reset to switch.")
        return action.move

    def _take_answer(self, answer: WholeAnswer) -> float:
        self._grade, given = grade_stored(self._episode.task, self._episode.solution, answer.reply)
        self._given = given or {}
        best_before, self.score = self.score, max(self.score, self._grade.score)
        self.done = self._grade.passed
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
            self._given, self._grade, self.score = given, graded, graded.score
            points = WRONG_VALUE if any(mistake.where == name for mistake in graded.mistakes) else RIGHT_VALUE
        self._by_field = True
        self._field_points += points - STEP_COST
        self.done = len(self._given) == len(self._fields)
        return (points - STEP_COST) / 100


def _prompt(episode: Episode) -> str:
    request = next_request(episode)
    assert request is not None  # No episode ends before its first reply.
    return "\n\n".join(map(text_of, request.messages))


def _sendable(fields: Answer) -> dict[str, Any]:
    """Plain JSON values. Fields may echo the player, whose NaN or half of a surrogate pair no transport carries."""
    plain: dict[str, Any] = json.loads(to_json(fields).encode(errors="replace"), parse_constant=str)
    return plain
