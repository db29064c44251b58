"""A last check on each HTTP request that litellm makes for us, so that credentials go only where they belong.

litellm and the OpenAI SDK follow redirects and add headers from the environment, in clients that they build
themselves, each route in its own way. All of them end in httpx's `send`, so the check sits there.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from clerkbench.providers.model import Model, is_loopback
from clerkbench.providers.secrets import ambient_keys
from clerkbench.providers.stand_in import HttpCall, StandIn, stand_in

_active: ContextVar["Guard | None"] = ContextVar("guard", default=None)


class Guard:
    def __init__(self, model: Model, key: str | None) -> None:
        """`key` is the one that the model's calls should carry, if it is known."""
        self._key = key
        self._given = {name.lower(): value for name, value in model.params.get("extra_headers", {}).items()}
        is_openai = model.route.endswith("openai") and model.api_base is None
        self._openais_headers = {} if is_openai else _openai_headers()
        self._own_headers = {"openai-organization"} if "organization" in model.params else set()
        self._other_keys: set[str] = set()
        if model.api_base:
            named = repr([model.api_key, model.api_base, model.params])
            self._other_keys = {key for key in ambient_keys() if key not in named}
            _bypass_proxy_if_local(urlsplit(model.api_base).hostname or "")

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Only requests made inside this block are touched."""
        token = _active.set(self)
        try:
            yield
        finally:
            _active.reset(token)

    def clean(self, headers: httpx.Headers) -> None:
        for name, value in list(headers.items()):
            is_openais = value in self._openais_headers.get(name, ()) and name not in self._own_headers
            if is_openais or any(key in value for key in self._other_keys):
                del headers[name]
                if name in self._given:
                    headers[name] = self._given[name]
                elif name == "authorization" and self._key:  # It had taken the right key's place.
                    headers[name] = f"Bearer {self._key}"


def _openai_headers() -> dict[str, list[str]]:
    """Those that the SDK takes from the environment, for whichever server it calls."""
    lines = (line.partition(":") for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    found = [(name.strip().lower(), value.strip()) for name, _, value in lines]
    found += [("openai-organization", os.environ.get(name, "")) for name in ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION")]
    found.append(("openai-project", os.environ.get("OPENAI_PROJECT_ID", "")))
    return {name: [value for other, value in found if other == name] for name, _ in found}


def _bypass_proxy_if_local(host: str) -> None:
    """A proxy would read the key of a server on this machine, and could not reach that server."""
    proxies = getproxies()
    if is_loopback(host) and proxies.keys() - {"no"} and not proxy_bypass(host):
        os.environ["no_proxy"] = ",".join(filter(None, [proxies.get("no"), host]))


async def _not_sent(request: httpx.Request, answer: StandIn) -> httpx.Response:
    status, text = answer(HttpCall(str(request.url), dict(request.headers), await request.aread()))
    return httpx.Response(status, headers={"content-type": "application/json"}, text=text, request=request)


def _guarded(send: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(send)
    def guarded_send(client: Any, request: httpx.Request, **options: Any) -> Any:
        if guard := _active.get():
            guard.clean(request.headers)
            options["follow_redirects"] = False
            if isinstance(client, httpx.AsyncClient) and request.method == "POST" and (answer := stand_in.get()):
                return _not_sent(request, answer)
        return send(client, request, **options)

    return guarded_send


for _client in (httpx.Client, httpx.AsyncClient):
    _client.send = _guarded(_client.send)  # type: ignore[method-assign]
