"""A batch's rows, made and read by the transport of a live call, with the network taken out from under it.

So a row holds the very bytes that a live call would send, and its result is read as a live response would be.
"""

import json
from typing import Never

from clerkbench.core.messages import Request
from clerkbench.providers.batches.results import RowResult
from clerkbench.providers.completion import Completion
from clerkbench.providers.errors import CallError, as_call_error
from clerkbench.providers.stand_in import HttpCall, answered_by
from clerkbench.providers.transport import Transport

ANY_REQUEST = Request([{"role": "user", "content": "Hello."}], [])  # Its call shows the address and the headers.


class _Caught(BaseException):
    """Stops a call on its way out. litellm would turn an Exception into one of its own."""

    def __init__(self, call: HttpCall) -> None:
        self.call = call


async def http_call(transport: Transport, request: Request, repeat: int = 0) -> HttpCall:
    """Nothing is sent. Raises CallError where the live call would not be sent either."""

    def catch(call: HttpCall) -> Never:
        raise _Caught(call)

    try:
        with answered_by(catch):
            await transport.complete(request, repeat)
    except _Caught as caught:
        return caught.call
    raise CallError("fatal", "Its request went out live, and so cannot be put in a batch.")


async def read_result(transport: Transport, request: Request, repeat: int, result: RowResult) -> Completion:
    """Nothing is sent. Raises CallError unless the model had its say."""
    try:
        with answered_by(lambda _: (result.status, json.dumps(result.body))):
            return await transport.complete(request, repeat)
    except Exception as error:
        raise as_call_error(error) from None


def row_line(custom_id: str, call: HttpCall) -> bytes:
    """The call as a row of a batch, without a line break: in Anthropic's shape if it is bound there."""
    if (path := api_path(call)) == "/messages":
        return b'{"custom_id": %b, "params": %b}' % (json.dumps(custom_id).encode(), call.body)
    head = json.dumps({"custom_id": custom_id, "method": "POST", "url": f"/v1{path}"})
    return b'%b, "body": %b}' % (head.removesuffix("}").encode(), call.body)


def api_path(call: HttpCall) -> str:
    """The end of its address, which tells the API. litellm sends some of OpenAI's models to /responses."""
    address = call.url.partition("?")[0]
    for path in ("/chat/completions", "/responses", "/messages"):
        if address.endswith(path):
            return path
    raise CallError("fatal", "Its calls go to an API that has no batches.")
