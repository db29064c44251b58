"""An OpenAI-style server for perf/runner.py. It prints its port, and GET /counts gives and resets its tallies."""

import argparse
import asyncio
import json
import math
import random
from collections import Counter
from hashlib import sha1
from pathlib import Path
from typing import Any

from aiohttp import web

SIGMA = 0.5
TOKENS_PER_PAGE = 1000

Message = dict[str, Any]


def episode_key(messages: list[Message]) -> str:
    """A hash of the first page, or else of the user's text, which is the same whichever harness sends it."""
    content = next(message["content"] for message in messages if message["role"] == "user")
    return sha1((content if isinstance(content, str) else _pages(content)[0]).encode()).hexdigest()


def _pages(content: Any) -> list[str]:
    parts = content if isinstance(content, list) else []
    return [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]


def completion(message: Message, asked: list[Message], size: int) -> dict[str, Any]:
    pages = _pages(asked[-1]["content"])
    tokens = (size - sum(map(len, pages))) // 4 + TOKENS_PER_PAGE * len(pages)
    ending = "tool_calls" if message.get("tool_calls") else "stop"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "mock",
        "choices": [{"index": 0, "message": message, "finish_reason": ending}],
        "usage": {"prompt_tokens": tokens, "completion_tokens": 100, "total_tokens": tokens + 100},
    }


def make_app(reply: str, script: dict[str, list[Message]], mean_latency: float, slots: int | None) -> web.Application:
    counts: Counter[str] = Counter()
    busy: Counter[str] = Counter()
    chance = random.Random(0)

    async def complete(request: web.Request) -> web.Response:
        body = await request.read()
        asked = json.loads(body)
        model, messages = asked["model"], asked["messages"]
        if slots and busy[model] >= slots:
            counts["refused"] += 1
            return web.json_response({"error": {"message": "Too many at once.", "type": "rate_limit"}}, status=429)
        if mean_latency:
            busy[model] += 1
            try:
                await asyncio.sleep(chance.lognormvariate(math.log(mean_latency) - SIGMA**2 / 2, SIGMA))
            finally:
                busy[model] -= 1
        counts["served"] += 1
        turn = sum(message["role"] == "assistant" for message in messages)
        message = script[episode_key(messages)][turn] if script else {"role": "assistant", "content": reply}
        return web.json_response(completion(message, messages, len(body)))

    async def tally(request: web.Request) -> web.Response:
        response = web.json_response({"served": counts["served"], "refused": counts["refused"]})
        counts.clear()
        return response

    app = web.Application(client_max_size=1 << 24)  # Eight pages are more than the default 1 MB.
    app.add_routes([web.post("/v1/chat/completions", complete), web.get("/counts", tally)])
    return app


async def serve(app: web.Application) -> None:
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reply", default="{}", help="the text of every reply")
    parser.add_argument("--script", type=Path, help="in its place, JSON: the model's messages for each episode's key")
    parser.add_argument("--latency", type=float, default=0, help="mean, in seconds")
    parser.add_argument("--slots", type=int, default=0, help="calls served at once per model; 429 beyond")
    options = parser.parse_args()
    script = json.loads(options.script.read_text()) if options.script else {}
    asyncio.run(serve(make_app(options.reply, script, options.latency, options.slots)))
