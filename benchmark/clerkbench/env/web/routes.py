"""The page's files and calls.

The server keeps no play: the page sends all of its actions each time. So a play outlives a reload and a restart, and a
call that is sent twice costs nothing. OpenEnv's stock page would give all visitors one episode.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from clerkbench.env.live_episode import Step, sendable
from clerkbench.env.loop import begin
from clerkbench.env.web.practice import Choice, Practice
from clerkbench.env.web.views import case_view, review, typing_fault

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:", "Cache-Control": "no-cache"}
_SHOWN_OF_A_STEP = ("last_score", "part_scores", "result")
_SHOWN_OF_THE_EPISODE = ("score", "passed", "max_steps", "remaining_fields", "out_of_turns")


class Draft(BaseModel):
    choice: Choice
    text: str


class Play(BaseModel):
    choice: Choice
    actions: list[dict[str, Any]]
    gave_up: bool = False


def page_routes(practice: Practice) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    files = {path.name: path for path in Path(__file__).with_name("static").iterdir() if path.suffix in _MEDIA_TYPES}

    @router.get("/web/static/{name}")
    async def file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name].read_bytes(), headers=_HEADERS, media_type=_MEDIA_TYPES[files[name].suffix])

    @router.get("/")
    @router.get("/web")
    @router.get("/web/")
    async def page() -> Response:
        return await file("index.html")

    @router.get("/web/menu")
    async def menu() -> Any:
        return practice.menu()

    @router.post("/web/case")
    async def case(choice: Choice) -> Any:
        asked, episode = await practice.open(choice)
        return case_view(episode, asked.tries)

    @router.post("/web/check")
    async def check(draft: Draft) -> Any:
        _, episode = await practice.open(draft.choice)
        return sendable(typing_fault(episode, draft.text))

    @router.post("/web/play")
    async def play(sent: Play) -> Any:
        asked, episode = await practice.open(sent.choice)
        live = begin(asked, replace(episode, pages=()))  # Or every step would encode them.
        steps = [_step_view(live.step(action)) for action in sent.actions]
        if sent.gave_up and live.tools and not live.done:
            live.step({"reply": ""})  # The calls so far are graded.
        seen, done = live.observation, live.done or sent.gave_up
        shown = review(episode, live.last_grade) if done and practice.shows_answers else None
        standing = {name: seen.get(name) for name in _SHOWN_OF_THE_EPISODE}
        return sendable(standing | {"steps": steps, "done": done, "review": shown})

    return router


def _step_view(step: Step) -> dict[str, Any]:
    return {name: step.observation.get(name) for name in _SHOWN_OF_A_STEP} | {"reward": step.reward}
