"""A model provider on loopback that speaks OpenAI's, Anthropic's, Gemini's and Ollama's wire formats.

    with FakeProvider(lambda request: '{"total": 5}') as provider:
        clerkbench.run("anthropic/fake", api_base=provider.base("anthropic"))

The script gets each Request and returns the reply's text, a Say, an Error, a Raw or DROP. It may be async.
Each format's module has `read`, which gives the model, the turns and the tools, and `reply` and `error`.
"""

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
