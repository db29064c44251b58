"""What the page is told about an episode, a typing fault and an ending."""

import json
from typing import Any

from clerkbench.core.episode import Episode, Grade
from clerkbench.core.jsontext import to_json
from clerkbench.core.schemas import Schema
from clerkbench.episodes.conversation import call_limit, reference_turns, tools
from clerkbench.episodes.schema import schema
from clerkbench.grading.find_answer import NoAnswerError, find_answer
from clerkbench.grading.keys import CONFLICT, MISSING
from clerkbench.grading.mistakes import MistakeKind

_BLANKS = {"string": "", "number": 0, "integer": 0, "boolean": False}


def case_view(episode: Episode, tries: int) -> dict[str, Any]:
    offered = [tool["function"] for tool in tools(episode)]
    return {
        "instructions": episode.instructions,
        "documents": episode.documents,
        "pages": [page.data_uri() for page in episode.pages],
        "skeleton": _blank_last_message(episode) if offered else _blank(schema(episode)),
        "tools": offered,
        "tries": tries,
        "max_calls": call_limit(episode),
    }


def typing_fault(episode: Episode, text: str) -> dict[str, Any] | None:
    """Why the grader would find no answer in the text, with the place where there is one."""
    try:
        find_answer(text, json.loads(episode.answer))
    except NoAnswerError as error:
        return _place_of_fault(text) or {"message": str(error)}
    return None


def review(episode: Episode, grade: Grade | None) -> dict[str, Any]:
    """`grade` is None for a player who gave up before being graded."""
    return {
        "answer": json.loads(episode.answer),
        "calls": [call["function"] for turn in reference_turns(episode) for call in turn.get("tool_calls", [])],
        "mistakes": [
            {"where": where, "meaning": MistakeKind(kind).meaning, "expected": _shown(expected), "got": _shown(got)}
            for where, expected, got, kind in (grade.mistakes if grade else ())
        ],
    }


def _blank(shape: Schema) -> Any:
    kinds = shape["type"] if isinstance(shape["type"], list) else [shape["type"]]
    if kinds == ["object"]:
        return {name: _blank(inner) for name, inner in shape.get("properties", {}).items()}
    if kinds == ["array"]:
        return [_blank(shape["items"])] if shape["items"]["type"] == "object" else []
    return None if "null" in kinds else _BLANKS[kinds[0]]


def _blank_last_message(episode: Episode) -> dict[str, Any]:
    """An agent task has no schema. Its last message holds lists, or a flag to say that the work is done."""
    return {key: [] if isinstance(value, list) else True for key, value in json.loads(episode.answer).items()}


def _place_of_fault(text: str) -> dict[str, Any] | None:
    try:
        json.JSONDecoder().raw_decode(text, text.index("{"))
    except json.JSONDecodeError as error:
        if not text[error.pos :].strip():
            problem = "The answer stops before all its brackets are closed"
        elif error.msg == "Expecting ',' delimiter":
            problem = "A comma or a closing bracket is missing before this"
        else:
            problem = error.msg.removesuffix(" at").removesuffix(" starting")
        return {"message": f"Line {error.lineno}, column {error.colno}: {problem}.", "position": error.pos}
    except (ValueError, RecursionError):
        pass
    return None


def _shown(value: object) -> str:
    """As JSON, so that the text "5" and the number 5 differ."""
    return str(value) if value is MISSING or value is CONFLICT else to_json(value)
