"""What a script can answer."""

from dataclasses import dataclass, field
from typing import NamedTuple

from fake_provider.request import ToolCall, Turn, count_tokens

DROP = object()  # Close the connection without an answer.
COUNTED = object()


class Usage(NamedTuple):
    input: int  # The cached ones included.
    output: int  # The reasoning included.
    cached: int
    reasoning: int


@dataclass
class Say:
    text: str | None = None
    finish: str | None = "stop"  # In OpenAI's words. With calls, "stop" becomes the format's word for that.
    reasoning: str | None = None
    refusal: str | None = None
    tokens: tuple[int, int] | object | None = COUNTED  # In and out. None reports no usage.
    cached: int = 0  # Of the tokens in.
    extra: dict = field(default_factory=dict)  # More top-level fields.
    calls: list[ToolCall] = field(default_factory=list)
    signature: str | None = None  # Of the reasoning. Ollama has none.

    def usage(self, request):
        if self.tokens is None:
            return None
        if self.tokens is not COUNTED:
            return Usage(*self.tokens, self.cached, reasoning=0)
        said = Turn("assistant", self.text or self.refusal, calls=self.calls, reasoning=self.reasoning)
        return Usage(request.tokens, said.tokens, self.cached, count_tokens(self.reasoning))


@dataclass
class Error:
    status: int  # May be 200: some gateways report errors so.
    message: str = "Something went wrong."
    code: str | int = "server_error"
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    body: str | bytes
    status: int = 200
    content_type: str = "text/html"
    headers: dict = field(default_factory=dict)
