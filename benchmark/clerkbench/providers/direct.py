"""The transport of `direct/`, and of other routes that need no translation: one POST to an OpenAI-style server."""

import json
import socket
from collections.abc import AsyncIterator, Mapping
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from clerkbench.core.messages import Request, pages_in
from clerkbench.providers.completion import Completion, read_completion
from clerkbench.providers.errors import CallError, failure
from clerkbench.providers.model import Model, is_loopback
from clerkbench.providers.parameters import for_repeat
from clerkbench.providers.request_body import request_body
from clerkbench.providers.stand_in import HttpCall, stand_in

MAX_RESPONSE_BYTES = 100_000_000


class DirectTransport:
    def __init__(self, model: Model) -> None:
        base = URL(model.api_base or "")
        self._url = base.with_path(base.path.rstrip("/") + "/chat/completions", keep_query=True)
        params = dict(model.params)
        headers = {"Authorization": f"Bearer {model.api_key}"} | params.pop("extra_headers", {})
        extra_body = params.pop("extra_body", {})
        self._fields = {"model": model.entry.model.removeprefix(f"{model.route}/")} | params | extra_body
        # Not aiohttp's trust_env, which would also send the logins in ~/.netrc.
        near = is_loopback(base.host) or proxy_bypass(base.host or "")
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, socket_factory=_kept_alive),
            headers=headers,
            proxy=None if near else getproxies().get(base.scheme),
            timeout=aiohttp.ClientTimeout(sock_connect=10),
        )

    async def complete(self, request: Request, repeat: int = 0) -> Completion:
        status, text, headers = await self._post(request, repeat)
        if status != 200:
            raise failure(status, text, headers)
        return read_completion(_parsed(text), bool(request.tools))

    def _body(self, request: Request, repeat: int) -> dict[str, Any]:
        return for_repeat(self._fields, repeat) | request_body(request)

    async def _post(self, request: Request, repeat: int) -> tuple[int, str, Mapping[str, str]]:
        if answer := stand_in.get():
            call = HttpCall(
                str(self._url), dict(self._session.headers), json.dumps(self._body(request, repeat)).encode()
            )
            return *answer(call), {}
        body = _as_posted(self._body(request, repeat), bool(pages_in(request.messages)))
        try:
            async with self._session.post(self._url, allow_redirects=False, **body) as response:
                return response.status, await _read(response), response.headers
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise CallError("unreachable", str(getattr(error, "os_error", "no answer"))) from None
        except (aiohttp.ClientError, OSError) as error:
            raise failure(None, f"The connection broke: {error}") from None

    async def aclose(self) -> None:
        await self._session.close()


def _as_posted(body: dict[str, Any], has_pages: bool) -> dict[str, Any]:
    """Pages are let go once they are sent: hundreds of calls may be waiting for their replies."""
    if not has_pages:
        return {"json": body}

    async def once(data: bytes) -> AsyncIterator[bytes]:
        yield data

    data = json.dumps(body).encode()
    return {"data": once(data), "headers": {"Content-Type": "application/json", "Content-Length": str(len(data))}}


def _kept_alive(address: aiohttp.AddrInfoType) -> socket.socket:
    """Routers drop a silent connection within minutes, and a model may think for longer."""
    connection = socket.socket(*address[:3])
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if idle := getattr(socket, "TCP_KEEPIDLE", None) or getattr(socket, "TCP_KEEPALIVE", None):  # Linux or macOS.
        connection.setsockopt(socket.IPPROTO_TCP, idle, 60)
    return connection


async def _read(response: aiohttp.ClientResponse) -> str:
    body = bytearray()
    while chunk := await response.content.readany():
        body += chunk
        if len(body) > MAX_RESPONSE_BYTES:
            raise CallError("rejected", f"The response is over {MAX_RESPONSE_BYTES:,} bytes.")
    return body.decode("utf-8-sig", "replace")


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        raise CallError("transient", f"The response is not JSON: {text}", 200) from None
