"""Which episode an HTTP call means, as episodes come and go."""

import pytest

from clerkbench.env import sessions as module
from clerkbench.env.actions import read_action
from clerkbench.env.live_episode import OutOfTurnError
from clerkbench.env.loop import reset
from clerkbench.env.sessions import FullError, Sessions, UnknownEpisodeError


@pytest.fixture
def clock(monkeypatch):
    now = [0]
    monkeypatch.setattr(module, "monotonic", lambda: now[0])
    return now


@pytest.fixture
def sessions(clock):
    return Sessions(limit=3, idle_seconds=60)


def start(sessions, *ids, replace=False):
    for episode_id in ids:
        sessions.add(reset(episode_id=episode_id), named=False, replace=replace)


def step(sessions, episode_id=None):
    return sessions.step(read_action({"episode_id": episode_id})).observation["episode_id"]


def test_nothing_works_before_a_reset(sessions):
    with pytest.raises(OutOfTurnError, match="/reset first"):
        step(sessions)
    with pytest.raises(UnknownEpisodeError):
        sessions.state("a")


def test_a_call_without_an_id_means_the_only_open_episode_and_then_the_last(sessions):
    start(sessions, "a", "b")
    assert [step(sessions, "b") for _ in range(3)] == ["b"] * 3
    assert [step(sessions) for _ in range(3)] == ["a"] * 3
    assert sessions.state(None)["episode_id"] == "a"
    with pytest.raises(OutOfTurnError, match="over"):
        step(sessions)


def test_replace_closes_only_the_episodes_that_nobody_has_named(sessions):
    start(sessions, "named", "forgotten")
    sessions.state("named")
    start(sessions, "new", replace=True)
    assert [sessions.state(key).get("ended") for key in ("named", "forgotten", "new")] == [None, "replaced", None]


def test_an_open_episodes_id_is_not_given_away(sessions):
    start(sessions, "a")
    step(sessions, "a")
    with pytest.raises(OutOfTurnError, match="has this episode_id"):
        start(sessions, "a")
    assert sessions.state("a")["step_count"] == 1
    start(sessions, "a", replace=True)
    assert sessions.state("a")["step_count"] == 0


def test_idle_episodes_expire(sessions, clock):
    start(sessions, "used", "idle")
    clock[0] = 50
    step(sessions, "used")
    clock[0] = 100
    assert step(sessions) == "used"
    with pytest.raises(OutOfTurnError, match="expired"):
        step(sessions, "idle")


def test_a_full_server_drops_an_answered_episode_but_none_that_awaits_its_answer(sessions):
    start(sessions, "a", "b", "c")
    with pytest.raises(FullError):
        start(sessions, "d")
    step(sessions, "b")
    start(sessions, "d")
    assert [sessions.state(key)["done"] for key in "abcd"] == [False, True, False, False]


def test_old_episodes_are_forgotten(sessions):
    start(sessions, *"abcde", replace=True)
    assert sessions.state("b")["done"]
    with pytest.raises(UnknownEpisodeError):
        sessions.state("a")


def test_with_one_episode_every_reset_replaces_it():
    sessions = Sessions(limit=3, idle_seconds=60, one_episode=True)
    for name in ("first", "second"):
        sessions.add(reset(episode_id=name), named=True, replace=False)
        assert sessions.step(read_action({})).observation["episode_id"] == name
    assert sessions.state("first")["ended"] == "replaced"
