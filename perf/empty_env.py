"""The yardstick for server.py: an environment that does nothing, served as OpenEnv's template serves one."""

import sys

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_app

from clerkbench.env.server import listen


class Reply(Action):
    reply: str


class Empty(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    state = State()

    def reset(self, seed=None, episode_id=None, **arguments):
        return Observation()

    def step(self, action, timeout_s=None, **arguments):
        return Observation(reward=0)


if __name__ == "__main__":
    app, listener = create_app(Empty, Reply, Observation, max_concurrent_envs=1024), listen("127.0.0.1", 0)
    print(f"Serving on http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    # As in ClerkBench, compression is off.
    uvicorn.Server(uvicorn.Config(app, log_level="warning", ws_per_message_deflate=False)).run([listener])
