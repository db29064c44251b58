"""How a reply ended, from the provider's own word for it. A word that is not listed here is never taken as complete."""

from clerkbench.journal.records import Ending

NO_FINISH_REASON = ""  # The server gave none. A reply with None was imported, or stored by 0.1.0, and stands.

# Gemini's words for a tool call that the model wrote badly. The mistake is the model's, even if no text came.
BAD_TOOL_CALLS = ("malformed_function_call", "unexpected_tool_call", "too_many_tool_calls", "malformed_tool_use")

_WORDS: dict[Ending, tuple[str, ...]] = {
    "complete": (
        *("stop", "stop_sequence", "end_turn", "end", "eos", "eos_token", "complete", "completed", "finished"),
        *("tool_calls", "tool_call", "tool_use", "function_call", *BAD_TOOL_CALLS),
    ),
    "truncated": ("length", "max_tokens", "max_output_tokens", "model_length", "token_limit"),
    "context_exceeded": ("model_context_window_exceeded",),
    "refused": (
        *("content_filter", "content_filtered", "refusal", "guardrail_intervened", "sensitive", "error_toxic"),
        *("safety", "recitation", "language", "blocklist", "prohibited_content", "spii", "escalation"),
        *("image_safety", "image_prohibited_content", "image_recitation"),
    ),
    # Listed because gateways pass these on as "stop" or "content_filter".
    "provider_error": (
        *("error", "abort", "network_error", "malformed_response", "insufficient_system_resource"),
        *("other", "finish_reason_unspecified", "missing_thought_signature"),
    ),
}
_ENDINGS = {word: ending for ending, words in _WORDS.items() for word in words}


def ending_of(finish_reason: object, native_reason: object) -> Ending:
    """A gateway such as OpenRouter gives both its own word and its back end's.

    With neither the reply counts as complete, until the watcher sees that this server does give them.
    """
    words = [str(word).lower() for word in (native_reason, finish_reason) if word]
    known = [_ENDINGS[word] for word in words if word in _ENDINGS]
    if words and not known:
        return "provider_error"
    return next((ending for ending in known if ending != "complete"), "complete")
