"""A baseline agent: one episode of every task on every track, with a model behind an OpenAI-style endpoint.

API_BASE_URL, MODEL_NAME and HF_TOKEN choose the model; ENV_URL is the ClerkBench server. TRACKS, such as
"text,agent", leaves out the tracks that the model cannot play.
"""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import httpx
from openai import OpenAI
from openenv.core.generic_client import GenericEnvClient

API_BASE_URL = os.environ.get("API_BASE_URL") or "https://router.huggingface.co/v1"
MODEL_NAME = os.environ.get("MODEL_NAME") or "Qwen/Qwen3-VL-235B-A22B-Instruct"
HF_TOKEN = os.environ.get("HF_TOKEN", "").strip()
ENV_URL = (os.environ.get("ENV_URL") or "http://127.0.0.1:8000").rstrip("/")
TRACKS = (os.environ.get("TRACKS") or "text,scan,agent").lower().replace(",", " ").split()
SEED = 0


def log(tag: str, **fields: Any) -> None:
    words = (f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in fields.items())
    print(f"[{tag}]", *words, flush=True)


def describe(error: Exception) -> str:
    """One printable line without the token, which some providers quote back."""
    text = f"{type(error).__name__}: {error}"
    return json.dumps(text.replace(HF_TOKEN, "***") if HF_TOKEN else text)


def first_message(observation: dict[str, Any]) -> dict[str, Any]:
    images = [{"type": "image_url", "image_url": {"url": page}} for page in observation["pages"]]
    prompt = observation["prompt"]
    return {"role": "user", "content": [*images, {"type": "text", "text": prompt}] if images else prompt}


def steps(model: OpenAI, env: Any, first: dict[str, Any]) -> Iterator[tuple[dict[str, Any], Any]]:
    """Each action with its result, for as long as the caller asks."""
    messages: list[Any] = [first_message(first)]
    tools: dict[str, Any] = {"tools": first["available_tools"]} if "available_tools" in first else {}
    while True:
        message = model.chat.completions.create(model=MODEL_NAME, messages=messages, **tools).choices[0].message
        if tools and message.tool_calls:
            messages.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls:
                action = {"tool_name": call.function.name, "arguments": call.function.arguments}
                yield action, (result := env.step(action))
                returned = json.dumps(result.observation["result"], ensure_ascii=False)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": returned})
        else:
            action = {"reply": message.content or ""}
            yield action, (result := env.step(action))
            parts = json.dumps(result.observation["part_scores"])
            feedback = f"Not all right yet. Part scores: {parts}. Answer again, in full."
            messages += [{"role": "assistant", "content": action["reply"]}, {"role": "user", "content": feedback}]


def play(model: OpenAI, task_name: str, track: str) -> bool:
    """Play one episode. False means that a call failed, so that its score says nothing about the model."""
    rewards: list[str] = []
    seen = {"passed": False, "score": 0.0}
    log("START", task=f"{task_name}-scan" if track == "scan" else task_name, env="clerkbench", model=MODEL_NAME)
    try:
        with GenericEnvClient(base_url=ENV_URL).sync() as env:
            first = env.reset(task_name=task_name, track=track, seed=SEED).observation
            for action, result in steps(model, env, first):
                seen = result.observation
                rewards.append(f"{result.reward:.2f}")
                log("STEP", step=len(rewards), action=action, reward=rewards[-1], done=result.done, error=None)
                if result.done:
                    break
        return True
    except Exception as error:
        log("STEP", step=len(rewards) + 1, action=None, reward="0.00", done=True, error=describe(error))
        rewards.append("0.00")
        return False
    finally:
        log("END", success=seen["passed"], steps=len(rewards), score=f"{seen['score']:.3f}", rewards=",".join(rewards))


def main() -> None:
    try:
        tasks = httpx.get(f"{ENV_URL}/tasks", timeout=60).raise_for_status().json()
    except httpx.HTTPError as error:
        sys.exit(f"No ClerkBench server answers at ENV_URL ({ENV_URL}): {error}")
    # The placeholder keeps the client from sending OPENAI_API_KEY to this endpoint.
    model = OpenAI(base_url=API_BASE_URL, api_key=HF_TOKEN or "none")
    chosen = [(task["task_name"], track) for track in TRACKS for task in tasks if track in task["tracks"]]
    if not chosen or not set(TRACKS) <= {"text", "scan", "agent"}:
        sys.exit(f"TRACKS is {','.join(TRACKS)}. Name those of text, scan and agent that the server has.")
    finished = [play(model, *each) for each in chosen]
    if not all(finished):
        sys.exit(f"{finished.count(False)} of {len(chosen)} episodes ended in an error; see their [STEP] lines.")


if __name__ == "__main__":
    main()
