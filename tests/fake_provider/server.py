"""The HTTP server. It picks the wire format by the request's path."""

import asyncio
import inspect
import json
import threading

from aiohttp import web

from fake_provider import anthropic, gemini, ollama, openai, responses
from fake_provider.answers import DROP, Error, Raw, Say
from fake_provider.history import Histories
from fake_provider.request import Request

WIRES = {"openai": openai, "responses": responses, "anthropic": anthropic, "gemini": gemini, "ollama": ollama}
_PATH_MARKS = {"/messages": "anthropic", ":generateContent": "gemini", "/api/chat": "ollama", "/responses": "responses"}
_BASE_PATHS = {"anthropic": "", "ollama_chat": "", "gemini": "/v1beta"}


class FakeProvider:
    def __init__(self, script=lambda request: "{}"):
        self.script = script
        self.requests = []
        self.lookups = []  # The headers of each question to Ollama's /api/show.
        self._histories = Histories()
        self._in_flight = 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def base(self, route):
        """The --api-base for a model on this route."""
        return self.url.removesuffix("/v1") + _BASE_PATHS.get(route, "/v1")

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

    def add_routes(self, router):
        router.add_post("/api/show", self._show_model)
        router.add_post("/{path:.*}", self._handle)

    async def _start(self):
        app = web.Application(client_max_size=1 << 26)
        self.add_routes(app.router)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _show_model(self, http):
        self.lookups.append(dict(http.headers))
        return await ollama.show_model(http)

    async def _handle(self, http):
        body = await http.json()
        self._in_flight += 1
        headers = {name.lower(): value for name, value in http.headers.items()}
        wire = next((name for mark, name in _PATH_MARKS.items() if mark in http.path), "openai")
        asked = WIRES[wire].read(http.path, body)
        request = Request(len(self.requests), http.path_qs, headers, body, self._in_flight, wire, *asked)
        self.requests.append(request)
        try:
            answer = self._histories.refusal(request) or self.script(request)
            answer = await answer if inspect.isawaitable(answer) else answer
        finally:
            self._in_flight -= 1
        if isinstance(answer, Say):
            self._histories.remember(request, answer)
        if answer is DROP:
            http.transport.abort()
            return web.Response()
        return respond(request, Say(answer) if isinstance(answer, str) else answer)


def respond(request, answer):
    wire = WIRES[request.wire]
    if isinstance(answer, Say):
        body = wire.reply(answer, request, answer.usage(request)) | answer.extra
        answer = Raw(json.dumps(body), 200, "application/json")
    elif isinstance(answer, Error):
        answer = Raw(json.dumps(wire.error(answer)), answer.status, "application/json", answer.headers)
    body = answer.body.encode() if isinstance(answer.body, str) else answer.body
    return web.Response(body=body, status=answer.status, content_type=answer.content_type, headers=answer.headers)
