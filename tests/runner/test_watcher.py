"""The watcher's rules, on replies made by hand: both what they must find and what they must let pass."""

import random
from datetime import UTC, datetime
from functools import cache

import pytest

import clerkbench
from clerkbench.journal.records import Entry, Reply
from clerkbench.providers.fair_try.watcher import Watcher

NOW = datetime.now(UTC)


@cache
def release():
    return clerkbench.load(limit=480)


def watcher(**params):
    return Watcher(Entry(id="e", model="direct/m", name="m", params=params))


def reply(episode_id, **fields):
    return Reply(**{"key": "k", "entry": "e", "episode_id": episode_id, "at": NOW, "ending": "complete"} | fields)


def verdicts(episodes, reported):
    """The faults found at any time, as the replies come in."""
    watching, found = watcher(), []
    for episode in episodes:
        watching.see(reply(episode.id, text="{}", input_tokens=reported[episode.id]), episode)
        found += watching.faults(more_to_come=True)
    return found + watching.faults()


@cache
def token_counts():
    """By a real tokeniser, by two that pack Devanagari well and badly, and with cached tokens left out."""
    from clerkbench.providers.via_litellm import litellm

    counters = {
        "real": lambda text, episode: len(litellm.encoding.encode(text)),
        "packed": lambda text, episode: len(text) // 4,
        "bytewise": lambda text, episode: len(text.encode()) - len(text.encode("ascii", "ignore")) * 3 // 4,
        "uncached": lambda text, episode: len(episode.documents.encode()) // 3,
    }
    return {name: {e.id: count(e.instructions + e.documents, e) for e in release()} for name, count in counters.items()}


@pytest.mark.parametrize("counting", ["real", "packed", "bytewise", "uncached"])
def test_honest_counts_are_never_taken_for_a_cut(counting):
    chance = random.Random(1)
    for size in [1, 2, 3, 5, 8, 24] * 25 + [480]:
        assert not verdicts(chance.sample(release(), size), token_counts()[counting])


@pytest.mark.parametrize(("context", "kept"), [(4096, 2050), (4096, 4096), (2048, 2048), (3000, 3000)])
def test_a_cut_is_found_and_only_cut_prompts_are_spoilt(context, kept):
    true = token_counts()["real"]
    reported = {name: count if count <= context else kept for name, count in true.items()}
    episodes = release()[::5]
    spoilt = {observation.episode_id for observation in verdicts(episodes, reported)[-1].spoilt}
    assert spoilt >= {episode.id for episode in episodes if true[episode.id] > context}
    assert all(abs(reported[name] - kept) <= 4 for name in spoilt)


def test_a_cut_is_found_where_every_prompt_is_cut():
    long = [episode for episode in release() if token_counts()["real"][episode.id] > 4096]
    assert verdicts(long, dict.fromkeys(token_counts()["real"], 2050))


@pytest.mark.parametrize(
    ("error", "cap", "unfair"),
    [
        ("maximum context length is 8192 tokens. However, you requested 9500 tokens (1500 in the messages, "
         "8000 in the completion).", 8000, True),
        ("maximum context length is 8192 tokens. However, you requested 9500 tokens (9000 in the messages, "
         "500 in the completion).", 500, False),
        ("You passed 1500 input tokens and requested 8000 output tokens. However, the model's context length is "
         "only 8192", 8000, True),
        ("exceeds the model's maximum context length of 8192 tokens. You requested a total of 9500 tokens: 1500 tokens "
         "from the input messages and 8000 tokens for the completion.", 8000, True),
        ("input length and `max_tokens` exceed context limit: 1500 + 199,000 > 200,000", 199_000, True),
        ("maximum context length is 32768 tokens. However, you requested 128000 output tokens", None, True),
        ("maximum context length is 1024 tokens. However, your messages resulted in 1500 tokens.", 500, False),
    ],
)  # fmt: skip
def test_a_cap_is_blamed_only_where_the_prompt_fits(error, cap, unfair):
    watching = watcher(**{"max_tokens": cap} if cap else {})
    watching.see(reply("a", ending="context_exceeded", error=error), None)
    assert bool(watching.faults()) == unfair


def test_one_episode_that_loops_alike_on_each_repeat_shows_no_cap():
    watching = watcher()
    for repeat in range(4):
        watching.see(reply("a", repeat=repeat, ending="truncated", output_tokens=3000), None)
    assert not watching.faults()
