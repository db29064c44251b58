"""A baseline agent: one episode of every task, with a model behind an OpenAI-style endpoint.

API_BASE_URL, MODEL_NAME and HF_TOKEN choose the model; ENV_URL is the ClerkBench server.
"""

import json
import os
import sys
from typing import Any

import httpx
from openai import OpenAI
from openenv.core.generic_client import GenericEnvClient

API_BASE_URL = os.environ.get("API_BASE_URL") or "https://router.huggingface.co/v1"
MODEL_NAME = os.environ.get("MODEL_NAME") or "Qwen/Qwen2.5-72B-Instruct"
HF_TOKEN = os.environ.get("HF_TOKEN", "").strip()
ENV_URL = (os.environ.get("ENV_URL") or "http://127.0.0.1:8000").rstrip("/")
SEED = 0


def log(tag: str, **fields: Any) -> None:
    words = (f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in fields.items())
    print(f"[{tag}]", *words, flush=True)


def describe(error: Exception) -> str:
    """One printable line without the token, which some providers quote back."""
    text = f"{type(error).__name__}: {error}"
    return json.dumps(text.replace(HF_TOKEN, "***") if HF_TOKEN else text)


def play(model: OpenAI, task_name: str) -> bool:
    """Play one episode. False means that a call failed, so that its score says nothing about the model."""
    rewards: list[str] = []
    seen = {"passed": False, "score": 0.0}
    log("START", task=task_name, env="clerkbench", model=MODEL_NAME)
    try:
        with GenericEnvClient(base_url=ENV_URL).sync() as env:
            result = env.reset(task_name=task_name, seed=SEED)
            messages: list[Any] = [{"role": "user", "content": result.observation["prompt"]}]
            while not result.done:
                completion = model.chat.completions.create(model=MODEL_NAME, messages=messages)
                reply = completion.choices[0].message.content or ""
                result = env.step({"reply": reply})
                seen = result.observation
                rewards.append(f"{result.reward:.2f}")
                log(
                    "STEP", step=len(rewards), action={"reply": reply}, reward=rewards[-1], done=result.done, error=None
                )
                feedback = f"Not all right yet. Part scores: {json.dumps(seen['part_scores'])}. Answer again, in full."
                messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": feedback}]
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
    finished = [play(model, task["task_name"]) for task in tasks]
    if not all(finished):
        sys.exit(f"{finished.count(False)} of {len(tasks)} episodes ended in an error; see their [STEP] lines.")


if __name__ == "__main__":
    main()
