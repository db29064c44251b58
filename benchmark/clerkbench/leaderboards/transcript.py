"""An agent's episode as it went. The journal holds only the model's messages, so the tools are played again."""

from typing import Literal, NamedTuple

from clerkbench.core.episode import Episode
from clerkbench.core.messages import Message, text_of
from clerkbench.episodes.conversation import Replay
from clerkbench.journal.records import Try
from clerkbench.tasks import get_task

NOT_MADE = "(This call was not made.)"


class TranscriptStep(NamedTuple):
    speaker: Literal["model", "call", "result"]
    text: str  # For a call: the tool's name, then its arguments as the model wrote them.


def conversation(episode: Episode, reply: Try) -> list[Message]:
    """All that follows the prompt: the model's messages and its calls' results."""
    if get_task(episode.task).kind != "agent":
        return reply.conversation
    # The calls of a turn that was cut off or refused are never made.
    played = len(reply.turns) - (reply.ending != "complete")
    return [*Replay.of(episode, reply.conversation[:played]).messages, *reply.conversation[played:]]


def transcript(episode: Episode, reply: Try) -> list[TranscriptStep]:
    return steps_of(conversation(episode, reply))


def steps_of(messages: list[Message]) -> list[TranscriptStep]:
    """Each call is followed by its result."""
    steps = []
    results = (text_of(message) for message in messages if message["role"] == "tool")
    for message in messages:
        if message["role"] == "assistant":
            if said := text_of(message).strip():
                steps.append(TranscriptStep("model", said))
            for call in message.get("tool_calls") or ():
                steps.append(TranscriptStep("call", f"{call['function']['name']} {call['function']['arguments']}"))
                steps.append(TranscriptStep("result", next(results, NOT_MADE)))
    return steps
