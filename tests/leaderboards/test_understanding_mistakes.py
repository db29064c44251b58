"""What `show` and the boards say of pages, conversations and mistakes."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import pytest

import clerkbench
from clerkbench.episodes.conversation import scripted_turns
from clerkbench.episodes.stored import case_of
from clerkbench.grading.fields import GivenFields
from clerkbench.journal.records import Reply, Try
from clerkbench.leaderboards import reference_rows
from clerkbench.leaderboards.graded_reply import grade_reply
from clerkbench.leaderboards.text import shown_sides
from clerkbench.leaderboards.transcript import NOT_MADE, transcript
from clerkbench.tasks import get_task


def shuffled(value, rng):
    """An answer with some of its own parts repeated, or put in each other's place."""
    if not (value and isinstance(value, list | dict)):
        return value
    parts = list(value.values() if isinstance(value, dict) else value)
    parts = [rng.choice(parts) if rng.random() < 0.2 else shuffled(part, rng) for part in parts]
    return dict(zip(value, parts, strict=True)) if isinstance(value, dict) else parts


def test_the_two_sides_of_a_mistake_never_look_alike():
    rng, mistakes = Random(0), GivenFields({"total": "1.250"}).compare([("total", "amount", "1.250")], "de_DE")
    assert "reads here as 1250" in mistakes[0].got
    for episode in clerkbench.load(split="dev", limit=48):
        for _ in range(6):
            mistakes += clerkbench.grade(episode, json.dumps(shuffled(json.loads(episode.answer), rng))).mistakes
    assert sum(mistake.kind == "repeated" for mistake in mistakes) > 10
    assert [m for m in mistakes if len(set(shown_sides(m.expected, m.got))) == 1] == []
    assert len(set(shown_sides(*("x" * 500 + middle + "x" * 500 for middle in "ab")))) == 2


def test_show_says_why_a_reply_is_unparseable(bench, cli, episodes):
    bench.record("m", lambda *_: "I would rather not.")
    assert "The reply holds no JSON object" in cli("show", episodes[0].id).stdout


@pytest.mark.parametrize("folder", ["results", "shared"])
def test_show_finds_a_scan_and_writes_its_pages_where_nothing_is_shared(bench, cli, tmp_path, folder, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    bench.record("m")
    cli("leaderboard", "--publish", "shared")
    (scan,) = clerkbench.load(track="scan", limit=1)
    printed = cli("show", scan.id, "--out", folder).stdout
    paths = [Path(line) for line in printed.splitlines() if line.endswith(".jpg")]
    assert [path.read_bytes() for path in paths] == [page.read() for page in scan.pages] != []
    cli("leaderboard", "--publish", "shared")
    assert not list((tmp_path / "shared").rglob("*.jpg"))


def test_an_agents_figures_and_conversation_reach_the_board(cli, tmp_path):
    out = tmp_path / "results"
    board = clerkbench.run("baseline/naive", task="payables_desk", difficulty="easy", limit=2, out=out)
    replies = clerkbench.replies(out)
    episodes = clerkbench.load(task="payables_desk", difficulty="easy", limit=2)
    figures = [clerkbench.grade(*pair).figures for pair in zip(episodes, replies["conversation"], strict=True)]
    assert replies["wrongly_paid"].tolist() == [counted["wrongly_paid"] for counted in figures]
    row = board.set_index("model").loc["baseline/naive"]
    assert row["wrongly_paid_per_episode"] == pytest.approx(replies["wrongly_paid"].mean()) != 0
    assert row["calls_per_episode"] == sum(counted["calls"] for counted in figures) / 2
    assert "Mispaid" in cli("leaderboard").stdout
    printed = cli("show", episodes[0].id).stdout
    assert 'calls pay {"invoice": "Q-001"' in printed and '   -> {"invoice": "Q-001"' in printed
    assert "not_due: An invoice is paid that should be held or rejected." in printed


def test_money_stays_paid_when_a_later_turn_is_cut_off():
    (episode,) = clerkbench.load(task="payables_desk", difficulty="easy", limit=1)
    *paying, _ = scripted_turns(get_task(episode.task).naive(case_of(episode))[0], "")
    about = {"key": "k", "entry": "e", "episode_id": episode.id, "at": datetime.now(UTC)}
    turns = [Reply(ending="complete", message=message, **about) for message in paying]
    reply = Try.of([*turns, Reply(ending="truncated", message=paying[0], **about)])
    graded = grade_reply(episode, reply)
    assert (graded.outcome, graded.score) == ("truncated", 0)
    assert graded.figures["wrongly_paid"] > 0
    assert transcript(episode, reply)[-1].text == NOT_MADE


def test_a_model_in_two_published_folders_is_shown_once_from_the_one_that_covers(bench, bench_at, cli, monkeypatch):
    shelf = bench.out.parent / "shelf"
    for task in ("invoice_extraction", "payment_matching"):
        theirs = bench_at(bench.out.parent / task, bench.dataset)
        theirs.record("theirs", selection=bench.dataset.selection(task))
        cli("leaderboard", "--out", task, "--publish", shelf / task)
        shutil.rmtree(theirs.out)
    monkeypatch.setattr(reference_rows, "shipped", lambda _: shelf)
    bench.record("mine")
    for task in ("invoice_extraction", "payment_matching"):
        assert clerkbench.leaderboard(bench.out, task=task)["model"].tolist() == ["mine", "theirs"]
