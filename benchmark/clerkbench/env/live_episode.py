"""What every episode under way has, whether it is answered in words or played with tools."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import uuid4

from clerkbench.core.episode import Episode, Grade
from clerkbench.core.errors import InputError
from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import Tool, text_of
from clerkbench.env.actions import Action, CallTool, ListTools, OneField, WholeAnswer, read_action
from clerkbench.env.older_environments import ACTION_TYPES
from clerkbench.env.reset_arguments import Reset
from clerkbench.episodes.conversation import next_request
from clerkbench.tasks import get_task


class OutOfTurnError(InputError):
    """A well-formed call that the episode cannot take now."""


class Step(NamedTuple):
    observation: dict[str, Any]
    reward: float | None
    done: bool


class LiveEpisode(ABC):
    """A refused action changes nothing and tells nothing."""

    def __init__(self, asked: Reset, episode: Episode) -> None:
        request = next_request(episode)
        assert request is not None  # No episode ends before its first reply.
        self.id = asked.episode_id or uuid4().hex  # Not the episode's own id, which holds its seed.
        self.steps = 0
        self.score = 0.0
        self.done = False
        self.tools = request.tools
        self.last_grade: Grade | None = None  # Its mistakes hold right values: no observation may show them.
        self._asked = asked
        self._episode = episode
        self._prompt = "\n\n".join(map(text_of, request.messages))

    @property
    @abstractmethod
    def max_steps(self) -> int: ...

    @property
    @abstractmethod
    def own_fields(self) -> dict[str, Any]:
        """The observation's fields that only this kind of episode has."""

    @abstractmethod
    def _take(self, move: WholeAnswer | OneField | CallTool) -> float:
        """Give the move's reward, and set `done` if it ends the episode."""

    def step(self, action: Action | Mapping[str, Any]) -> Step:
        action = action if isinstance(action, Action) else read_action(action)
        self._admit(action)
        if isinstance(action.move, ListTools):  # It is free, and no step.
            return Step(self.observation | {"tools": list(map(as_mcp_tool, self.tools))}, None, False)
        reward = self._take(action.move)
        self.steps += 1
        self.done = self.done or self.steps == self.max_steps
        return Step(self.observation, reward, self.done)

    @property
    def observation(self) -> dict[str, Any]:
        episode, last = self._episode, self.last_grade
        return {
            **self.own_fields,
            "episode_id": self.id,
            "task_name": episode.task,
            "task_description": get_task(episode.task).description,
            "difficulty": episode.difficulty,
            "track": self._asked.track,
            "prompt": self._prompt,
            "pages": [page.data_uri() for page in episode.pages],
            "step_number": self.steps,
            "max_steps": self.max_steps,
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
            "track": self._asked.track,
            "split": self._asked.split,
            "cumulative_reward": self._cumulative_reward,
            "score": self.score,
            "done": self.done,
        }

    @property
    def _cumulative_reward(self) -> float:
        return self.score

    def _admit(self, action: Action) -> None:
        if self.done:
            raise OutOfTurnError("The episode is over. Reset to start another.")
        if action.episode_id not in (None, self.id):
            raise OutOfTurnError("The action names another episode than the one being played.")
        action_type = ACTION_TYPES.get(self._episode.task)
        if action.action_type not in (None, action_type):
            takes = f"the action_type {action_type}" if action_type else "no action_type"
            raise InputError(f"This episode is {self._episode.task}, which takes {takes}.")


def as_mcp_tool(tool: Tool) -> dict[str, Any]:
    function = tool["function"]
    return {"name": function["name"], "description": function["description"], "input_schema": function["parameters"]}


def sendable(value: object) -> Any:
    """Plain JSON. A value may echo the player, whose NaN or half of a surrogate pair no transport carries."""
    return json.loads(to_json(value).encode(errors="replace"), parse_constant=str)
