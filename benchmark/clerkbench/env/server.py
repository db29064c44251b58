"""The server: OpenEnv's WebSocket and description routes, our HTTP routes, and the page."""

import gc
import socket
from functools import partial

import uvicorn
from fastapi import FastAPI
from openenv.core.env_server.http_server import HTTPEnvServer
from openenv.core.env_server.types import ConcurrencyConfig

from clerkbench.core.errors import InputError
from clerkbench.env.http_routes import episode_routes, refuse
from clerkbench.env.openenv_adapter import NAME, ClerkAction, ClerkEnvironment, ClerkObservation, ClerkState
from clerkbench.env.sessions import Sessions
from clerkbench.env.starting import Starter
from clerkbench.env.stored_episodes import open_stored
from clerkbench.env.web.practice import Practice
from clerkbench.env.web.routes import page_routes

MAX_MESSAGE_BYTES = 2**21  # Several times a reply with 128,000 tokens of reasoning.
OPENENV_API_VERSION = "1.0.0"


def create_app(
    max_episodes: int,
    idle_seconds: float,
    one_episode: bool = False,
    dataset: str | None = None,
    show_answers: bool = False,
) -> FastAPI:
    # FastAPI's documentation pages are off because they load scripts from other hosts.
    app = FastAPI(
        title="ClerkBench", version=OPENENV_API_VERSION, docs_url=None, redoc_url=None, max_body_size=MAX_MESSAGE_BYTES
    )
    starter = Starter(None if dataset is None else open_stored(dataset))
    starter.warm_up()
    app.include_router(episode_routes(starter, Sessions(max_episodes, idle_seconds, one_episode)))
    app.add_exception_handler(InputError, refuse)
    app.include_router(page_routes(Practice(starter, show_answers)))
    HTTPEnvServer(
        partial(ClerkEnvironment, starter),
        ClerkAction,
        ClerkObservation,
        concurrency_config=ConcurrencyConfig(max_concurrent_envs=max_episodes, session_timeout=idle_seconds),
        env_name=NAME,
        state_cls=ClerkState,
    ).register_routes(app, mode="production")  # This mode leaves /reset, /step and /state to us.
    return app


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try --port or --host.") from None
    # asyncio sets this only on listeners that it opened; without it each keep-alive HTTP reply waits some 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: FastAPI, listener: socket.socket) -> None:
    gc.freeze()  # Or every full collection would pause all clients to walk the libraries that OpenEnv imports.
    # Compressing a prompt would cost more than grading its answer.
    config = uvicorn.Config(app, log_level="warning", ws_max_size=MAX_MESSAGE_BYTES, ws_per_message_deflate=False)
    uvicorn.Server(config).run([listener])
