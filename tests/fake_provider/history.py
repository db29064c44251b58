"""The histories that real providers refuse."""

import json
import re
from collections import defaultdict

from fake_provider.answers import Error

MOST_CACHE_MARKS = 4
# What must come back as it was given. Gemini wants no thought's text, and Ollama checks nothing.
_SIGNED = {
    "openai": ("reasoning", "signature"),
    "anthropic": ("reasoning", "signature"),
    "gemini": ("signature",),
    "responses": ("signature",),
    "ollama": (),
}


class Histories:
    def __init__(self):
        self._given = defaultdict(list)  # The replies with calls, by wire format, prompt and turn.

    def remember(self, request, say):
        if say.calls:
            self._given[request.wire, request.prompt, len(request.own_turns)].append(say)

    def refusal(self, request):
        problem = next(self._problems(request), None)
        return problem and Error(400, problem, "invalid_request_error")

    def _problems(self, request):
        if json.dumps(request.body).count('"cache_control": ') > MOST_CACHE_MARKS:
            yield f"A maximum of {MOST_CACHE_MARKS} blocks with cache_control may be provided."
        for number, turn in enumerate(request.own_turns):
            given = self._given[request.wire, request.prompt, number]
            for part in _SIGNED[request.wire]:
                wanted = {getattr(say, part) for say in given}
                if wanted and None not in wanted and getattr(turn, part) not in wanted:
                    yield f"The {part} of turn {number} must be passed back unchanged."
        calls = [call for turn in request.own_turns for call in turn.calls]
        results = [turn.call_id for turn in request.turns if turn.role == "tool"]
        if len(results) != len(calls):
            yield "Each call must have one result."
        paired = results == [call.id for call in calls] and len(set(filter(None, results))) == len(results)
        if request.wire not in ("gemini", "ollama") and not paired:
            yield "Each call needs an id of its own, and a result with that id."
        if not all(isinstance(call.arguments, dict) and re.fullmatch(r"[\w-]{1,64}", call.name) for call in calls):
            yield "A call needs a valid name, and an object as its arguments."
