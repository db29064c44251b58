"""A model provider on loopback that speaks the OpenAI and Anthropic wire formats, and fails on request.

    with FakeProvider(lambda request: '{"total": 5}') as provider:
        clerkbench.run("openai/fake", api_base=provider.url)

The script gets each Request and returns the reply's text, a Say, an Error, a Raw or DROP. It may be async.
"""

import asyncio
import inspect
import json
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web

ROUTES = ("direct", "openai", "anthropic")
DROP = object()  # Close the connection without an answer.
_ANTHROPIC_STOPS = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}


@dataclass
class Request:
    number: int  # From 0, in order of arrival.
    path: str  # With the query.
    headers: dict  # Names in lower case.
    body: dict
    in_flight: int  # This one included.
    at: float = field(default_factory=time.monotonic)

    @property
    def anthropic(self):
        return "/messages" in self.path

    @property
    def model(self):
        return self.body["model"]

    @property
    def prompt(self):
        """The text of the user message: an episode's `documents`."""
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else "".join(block["text"] for block in content)

    @property
    def key(self):
        return self.headers.get("x-api-key") or self.headers.get("authorization", "").removeprefix("Bearer ")


@dataclass
class Say:
    text: str | None
    finish: str | None = "stop"  # In OpenAI's words.
    reasoning: str | None = None
    refusal: str | None = None
    tokens: tuple[int, int] | None = (100, 20)  # In and out.
    cached: int = 0  # Of the tokens in.
    extra: dict = field(default_factory=dict)  # More top-level fields.

    def openai(self, model):
        message = {"role": "assistant", "content": self.text}
        message |= {k: v for k, v in {"reasoning_content": self.reasoning, "refusal": self.refusal}.items() if v}
        body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": model}
        body["choices"] = [{"index": 0, "message": message, "finish_reason": self.finish}]
        if self.tokens:
            body["usage"] = {
                "prompt_tokens": self.tokens[0],
                "completion_tokens": self.tokens[1],
                "total_tokens": sum(self.tokens),
                "prompt_tokens_details": {"cached_tokens": self.cached},
            }
        return body | self.extra

    def anthropic(self, model):
        content = [{"type": "thinking", "thinking": self.reasoning, "signature": "s"}] if self.reasoning else []
        content += [{"type": "text", "text": self.text}] if self.text else []
        read, written = self.tokens or (0, 0)
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": content,
            "stop_reason": "refusal" if self.refusal else _ANTHROPIC_STOPS.get(self.finish, self.finish),
            "usage": {
                "input_tokens": read - self.cached,
                "cache_read_input_tokens": self.cached,
                "output_tokens": written,
            },
        } | self.extra


@dataclass
class Error:
    status: int  # May be 200: some gateways report errors so.
    message: str = "Something went wrong."
    code: str | int = "server_error"
    headers: dict = field(default_factory=dict)

    def openai(self, model):
        return {"error": {"message": self.message, "type": str(self.code), "code": self.code}}

    def anthropic(self, model):
        return {"type": "error", "error": {"type": str(self.code), "message": self.message}}


@dataclass
class Raw:
    body: str | bytes
    status: int = 200
    content_type: str = "text/html"
    headers: dict = field(default_factory=dict)


def oracle(episodes):
    """A script that gives each of these episodes its right answer."""
    answers = {episode.documents: episode.answer for episode in episodes}
    return lambda request: answers[request.prompt]


class FakeProvider:
    def __init__(self, script=lambda request: "{}"):
        self.script = script
        self.requests = []
        self._in_flight = 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def base(self, route):
        """The --api-base for a model on this route. Anthropic's clients add the /v1 themselves."""
        return self.url.removesuffix("/v1") if route == "anthropic" else self.url

    def __enter__(self):
        self._thread.start()
        self._wait(self._start())
        return self

    def __exit__(self, *exception):
        self._wait(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        app = web.Application(client_max_size=1 << 26)
        app.router.add_post("/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _handle(self, http):
        body = await http.json()
        self._in_flight += 1
        headers = {name.lower(): value for name, value in http.headers.items()}
        request = Request(len(self.requests), http.path_qs, headers, body, self._in_flight)
        self.requests.append(request)
        try:
            answer = self.script(request)
            answer = await answer if inspect.isawaitable(answer) else answer
        finally:
            self._in_flight -= 1
        if answer is DROP:
            http.transport.abort()
            return web.Response()
        return _respond(request, Say(answer) if isinstance(answer, str) else answer)


def _respond(request, answer):
    if not isinstance(answer, Raw):
        body = (answer.anthropic if request.anthropic else answer.openai)(request.model)
        status, headers = (answer.status, answer.headers) if isinstance(answer, Error) else (200, {})
        answer = Raw(json.dumps(body), status, "application/json", headers)
    body = answer.body.encode() if isinstance(answer.body, str) else answer.body
    return web.Response(body=body, status=answer.status, content_type=answer.content_type, headers=answer.headers)
