"""Plain HTTP. OpenEnv's own /reset, /step and /state forget the episode between calls; these keep it."""

import json
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from clerkbench.core.errors import InputError
from clerkbench.env.actions import read_action
from clerkbench.env.catalogue import list_tasks
from clerkbench.env.live_episode import OutOfTurnError, Step
from clerkbench.env.older_environments import beside_reset, beside_state, beside_step
from clerkbench.env.sessions import FullError, Sessions, UnknownEpisodeError
from clerkbench.env.starting import Starter

_STATUS: dict[type, int] = {UnknownEpisodeError: 404, OutOfTurnError: 409, FullError: 429}


def episode_routes(starter: Starter, sessions: Sessions) -> APIRouter:
    router = APIRouter()

    @router.post("/reset")
    async def reset(request: Request) -> JSONResponse:
        """Start an episode, and return its episode_id and first observation."""
        arguments = await _read(request)
        replace = arguments.pop("replace", False)
        if not isinstance(replace, bool):
            raise InputError("replace must be true or false, without quotes.")
        play = await starter.start(arguments)
        sessions.add(play, named=arguments.get("episode_id") is not None, replace=replace)
        first = Step(play.observation, None, False)
        return _respond(first, beside_reset(first.observation))

    @router.post("/step")
    async def step(request: Request) -> JSONResponse:
        """Take an action, sent flat or under "action"."""
        if not await request.body():
            raise InputError('The body is empty. Send the answer as a JSON object, or {"reply": text}.')
        taken = sessions.step(read_action(await _read(request)))
        return _respond(taken, beside_step(taken.observation))

    @router.get("/state")
    async def state(request: Request) -> JSONResponse:
        """Where the episode stands."""
        current = sessions.state(_id_in_address(request))
        return JSONResponse(current | beside_state(current))

    @router.get("/tasks")
    async def tasks() -> list[dict[str, Any]]:
        """What can be played."""
        return list_tasks(starter.own)

    return router


async def refuse(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, _STATUS.get(type(error), 422))


async def _read(request: Request) -> dict[str, Any]:
    """The body, with the address's episode_id. It is JSON whatever its content type says: `curl -d` says a form."""
    episode_id = _id_in_address(request)
    try:
        sent = json.loads(await request.body() or b"{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"The body is not valid JSON: {error}.") from None
    if not isinstance(sent, dict):
        raise InputError("The body must be a JSON object.")
    if episode_id is not None and sent.setdefault("episode_id", episode_id) != episode_id:
        raise InputError("The address and the body give different values for episode_id.")
    return sent


def _id_in_address(request: Request) -> str | None:
    if request.query_params.keys() - {"episode_id"}:
        raise InputError("The address takes only ?episode_id=. All else goes in the JSON body.")
    return request.query_params.get("episode_id")


def _respond(step: Step, more: dict[str, Any]) -> JSONResponse:
    return JSONResponse({**more, "episode_id": step.observation["episode_id"], **step._asdict()})
