"""Playing an agent task in Inspect."""

from collections.abc import Iterable

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool, ModelOutput, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall as InspectCall
from inspect_ai.tool import ToolInfo

from clerkbench.core.jsontext import to_json
from clerkbench.core.messages import Message, ToolCall, text_of
from clerkbench.episodes.conversation import Replay
from clerkbench.tasks import agent_task

# The model's own failures score 0 whatever the text holds, as they do on a ClerkBench board.
_FAILURES = {"max_tokens": "truncated", "model_length": "context_exceeded", "content_filter": "refused"}


@solver
def tool_loop() -> Solver:
    """Inspect's stock loop would refuse calls that the benchmark takes, cut long results, and not count bad calls."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        task = agent_task(state.metadata["task"])
        case = task.case_type.model_validate_json(state.metadata["case"])
        replay = Replay(task, case, task.solution_type.model_validate_json(state.metadata["solution"]), [])
        tools = [ToolInfo(**tool["function"]) for tool in replay.tools]
        while not replay.ended:
            state.output = await get_model().generate(state.messages, tools)
            message = state.output.message
            state.messages.append(message)
            if failure_of(state.output):
                break
            first_result = len(replay.messages) + 1
            replay.add(_in_openai_shape(message))
            # Calls past the limit get no result.
            for call, result in zip(message.tool_calls or [], replay.messages[first_result:], strict=False):
                state.messages.append(
                    ChatMessageTool(content=text_of(result), tool_call_id=call.id, function=call.function)
                )
        return state

    return solve


def failure_of(output: ModelOutput) -> str | None:
    return _FAILURES.get(output.stop_reason) if output.choices else None


def model_turns(messages: Iterable[ChatMessage]) -> list[Message]:
    return [_in_openai_shape(message) for message in messages if isinstance(message, ChatMessageAssistant)]


def _in_openai_shape(message: ChatMessageAssistant) -> Message:
    return {"role": "assistant", "content": message.text, "tool_calls": list(map(_call, message.tool_calls or []))}


def _call(call: InspectCall) -> ToolCall:
    # Inspect gives broken arguments as {}, which some tools would take.
    arguments = "(broken)" if call.parse_error else to_json(call.arguments)
    return {"id": call.id, "type": "function", "function": {"name": call.function, "arguments": arguments}}
