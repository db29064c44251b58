"""Settings for which 0.1.0 sent unfair requests. Its entries keep their scores, and new runs make new entries."""

from typing import Any

from clerkbench.journal.records import Entry
from clerkbench.providers.parameters import has_seed


def request_version(model: str, params: dict[str, Any], repeats: int) -> int:
    return 2 if _old_flaws(model, params, repeats) else 1


def notes_on_old_requests(entry: Entry) -> list[str]:
    flaws = _old_flaws(entry.model, entry.params, entry.repeats) if entry.request_version == 1 else []
    return [f"Release 0.1.0 {flaw}. The same command now makes a new entry." for flaw in flaws]


def _old_flaws(model: str, params: dict[str, Any], repeats: int) -> list[str]:
    flaws = []
    if model.startswith("ollama/"):
        flaws.append("flattened its chats into single prompts")
    if repeats > 1 and has_seed(params):
        flaws.append("sent all its repeats with one seed, so they are in effect one try")
    return flaws
