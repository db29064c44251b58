"""Which stored turns of a conversation count, and where a resumed one carries on."""

from datetime import UTC, datetime

import pytest

import clerkbench
from clerkbench.dataset.writing import write_dataset
from clerkbench.episodes.conversation import reference_turns
from clerkbench.journal.records import Reply, Run
from clerkbench.journal.writing import JournalWriter
from clerkbench.runner.config import resolve_options
from clerkbench.runner.plan import make_plan

EPISODE = clerkbench.generate("scheme_interview", "medium", 1)
TURNS = reference_turns(EPISODE)


@pytest.fixture
def plan(tmp_path):
    for name in ("one", "other"):
        write_dataset(tmp_path / name, name, "generated", [("test", EPISODE)], "agent")
    options = {"models": "direct/m", "api_base": "http://127.0.0.1:8000/v1", "label": "a", "out": tmp_path / "out"}
    return lambda dataset="one", **more: make_plan(resolve_options(options | {"dataset": tmp_path / dataset} | more))


def play(plan, turns=None, **last):
    """Store so many further turns of the reference conversation, the last of them with these fields."""
    ((planned,), now) = plan.entries, datetime.now(UTC)
    entry, (call,) = planned.model.entry, planned.calls
    about = {"dataset": plan.dataset.manifest.digest, "source": plan.dataset.source, "selection": plan.selection}
    messages = TURNS[call.turn :][:turns]
    with JournalWriter(plan.out, Run(version="0", started=now, entries=[entry], **about)) as journal:
        for copy in planned.known:
            journal.append(copy)
        for message in messages:
            fields = {"ending": "complete", "message": message, "at": datetime.now(UTC), "key": call.key}
            fields |= {"cost_usd": 1, "input_tokens": 9} | (last if message is messages[-1] else {})
            after = call.after(entry.id, message, fields["at"]) if fields["ending"] == "complete" else None
            place = {"turn": call.turn, "follows": call.follows, "redo": call.redo, "continues": after is not None}
            journal.append(Reply(entry=entry.id, episode_id=EPISODE.id, **place, **fields))
            call = after
    return clerkbench.leaderboard(plan.out).iloc[0]


def next_turn(plan):
    return [call.turn for call in plan.entries[0].calls]


def test_a_conversation_carries_on_from_its_last_turn_and_has_no_score_until_it_ends(plan):
    assert len(TURNS) >= 3
    assert play(plan(), 1).coverage == 0
    assert play(plan(), 1, ending="provider_error", message=None).coverage == 0
    assert next_turn(plan()) == [1]
    assert play(plan())[["score", "cost_usd", "input_tokens"]].tolist() == [1, len(TURNS), 9 * len(TURNS)]
    assert next_turn(plan()) == []


def test_a_redo_is_a_chain_of_its_own(plan):
    assert play(plan(), 2, ending="truncated").truncated_rate == 1
    assert next_turn(plan(redo="truncated")) == [0]
    assert play(plan(redo="truncated"), 1).coverage == 0  # The old second turn does not follow the new first.
    assert play(plan())[["score", "cost_usd", "redone_rate"]].tolist() == [1, len(TURNS), 1]


def test_a_changed_request_starts_the_conversation_again(plan):
    play(plan(), 2, key="what an earlier version sent")
    assert next_turn(plan()) == [0]
    assert play(plan())[["score", "cost_usd"]].tolist() == [1, len(TURNS)]


def test_the_turns_bought_on_another_dataset_are_kept(plan):
    play(plan(), 2)
    assert next_turn(plan("other")) == [2]
    assert play(plan("other"))[["score", "cost_usd"]].tolist() == [1, len(TURNS)]
