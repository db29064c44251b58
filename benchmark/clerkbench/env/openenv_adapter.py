"""The loop as an OpenEnv environment: one instance for each WebSocket connection."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Action, EnvironmentMetadata, Observation, State
from pydantic import ConfigDict, Field

from clerkbench.core.errors import InputError
from clerkbench.env.live_episode import LiveEpisode, OutOfTurnError, Step
from clerkbench.env.loop import begin
from clerkbench.env.mcp_tools import McpTools
from clerkbench.env.reset_arguments import Reset
from clerkbench.env.starting import Starter

NAME = "clerkbench"


class ClerkAction(Action):
    """The answer object that the prompt asks for, a `reply`, a `field_name` with a `value`, or a tool call."""

    # Described here but checked by the loop, so that every route refuses the same things in the same words.
    model_config = ConfigDict(
        extra="allow",
        json_schema_extra={
            "properties": {
                "reply": {"type": "string", "description": "Text that ends with the answer object."},
                "field_name": {"type": "string", "description": "One of remaining_fields, where a task has them."},
                "value": {"type": ["string", "number", "null"], "description": "That field's value."},
                "tool_name": {"type": "string", "description": "One of available_tools, where a task has them."},
                "arguments": {"type": ["object", "string"], "description": "That tool's arguments."},
            }
        },
    )


class ClerkObservation(Observation):
    """These fields, and the task's own."""

    model_config = ConfigDict(extra="allow")

    episode_id: str
    task_name: str
    task_description: str
    difficulty: str
    track: str
    prompt: str = Field(description="The rules, the answer's format, and the documents unless they are pages.")
    pages: list[str] = Field(description="Page images as data URIs. The prompt calls them the pictures above.")
    step_number: int
    max_steps: int
    cumulative_reward: float
    score: float = Field(description="The episode's score so far, from 0 to 1.")
    last_score: float | None = Field(description="The score of the latest try.")
    part_scores: dict[str, float] = Field(description="The parts of the latest try's score.")
    passed: bool


class ClerkState(State):
    task_name: str | None = None
    difficulty: str | None = None
    track: str | None = None
    split: str | None = None
    cumulative_reward: float = 0
    score: float = 0
    done: bool = False


class ClerkEnvironment(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, starter: Starter | None = None) -> None:
        super().__init__()
        self._starter = starter or Starter()
        self._play: LiveEpisode | None = None

    def reset(self, /, seed: int | None = None, episode_id: str | None = None, **arguments: Any) -> ClerkObservation:
        asked = Reset.read({"seed": seed, "episode_id": episode_id, **arguments}, self._starter.own)
        self._play = begin(asked, asked.episode())
        return ClerkObservation(**self._play.observation)

    def step(self, action: Action, timeout_s: float | None = None, **_: Any) -> ClerkObservation:
        step = self._step({name: value for name, value in action if name != "metadata"})
        return ClerkObservation(**step.observation, reward=step.reward, done=step.done)

    def _step(self, action: dict[str, Any]) -> Step:
        if self._play is None:
            raise OutOfTurnError("No episode is open: none has started, or it sat idle and expired. Reset first.")
        with _faults_hidden():
            return self._play.step(action)

    @property
    def mcp_client(self) -> McpTools:
        return McpTools(self._step)

    # The server calls these twins on its event loop; without them it would hop to a thread for every call.
    async def reset_async(
        self, /, seed: int | None = None, episode_id: str | None = None, **arguments: Any
    ) -> ClerkObservation:
        with _faults_hidden():
            self._play = await self._starter.start({"seed": seed, "episode_id": episode_id, **arguments})
            return ClerkObservation(**self._play.observation)

    async def step_async(self, action: Action, timeout_s: float | None = None, **_: Any) -> ClerkObservation:
        return self.step(action)

    @property
    def state(self) -> ClerkState:
        return ClerkState(**self._play.state) if self._play else ClerkState()

    def get_metadata(self) -> EnvironmentMetadata:
        description = "A clerk's paperwork, graded exactly: ration ledgers, welfare schemes and invoices."
        return EnvironmentMetadata(name=NAME, description=description, version=version(NAME))

    def close(self) -> None:
        self._play = None


@contextmanager
def _faults_hidden() -> Iterator[None]:
    """OpenEnv sends any exception's text to the player, and that of a fault in a task could quote the answer."""
    try:
        yield
    except InputError:
        raise
    except Exception:
        logging.getLogger(__name__).exception("An episode failed")
        raise RuntimeError("ClerkBench failed on this episode. The server's log has the details.") from None
