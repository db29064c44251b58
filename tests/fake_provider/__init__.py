"""A model provider on loopback that speaks OpenAI's, Anthropic's, Gemini's and Ollama's wire formats.

    with FakeProvider(lambda request: '{"total": 5}') as provider:
        clerkbench.run("anthropic/fake", api_base=provider.base("anthropic"))

The script gets each Request and returns the reply's text, a Say, an Error, a Raw or DROP. It may be async.
A history that a real provider would refuse gets a 400 instead.
Each format's module has `read`, which gives the model, the turns and the tools, and `reply` and `error`.
"""

import json

from clerkbench.episodes.conversation import reference_turns
from fake_provider.answers import DROP, Error, Raw, Say
from fake_provider.request import IMAGE_TOKENS, Request, ToolCall, Turn
from fake_provider.server import FakeProvider

__all__ = [
    "ALL_ROUTES",
    "DROP",
    "IMAGE_TOKENS",
    "ROUTES",
    "Error",
    "FakeProvider",
    "Raw",
    "Request",
    "Say",
    "ToolCall",
    "Turn",
    "model_on",
    "oracle",
    "replaying",
]

ROUTES = ("direct", "openai", "anthropic")
ALL_ROUTES = (*ROUTES, "gemini", "ollama_chat")


def model_on(route):
    """A model's name. For a Gemini that it doesn't know, litellm would fold the system message into the user's."""
    return "gemini/gemini-2.5-flash" if route == "gemini" else f"{route}/fake"


def oracle(episodes):
    """A script that gives each of these episodes its right answer."""
    answers = {episode.documents: episode.answer for episode in episodes}
    return lambda request: answers[request.prompt]


def replaying(episodes):
    """A script that plays each of these episodes' reference conversation, and signs the reasoning of each turn."""
    turns = {episode.documents: reference_turns(episode) for episode in episodes}

    def script(request, skip=0):
        if request.prompt not in turns:
            return "OK"  # To the runner's control call.
        number = min(len(request.own_turns) - skip, len(turns[request.prompt]) - 1)
        message = turns[request.prompt][number]
        functions = [call["function"] for call in message.get("tool_calls", ())]
        calls = [ToolCall(function["name"], json.loads(function["arguments"])) for function in functions]
        return Say(message["content"], calls=calls, reasoning=f"Step {number}.", signature=f"c2ln{number:04d}")

    return script
