"""Limits on tokens that take a model's try away: a cap that nobody chose, or one that leaves the prompt no room."""

import re
from collections.abc import Sequence

from clerkbench.journal.records import Entry
from clerkbench.providers.fair_try.observation import Fault, Observation
from clerkbench.providers.parameters import CAP_NAMES, numbers_in

LOW_CAP = 8192  # A model that runs on for longer has had its try.
EPISODES_AT_ONE_LENGTH = 3
SLACK = 2  # Servers differ on whether they count the last token.
CHARACTERS_A_TOKEN = 3

_CONTEXT = re.compile(
    r"(?:context (?:length|size|window)|model length|max_model_len)\D{0,24}(\d+)|\d \+ \d+ > (\d+)|must be <= (\d+)"
)
_PROMPT = re.compile(
    r"(\d+) (?:input tokens|in the messages|(?:tokens )?from the input|of text input|`inputs` tokens)|(\d+) \+ \d+ >"
)
_OUTPUT = re.compile(
    r"too large: (\d+)|(\d+) (?:output tokens|(?:tokens )?(?:in|for) the (?:completion|output)|`max_new)|\+ (\d+) >"
)


def hidden_cap(seen: Sequence[Observation], entry: Entry) -> Fault | None:
    """Replies keep ending at one low length, which is neither the user's cap nor the model's own."""
    chosen = [cap for name, cap in numbers_in(entry.params) if name in CAP_NAMES and cap > 0]
    cut = [(o.output_tokens, o) for o in seen if o.ending == "truncated" and o.output_tokens]
    by_length: dict[int, list[Observation]] = {}
    for length, observation in cut:
        allowed = min(chosen, default=observation.largest_cap)
        if length <= LOW_CAP and (allowed is None or length < 0.9 * allowed):
            by_length.setdefault(length, []).append(observation)

    finished = [o.output_tokens for o in seen if o.ending == "complete" and o.output_tokens]
    for length in sorted(by_length):
        spoilt = [o for near in range(length - SLACK, length + 1) for o in by_length.get(near, ())]
        episodes = len({o.episode_id for o in spoilt})
        # Under a real cap nearly every cut falls there, and hardly a reply gets as far and ends by itself.
        stands_out = 2 * len(spoilt) > sum(other <= length for other, _ in cut)
        if episodes >= EPISODES_AT_ONE_LENGTH and stands_out and finished.count(length) < 2:
            return Fault(
                f"Replies keep being cut off at {length:,} tokens, a cap that you did not set. Raise the server's "
                "cap, or choose one with --param max_tokens=N.",
                spoilt + [o for near in range(length + 1, length + SLACK + 1) for o in by_length.get(near, ())],
            )
    return None


def no_room_for_prompt(seen: Sequence[Observation], entry: Entry) -> Fault | None:
    """The server turned away a prompt that fits the model."""
    turned_away = [o for o in seen if o.ending == "context_exceeded" and o.error]
    settings = dict(numbers_in(entry.params))
    cap = next((settings[name] for name in CAP_NAMES if name in settings), None)
    if spoilt := [o for o in turned_away if _cap_is_to_blame(o, cap)]:
        return Fault(
            "The server refuses prompts because max_tokens leaves them no room in the context. "
            "Lower it with --param max_tokens=N, or serve the model with a longer context.",
            spoilt,
        )
    if turned_away and entry.model.startswith(("ollama/", "ollama_chat/")) and "num_ctx" not in settings:
        return Fault(
            "Prompts do not fit the context that Ollama gives a model by default. Choose one with --param num_ctx=N.",
            turned_away,
        )
    return None


def _cap_is_to_blame(observation: Observation, chosen_cap: float | None) -> bool:
    error = re.sub(r"(?<=\d),(?=\d{3})", "", observation.error or "")
    context, output = _number(_CONTEXT, error), _number(_OUTPUT, error)
    if context is None:
        return False
    if (output or chosen_cap or 0) >= context:
        return True
    if observation.turn and 2 * (output or chosen_cap or 0) <= context:
        return False  # A conversation that keeps growing meets any cap on its way to the end of the context.
    prompt = _number(_PROMPT, error) or (observation.prompt_length or 0) // CHARACTERS_A_TOKEN
    return bool(chosen_cap and output) and prompt < context


def _number(pattern: re.Pattern[str], text: str) -> int | None:
    found = pattern.search(text)
    return int(next(filter(None, found.groups()))) if found else None
