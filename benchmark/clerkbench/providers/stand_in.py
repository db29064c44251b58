"""Taking the network out from under a transport, so that its call can be made, or its response read, without one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class HttpCall(NamedTuple):
    """A POST, as a transport is about to send it."""

    url: str
    headers: Mapping[str, str]
    body: bytes


StandIn = Callable[[HttpCall], tuple[int, str]]  # It gives the response's status and its JSON text.

stand_in: ContextVar[StandIn | None] = ContextVar("stand_in", default=None)


@contextmanager
def answered_by(answer: StandIn) -> Iterator[None]:
    """Only calls made inside this block are touched."""
    token = stand_in.set(answer)
    try:
        yield
    finally:
        stand_in.reset(token)
