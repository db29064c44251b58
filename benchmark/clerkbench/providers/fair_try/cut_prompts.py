"""A server that cuts long prompts short, found by the tokens that it reports.

No count is suspect by itself: tokenisers differ twofold on figures and Devanagari, and some servers leave cached tokens
out. What gives a cut away is that the longest prompts all report one count, though their lengths differ.
"""

from collections.abc import Sequence
from math import log2

from clerkbench.providers.fair_try.observation import Fault, Observation

LONGEST_TRIED = 5  # The longest prompt in characters need not be the longest in tokens.
SAME_COUNT = 0.001  # A cut falls between words or characters, so counts vary a little.
UNLIKE_LENGTHS = 1.15
CLEARLY_MORE = 1.3
SMALLEST_CONTEXT = 2048
MOST_TOKENS_A_CHARACTER = 0.8

Prompt = tuple[int, int]  # Its length in characters, and the tokens reported for it.


def cut_prompts(seen: Sequence[Observation]) -> Fault | None:
    measured = {(o.prompt_length, o.input_tokens) for o in seen if o.prompt_length and o.input_tokens}
    prompts = sorted(measured, reverse=True)
    for _, tokens in prompts[:LONGEST_TRIED]:
        if _is_cut_at(tokens, prompts):
            return Fault(
                f"The server cuts long prompts: whatever their length, it reports {tokens:,} tokens. Serve the model "
                "with a longer context (for Ollama, set OLLAMA_CONTEXT_LENGTH or --param num_ctx=N).",
                [o for o in seen if o.input_tokens and _same(o.input_tokens, tokens)],
            )
    return None


def _is_cut_at(tokens: int, prompts: list[Prompt]) -> bool:
    """Each sign also arises by chance, so the fewer prompts share the count, the more signs it takes."""
    lengths = [length for length, count in prompts if _same(count, tokens)]
    others = [(length, count) for length, count in prompts if not _same(count, tokens)]
    longer_half = lengths[: len(lengths) // 2 + 1]
    if sum(length >= longer_half[-1] for length, _ in others) >= len(longer_half):
        return False  # Prompts as long as these mostly report other counts.

    like_a_context = tokens >= SMALLEST_CONTEXT - 4 and abs(tokens - 2 ** round(log2(tokens))) <= 4
    if not others and not (like_a_context and tokens < lengths[-1] * MOST_TOKENS_A_CHARACTER):
        return False  # The server reports a constant.

    shorter_report_more = any(
        length * UNLIKE_LENGTHS <= lengths[0] and count >= tokens * CLEARLY_MORE for length, count in others
    )
    exactly = sum(count == tokens for _, count in prompts)
    if like_a_context and (shorter_report_more or exactly >= 2):
        return True
    enough = exactly >= 3 or len(lengths) >= 5 - like_a_context - shorter_report_more
    return enough and (shorter_report_more or lengths[0] >= lengths[-1] * UNLIKE_LENGTHS)


def _same(count: int, tokens: int) -> bool:
    return abs(count - tokens) <= tokens * SAME_COUNT
