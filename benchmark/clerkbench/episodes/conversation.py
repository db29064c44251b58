"""From an episode and the conversation so far to the next request. Whoever plays an episode plays it through here."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

from clerkbench.core.episode import Episode
from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import Message, Request, Tool, ToolCall
from clerkbench.core.task import AgentTask, Move, Toolbox, ToolError
from clerkbench.episodes.render import first_messages, render
from clerkbench.episodes.stored import case_of, check_episode, solution_of
from clerkbench.grading.loosejson import parse_strict
from clerkbench.tasks import get_task


def next_request(episode: Episode, conversation: Sequence[Message] = ()) -> Request | None:
    """What to send next, or None once the episode has ended.

    `conversation` is the prompt and then the model's messages; empty, it stands for the episode's own prompt.
    Tool results in it are passed over and worked out again.
    """
    messages = list(conversation) or first_messages(episode)
    task = get_task(episode.task)
    if not isinstance(task, AgentTask):
        return None if messages[-1]["role"] == "assistant" else Request(messages, [])
    return Replay.of(episode, messages).next_request()


class Replay:
    """An agent's messages, played in order against fresh tools."""

    def __init__(self, task: AgentTask[Any, Any], case: Any, solution: Any, conversation: Sequence[Message]) -> None:
        self.tools = task.tools(case)
        self._make_toolbox = partial(task.toolbox, case, solution)
        self.max_calls = task.max_calls(case)
        self.calls = 0
        self.out_of_turns = False
        self.final: Message | None = None  # The message with no call, which ends the episode.
        self.messages = list(takewhile(lambda message: message["role"] not in ("assistant", "tool"), conversation))
        for message in conversation:
            if message["role"] == "assistant" and not self.ended:
                self.add(message)

    @classmethod
    def of(cls, episode: Episode, conversation: Sequence[Message]) -> "Replay":
        task = get_task(episode.task)
        assert isinstance(task, AgentTask)
        return cls(task, case_of(episode), solution_of(episode), conversation)

    @cached_property
    def toolbox(self) -> Toolbox:
        """It may be slow to make, and the first request needs none."""
        return self._make_toolbox()

    def next_request(self) -> Request | None:
        return None if self.ended else Request(list(self.messages), self.tools)

    @property
    def ended(self) -> bool:
        return self.final is not None or self.out_of_turns

    def add(self, message: Message) -> None:
        """Take the model's next message, and append it and its calls' results to `messages`."""
        self.messages.append(message)
        if not (calls := message.get("tool_calls")):
            self.final = message
            return
        for call in calls:
            if self.calls == self.max_calls:
                self.out_of_turns = True
                return
            self.calls += 1
            self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": to_json(self._result(call))})

    def _result(self, call: ToolCall) -> Any:
        name, names = call["function"]["name"], [tool["function"]["name"] for tool in self.tools]
        try:
            if not name:
                raise ToolError("The call is malformed, and could not be read.")
            if name not in names:
                raise ToolError(f"There is no such tool. The tools are: {', '.join(names)}.")
            if (arguments := call_arguments(call)) is None:
                raise ToolError("The arguments are not a valid JSON object.")
            return self.toolbox.call(name, arguments)
        except ToolError as error:
            return {"error": str(error)}


def call_arguments(call: ToolCall) -> dict[str, Any] | None:
    """None unless they are a JSON object."""
    text = call["function"]["arguments"].strip() or "{}"  # Some servers send no text for a tool with no parameters.
    with suppress(ValueError):
        if isinstance(arguments := parse_strict(text), dict):
            return arguments
    return None


def tools(episode: Episode) -> list[Tool]:
    """The episode's tools, as OpenAI-style definitions. Only an agent task has any."""
    check_episode(episode)
    task = get_task(episode.task)
    return task.tools(case_of(episode)) if isinstance(task, AgentTask) else []


def call_limit(episode: Episode) -> int:
    """The most tool calls that the episode allows."""
    task = get_task(episode.task)
    return task.max_calls(case_of(episode)) if isinstance(task, AgentTask) else 0


def reference(episode: Episode) -> list[Message]:
    """A whole conversation that scores 1: the prompt, the model's messages and the tools' results."""
    messages = [*render(episode), *reference_turns(episode)]
    return Replay.of(episode, messages).messages if isinstance(get_task(episode.task), AgentTask) else messages


def reference_turns(episode: Episode) -> list[Message]:
    """The model's messages in a conversation that scores 1."""
    task = get_task(episode.task)
    turns = task.reference(case_of(episode), solution_of(episode)) if isinstance(task, AgentTask) else ()
    return scripted_turns(list(turns), episode.answer)


def scripted_turns(turns: Sequence[Sequence[Move]], last_text: str) -> list[Message]:
    """A scripted player's messages: one for each turn of calls, then one with its last words."""
    messages: list[Message] = []
    for turn, moves in enumerate(turns):
        calls: list[ToolCall] = [
            {"id": f"call_{turn}_{n}", "type": "function", "function": {"name": tool, "arguments": to_json(arguments)}}
            for n, (tool, arguments) in enumerate(moves)
        ]
        messages.append({"role": "assistant", "content": None, "tool_calls": calls})
    return [*messages, {"role": "assistant", "content": last_text}]
