"""A server that takes a JSON Schema and does not hold the model to it."""

import json
from collections.abc import Sequence

from clerkbench.core.episode import Episode
from clerkbench.episodes.schema import schema
from clerkbench.journal.records import Reply
from clerkbench.providers.fair_try.observation import Fault, Observation

RARE = 0.02  # The share of replies that may slip past a server which does enforce schemas.


def fits_schema(reply: Reply, episode: Episode) -> bool | None:
    """None where a server that enforces the schema could have sent anything: the reply did not end normally."""
    from jsonschema import Draft202012Validator

    text = reply.text.rpartition("</think>")[2]  # A schema does not bind reasoning, which some servers leave in.
    if reply.ending != "complete" or not reply.finish_reason or not text.strip():
        return None
    try:
        return Draft202012Validator(schema(episode)).is_valid(json.loads(text, strict=False))
    except (ValueError, RecursionError):
        return False


def ignored_schema(seen: Sequence[Observation], enough: int, more_to_come: bool) -> Fault | None:
    """All replies are spoilt. To keep those that happen to fit would give only the others a second try."""
    judged = [o.fits_schema for o in seen if o.fits_schema is not None]
    misfits = judged.count(False)
    if misfits > RARE * len(judged) and (misfits >= enough or (misfits == len(judged) and not more_to_come)):
        return Fault(
            "The server ignores the JSON schema: replies that ended normally do not fit it. Use a server that "
            "enforces response_format, such as vLLM or llama.cpp, or leave out --json-schema.",
            seen,
        )
    return None
