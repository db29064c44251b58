"""An agent task, played a tool call a step. Nothing is graded until it ends."""

import json
from copy import deepcopy
from typing import Any

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.messages import ToolCall, text_of
from clerkbench.env.actions import CallTool, OneField, WholeAnswer
from clerkbench.env.live_episode import LiveEpisode, sendable
from clerkbench.env.reset_arguments import Reset
from clerkbench.episodes.conversation import Replay
from clerkbench.episodes.grade import grade


class ToolEpisode(LiveEpisode):
    def __init__(self, asked: Reset, episode: Episode) -> None:
        super().__init__(asked, episode)
        self._replay = Replay.of(episode, [])
        self._last_call: dict[str, Any] = {}

    @property
    def max_steps(self) -> int:
        return self._replay.max_calls + 1  # The last message is a step too.

    @property
    def own_fields(self) -> dict[str, Any]:
        # Not "tools": OpenEnv's MCP client takes an observation with that key for a list of tools, and drops the rest.
        return {"available_tools": deepcopy(self.tools), "out_of_turns": self._replay.out_of_turns, **self._last_call}

    def _take(self, move: WholeAnswer | OneField | CallTool) -> float:
        if isinstance(move, OneField):
            raise InputError(f"{self._episode.task} takes no single fields. Call a tool, or send your last message.")
        if isinstance(move, CallTool):
            result = json.loads(play_call(self._replay, move))
            self._last_call = sendable({"tool_name": move.name, "result": result})
        else:
            self._replay.add({"role": "assistant", "content": move.reply})
            self._last_call = {}
        if self._replay.ended:
            self.last_grade = grade(self._episode, self._replay.messages)
            self.score, self.done = self.last_grade.score, True
        return self.score


def play_call(replay: Replay, move: CallTool) -> str:
    """Play one call as a turn of its own, and give its result as JSON text."""
    if not replay.ended:
        call: ToolCall = {
            "id": f"call_{replay.calls}",
            "type": "function",
            "function": {"name": move.name, "arguments": move.arguments},
        }
        replay.add({"role": "assistant", "content": None, "tool_calls": [call]})
    if replay.ended:
        return json.dumps({"error": f"All {replay.max_calls} calls are used, so the episode is over."})
    return text_of(replay.messages[-1])
