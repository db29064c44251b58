"""Whether pages and tools reach the model at all. Some servers refuse them, and some drop them without a word.

The first request that has them goes out alone. Unless its reply shows that they arrived, it is sent once more without
them, and the two outcomes are compared.
"""

import re
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from clerkbench.core.episode import Episode
from clerkbench.core.messages import Message, Request, pages_in, text_of
from clerkbench.episodes.grade import grade
from clerkbench.providers.completion import Completion
from clerkbench.providers.errors import CallError, UnfairError

Send = Callable[[Request], Awaitable[Completion]]
Book = Callable[[Completion], None]  # Counts the cost of a completion that is not kept.

# It keeps the reply cheap. It also makes the prompt longer, so only a server that reports a constant gives a tie.
CONTROL = "\n\nThis is only a test of the connection. Reply with the one word OK."
FEWEST_TOKENS = 8  # That pages or tools add, beyond those of CONTROL.
_REFUSING_STATUSES = (400, 404, 415, 422, 500, 501)


class _Extra(NamedTuple):
    """What a request may hold beside text."""

    named_in_error: re.Pattern[str]
    refused: str
    dropped: str


_SIGHT = "The model cannot see: {}. Use a vision model, served with its image encoder, or run the text track."
_PAGES = _Extra(
    re.compile(r"image|multi-?modal|vision", re.IGNORECASE),
    _SIGHT.format("the server refuses images"),
    _SIGHT.format("images are dropped on the way, and add no tokens to the prompt"),
)
_TOOL_USE = "{}. Serve the model with a chat template that has tools, and with a tool-call parser."
_TOOLS = _Extra(
    re.compile(r"tool|function", re.IGNORECASE),
    _TOOL_USE.format("The server refuses tools"),
    _TOOL_USE.format("The server drops the tools: they add no tokens to the prompt"),
)


class Probe:
    """One model's check, made once in each run that has a call with pages or tools."""

    def __init__(self) -> None:
        self._passed = False
        self._server_errors = 0

    def is_due(self, request: Request) -> bool:
        return not self._passed and bool(request.tools or pages_in(request.messages))

    async def complete(self, episode: Episode, request: Request, send: Send, book: Book) -> Completion:
        """The request's own completion. Raises UnfairError if its pages or tools do not reach the model."""
        extra = _TOOLS if request.tools else _PAGES
        try:
            completion = await send(request)
        except CallError as error:
            if self._may_be_refusal(error, extra) and await _control(request, send, book):
                raise UnfairError(extra.refused, str(error)) from None
            raise
        if completion.input_tokens and not _shows_arrival(episode, request, completion):
            control = await _control(request, send, book)
            added = completion.input_tokens - control.input_tokens if control and control.input_tokens else 0
            if added != 0 and added < FEWEST_TOKENS:
                book(completion)
                raise UnfairError(extra.dropped)
        self._passed = True
        return completion

    def _may_be_refusal(self, error: CallError, extra: _Extra) -> bool:
        if error.status not in _REFUSING_STATUSES or error.kind not in ("rejected", "fatal", "transient"):
            return False
        if error.kind != "transient" or extra.named_in_error.search(str(error)):
            return True
        self._server_errors += 1
        return self._server_errors > 1  # One bare 500 may be chance.


def _shows_arrival(episode: Episode, request: Request, completion: Completion) -> bool:
    if request.tools:
        return bool(completion.message.get("tool_calls"))
    return grade(episode, completion.text).passed


async def _control(request: Request, send: Send, book: Book) -> Completion | None:
    """The reply to the prompt's text alone, if one comes."""
    spoken = (message for message in request.messages if message["role"] in ("system", "user"))
    *shared, last = (Message(role=message["role"], content=text_of(message)) for message in spoken)
    messages = [*shared, Message(role=last["role"], content=text_of(last) + CONTROL)]
    try:
        control = await send(request._replace(messages=messages, tools=[]))
    except CallError:
        return None
    book(control)
    return control
