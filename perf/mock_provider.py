"""An OpenAI-style server for perf/runner.py. It prints its port, and GET /counts gives and resets its tallies."""

import argparse
import asyncio
import json
import math
import random
from collections import Counter

from aiohttp import web

SIGMA = 0.5


def make_app(reply: str, mean_latency: float, slots: int | None) -> web.Application:
    counts: Counter[str] = Counter()
    busy: Counter[str] = Counter()
    chance = random.Random(0)
    answer = {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "mock",
        "choices": [{"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
    }
    body = json.dumps(answer)

    async def complete(request: web.Request) -> web.Response:
        asked = await request.json()
        model = asked["model"]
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
        if isinstance(parts := asked["messages"][-1]["content"], list):  # Or the run finds that it cannot see.
            tokens = 1000 + 1000 * sum(part["type"] == "image_url" for part in parts)
            usage = {"prompt_tokens": tokens, "completion_tokens": 100, "total_tokens": tokens + 100}
            return web.json_response(answer | {"usage": usage})
        return web.json_response(text=body)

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
    parser.add_argument("--reply", default="{}")
    parser.add_argument("--latency", type=float, default=0, help="mean, in seconds")
    parser.add_argument("--slots", type=int, default=0, help="calls served at once per model; 429 beyond")
    options = parser.parse_args()
    asyncio.run(serve(make_app(options.reply, options.latency, options.slots)))
