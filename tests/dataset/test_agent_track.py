"""The agent track, built from its keys, so that nothing here depends on the shipped copy."""

from dataclasses import replace

import pytest
from typer.testing import CliRunner

import clerkbench
from clerkbench.cli.app import app
from clerkbench.dataset import verification
from clerkbench.dataset.building import build_release
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.releases import current_release
from clerkbench.episodes.baselines import BASELINES
from clerkbench.tasks import AGENT_TASK_NAMES, get_task


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    build_release(current_release("agent"), folder)
    return open_dataset(folder)


def test_the_release_has_every_agent_task_and_is_the_one_that_ships(built):
    assert built.tasks == AGENT_TASK_NAMES
    assert current_release("agent").digest in (None, built.manifest.digest)


def test_the_release_passes_every_check_that_applies(built):
    checks = dict(verification.verify(built.folder))
    assert [title for title, check in checks.items() if not check.holds] == ["Search answers are unique"]
    assert "Cheats stay under their ceilings" in checks


def test_a_cheat_over_its_ceiling_fails_the_check(built, monkeypatch):
    task = get_task("scheme_interview")
    cheats = task.cheats
    monkeypatch.setattr(task, "cheats", lambda *given: (cheat._replace(ceiling=0.01) for cheat in cheats(*given)))
    assert not verification.cheats_lose({(task.name, "easy"): built.dev_episodes(task.name, "easy")}, built).holds


def test_an_answer_that_the_reference_does_not_earn_fails_the_check(built):
    episode = built.dev_episodes("scheme_interview", "easy")[0]
    assert not verification.right_answers_pass([replace(episode, answer='{"scheme_ids": [], "undecided": []}')]).holds


@pytest.mark.parametrize("task", AGENT_TASK_NAMES)
@pytest.mark.parametrize("name", BASELINES)
def test_baselines_give_conversations(built, name, task):
    episode = built.select(built.selection(task, "hard", limit=1))[0]
    *turns, last = BASELINES[name](built.dev_episodes)(episode)
    assert turns
    assert all(turn["tool_calls"] for turn in turns)
    assert clerkbench.grade(episode, [*turns, last]).passed == (name == "baseline/oracle")


@pytest.mark.parametrize("naming", [["--track", "agent"], ["--task", "scheme_interview"]])
def test_generating_training_episodes(tmp_path, naming):
    result = CliRunner().invoke(app, ["dataset", "generate", "--out", str(tmp_path), "--limit", "6", *naming])
    assert result.exit_code == 0, result.output
    episodes = clerkbench.load(split="train", dataset=tmp_path, track="agent")
    assert episodes == [clerkbench.generate(e.task, e.difficulty, e.id.rpartition("-")[2]) for e in episodes]
    assert len(episodes) == 6
