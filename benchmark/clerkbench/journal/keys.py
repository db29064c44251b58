"""The hashes that tie a stored reply to its request. If one of them moved, every reply would be bought again."""

import json
from hashlib import sha256

from clerkbench.core.messages import Request, text_of


def request_digest(request: Request) -> str:
    """A hash of all that is sent. A page counts by its own hash, so it is never read."""
    if _is_text_prompt(request):
        texts = [text_of(message).encode() for message in request.messages]
        return sha256(b"".join(b"%d:%b" % (len(text), text) for text in texts)).hexdigest()
    sent: dict[str, object] = {"messages": request.messages, "tools": request.tools}
    if request.schema:
        sent["schema"] = request.schema
    return sha256(json.dumps(sent, sort_keys=True, default=lambda page: page.sha256).encode()).hexdigest()


def _is_text_prompt(request: Request) -> bool:
    """Whether its texts alone say all about it, as with every request of format 1."""
    roles = [message["role"] for message in request.messages]
    only_text = all(isinstance(message["content"], str) for message in request.messages)
    return only_text and not (request.tools or request.schema) and roles in (["user"], ["system", "user"])


def request_key(entry_id: str, repeat: int, digest: str) -> str:
    """Names one entry's one try at the request with this digest."""
    return sha256(f"{entry_id} {repeat} {digest}".encode()).hexdigest()[:32]


def baseline_key(entry_id: str, repeat: int, reply: str) -> str:
    """A baseline's key covers its reply, so that a version which answers otherwise replaces the stored one."""
    return request_key(entry_id, repeat, json.dumps(reply))


def made_elsewhere_id(name: str) -> str:
    """The id of the entry that holds the replies which were imported under this name."""
    return short_digest("made elsewhere", name)


def key_without_request(entry_id: str, episode_id: str, repeat: int) -> str:
    """For a reply whose request is unknown, as when it was made elsewhere, or is withheld from a published copy."""
    return short_digest(entry_id, episode_id, repeat)


def short_digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:16]
