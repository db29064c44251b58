"""Answers and tool calls that a server has filed in the wrong place."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from clerkbench.core.episode import Episode
from clerkbench.core.task import AgentTask
from clerkbench.episodes.conversation import tools
from clerkbench.grading.find_answer import holds_object
from clerkbench.journal.records import Reply
from clerkbench.providers.fair_try.observation import Fault, Observation, Placement
from clerkbench.tasks import get_task

MOST_OBJECTS_TRIED = 50

_JSON_CALL = re.compile(r'\{\s*"(?:name|arguments|parameters)"\s*:')
# How model families that write no JSON object open a call, up to the tool's name.
_MARKED_CALL = re.compile(
    r'(?:<function=|<invoke name="|<tool_call>\s*|\[TOOL_CALLS\]\s*|functions\.|tool▁sep\W{1,3}|tool▁call▁begin\W{1,3}'
    r"|tool_call\W{0,2}>call:|(?:^|\|>)\s*\[(?=\w+\(.*\)\]))([\w-]+)"
)


def calls_a_tool(reply: Reply) -> bool:
    return bool(reply.message and reply.message.get("tool_calls"))


def place_of_answer(reply: Reply) -> Placement:
    if reply.text.strip():
        return "right" if holds_object(reply.text) else None
    return "wrong" if reply.reasoning and not calls_a_tool(reply) and holds_object(reply.reasoning) else None


def place_of_tool_calls(reply: Reply, episode: Episode | None) -> Placement:
    if calls_a_tool(reply):
        return "right"
    if episode is None or not isinstance(get_task(episode.task), AgentTask):
        return None
    offered = {tool["function"]["name"] for tool in tools(episode)}
    return "wrong" if offered & _tools_called_in(reply.text.strip() or reply.reasoning or "") else None


def _tools_called_in(text: str) -> set[str]:
    names = set(_MARKED_CALL.findall(text))
    for start in islice(_JSON_CALL.finditer(text), MOST_OBJECTS_TRIED):
        with suppress(ValueError, RecursionError):
            call, _ = json.JSONDecoder().raw_decode(text, start.start())
            if call.keys() & {"arguments", "parameters"}:
                names.add(str(call.get("name")))
    return names


def misplaced_answers(seen: Sequence[Observation], enough: int) -> Fault | None:
    if _always_wrong([o.answer for o in seen], enough):
        return Fault(
            "The server files every answer as reasoning, and sends no text. Mend its reasoning parser "
            "(--reasoning-parser in vLLM and SGLang, --reasoning-format in llama.cpp), or turn that off.",
            [o for o in seen if o.answer == "wrong"],
        )
    return None


def misplaced_tool_calls(seen: Sequence[Observation], enough: int) -> Fault | None:
    if _always_wrong([o.tool_calls for o in seen], enough):
        return Fault(
            "The server leaves the model's tool calls in the text, unparsed. Serve it with a tool-call parser that "
            "fits the model (--enable-auto-tool-choice and --tool-call-parser in vLLM, --jinja in llama.cpp).",
            [o for o in seen if o.tool_calls == "wrong"],
        )
    return None


def _always_wrong(places: list[Placement], enough: int) -> bool:
    """One in the right place shows that the server works, and the rest are then the model's own slips."""
    return "right" not in places and places.count("wrong") >= enough
