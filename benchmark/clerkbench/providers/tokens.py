"""How many tokens a request may hold, before a provider has counted them."""

import json
import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from clerkbench.core.messages import Message, Request, pages_in, text_of

# Tokenisers differ, and figures and Devanagari pack worse than English prose.
BYTES_PER_TOKEN_AT_BEST, BYTES_PER_TOKEN_AT_WORST = 4, 2
# The most that a chat template adds to each message, and that a provider adds to explain tools.
MESSAGE_OVERHEAD, TOOLS_OVERHEAD = 64, 1_000


class Tokens(NamedTuple):
    low: int
    high: int
    ceiling: int  # What --max-cost relies on. No tokeniser makes more than one token of a byte.
    shared: int = 0  # The part of `low` that comes before the last message, which a provider may have cached.


def request_tokens(request: Request, model: str) -> Tokens:
    """Of its text, tools, pages and earlier turns. `model` is the model's name, which tells how it counts images."""
    *earlier, last = (message_tokens(message, model) for message in request.messages)
    if request.tools:
        earlier.append(_text_tokens(json.dumps(request.tools, ensure_ascii=False), TOOLS_OVERHEAD))
    if request.schema:  # Some providers show it to the model, and bill for that.
        earlier.append(_text_tokens(json.dumps(request.schema, ensure_ascii=False), TOOLS_OVERHEAD)._replace(low=0))
    return total([*earlier, last])._replace(shared=sum(part.low for part in earlier))


def message_tokens(message: Message, model: str) -> Tokens:
    text = text_of(message)
    if rest := {name: value for name, value in message.items() if value and name not in ("role", "content")}:
        text += json.dumps(rest, ensure_ascii=False)  # Tool calls, and reasoning that goes back to the provider.
    pages = (page_tokens(page.width, page.height, model) for page in pages_in([message]))
    return total([_text_tokens(text, MESSAGE_OVERHEAD), *pages])


def total(parts: Iterable[Tokens]) -> Tokens:
    return Tokens(*map(sum, zip(Tokens(0, 0, 0), *parts, strict=True)))


def _text_tokens(text: str, overhead: int) -> Tokens:
    size = len(text.encode(errors="replace"))
    return Tokens(size // BYTES_PER_TOKEN_AT_BEST, size // BYTES_PER_TOKEN_AT_WORST, size + overhead)


@lru_cache(maxsize=1024)
def page_tokens(width: int, height: int, model: str) -> Tokens:
    for family, count in _IMAGE_TOKENS.items():
        if re.search(family, model, re.IGNORECASE):
            tokens = count(width, height)
            return Tokens(tokens, tokens, 2 * tokens)  # A provider's finest setting takes up to twice its default.
    # Few models cut finer than 16 pixels, but behind an unknown name may stand the dearest that we know.
    known = sorted(count(width, height) for count in _IMAGE_TOKENS.values())
    high = max(_squares(width, height, side=16), known[-2])
    return Tokens(known[0], high, max(2 * high, known[-1]))


def _squares(width: float, height: float, side: int, long_edge: float = math.inf, most: float = math.inf) -> int:
    """How many squares cover an image that is first shrunk to `long_edge`."""
    scale = min(1, long_edge / max(width, height))
    return int(min(most, math.ceil(round(width * scale) / side) * math.ceil(round(height * scale) / side)))


def _openai_tiles(width: int, height: int, base: int, per_tile: int) -> int:
    long_edge = min(2048, 768 * max(width, height) / min(width, height))  # The short one ends at 768 or less.
    return base + per_tile * _squares(width, height, 512, long_edge)


def _openai_small(width: int, height: int, factor: float) -> int:
    return math.ceil(factor * _squares(width, height, 32, long_edge=2048, most=1536))


def _gemini_tiles(width: int, height: int) -> int:
    side = min(768, max(256, int(min(width, height) / 1.5)))
    return 258 * (1 if max(width, height) <= 384 else _squares(width, height, side))


# From each provider's guide to images. The first pattern that a model's name holds counts.
_IMAGE_TOKENS: dict[str, Callable[[int, int], int]] = {
    r"gpt-4o-mini": partial(_openai_tiles, base=2833, per_tile=5667),
    r"gpt-(4\.1|5|5\.4)-mini": partial(_openai_small, factor=1.62),
    r"gpt-(4\.1|5|5\.4)-nano": partial(_openai_small, factor=2.46),
    r"gpt-4(o|\.1)": partial(_openai_tiles, base=85, per_tile=170),
    r"gpt-5\.4": partial(_squares, side=32, long_edge=2048, most=2500),
    r"gpt-5\.5": partial(_squares, side=32, long_edge=6000, most=10_000),
    r"gpt-5\.6": partial(_squares, side=32),
    r"claude-(3|[a-z]+-4(?![-.][7-9]))": partial(_squares, side=28, long_edge=1568, most=1568),
    r"claude-[a-z]+-[45]": partial(_squares, side=28, long_edge=2576, most=4784),
    r"gemini-2\.5": _gemini_tiles,
    r"gemini-3": lambda width, height: 1120,
    r"mistral-(large-(3|2512)|medium-(3|250)|small-(3\.2|2506))": partial(_squares, side=28, long_edge=1540),
}
