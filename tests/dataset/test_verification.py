"""Each check of `dataset verify`, on a dataset that should fail it."""

from dataclasses import replace
from functools import cache

import pytest

import clerkbench
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.dataset import verification
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.writing import write_dataset
from clerkbench.episodes.baselines import BASELINES


@cache
def dev(task, difficulty="easy"):
    return clerkbench.load(task, difficulty, "dev")


def failures(folder, episodes):
    write_dataset(folder, "small", "generated", [("test", episode) for episode in episodes])
    return [title for title, verdict in verification.verify(folder) if verdict.holds is False]


def test_the_command_exits_1_on_a_changed_file(command, tmp_path):
    assert failures(tmp_path, dev("invoice_audit")) == []
    assert command("clerkbench", "dataset", "verify", ".").returncode == 0
    (tmp_path / "test/invoice_audit-easy.parquet").write_bytes(b"")
    result = command("clerkbench", "dataset", "verify", "--dataset", ".")
    assert (result.returncode, "FAILED" in result.stdout, "does not match" in result.stdout) == (1, True, True)


def test_a_wrong_answer_fails(tmp_path):
    first, second, *_ = dev("invoice_extraction")
    assert failures(tmp_path, [replace(first, answer=second.answer)]) == ["Right answers score 1"]


def test_a_grader_that_pays_for_nothing_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(verification, "grade", lambda episode, _: clerkbench.grade(episode, episode.answer))
    assert failures(tmp_path, dev("invoice_extraction")) == ["Empty answers score 0"]


def test_a_case_in_two_splits_fails(tmp_path):
    episode = dev("invoice_extraction")[0]
    write_dataset(tmp_path, "small", "generated", [("dev", episode), ("test", replace(episode, id="other"))])
    assert dict(verification.verify(tmp_path))["No case occurs twice"].holds is False


def test_a_search_case_with_another_answer_fails(tmp_path):
    first, second, *_ = dev("register_recovery")
    assert failures(tmp_path, [replace(first, case=second.case)]) == ["Search answers are unique"]


def test_episodes_that_share_the_blind_answer_break_both_ceilings(tmp_path):
    episodes = dev("invoice_extraction")
    blind = BASELINES["baseline/blind"](open_dataset().dev_episodes)(episodes[0])
    guessed = max(episodes, key=lambda episode: clerkbench.grade(episode, blind).score)
    copies = [replace(guessed, id=str(number)) for number in range(verification.MIN_CELL_FOR_CEILINGS)]
    assert {"baseline/blind loses", "Another episode's answer loses"} < set(failures(tmp_path, copies))


@pytest.mark.parametrize("tiers", [("hard", "medium", "easy"), ("easy", "easy", "easy")])
def test_tiers_that_do_not_get_harder_fail(tiers):
    cells = {
        (task, name): dev(task, tier)
        for task in open_dataset().tasks
        for name, tier in zip(DIFFICULTIES, tiers, strict=True)
    }
    assert verification.naive_answers_fall(cells, open_dataset()).holds is False
