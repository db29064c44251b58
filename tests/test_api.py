"""The Python functions give what the commands give."""

import shutil
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest

import clerkbench


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(Path(__file__).parent / "fixtures/release-0.1.0/results/release", tmp_path / "results")


def test_leaderboard_returns_the_csv_and_stays_a_function(out):
    board = clerkbench.leaderboard(out)
    assert list(board.score) == list(pd.read_csv(out / "leaderboard.csv").score)
    narrow = clerkbench.leaderboard(out, model="elsewhere", task="invoice_audit", limit=3)
    assert narrow.query("kind == 'model'")[["model", "episodes"]].to_numpy().tolist() == [["elsewhere", 3]]


def test_replies_have_their_text_and_mistakes(out):
    episodes = {episode.id: episode for episode in clerkbench.load(limit=24)}
    table = clerkbench.replies(out, model="elsewhere")
    assert list(table.episode_id) == list(episodes)
    assert 0 < table.passed.sum() < 24
    for row in table.itertuples():
        graded = clerkbench.grade(episodes[row.episode_id], row.text)
        assert (row.score, row.mistakes) == (graded.score, [mistake._asdict() for mistake in graded.mistakes])


def test_compare_gives_the_difference_of_the_scores(out):
    scores = clerkbench.leaderboard(out).set_index("model").score
    comparison = clerkbench.compare("baseline/blind", "elsewhere", out=out)
    assert comparison.tasks.difference[0] == pytest.approx(scores["elsewhere"] - scores["baseline/blind"], abs=2e-6)
    assert comparison.holds_margin(0)
    with pytest.raises(clerkbench.InputError, match="lacks 24 of 48"):
        clerkbench.compare("gpt-4o-mini", "elsewhere", out=out, limit=48)


def test_bad_arguments_are_named(out, tmp_path):
    with pytest.raises(clerkbench.InputError, match="Did you mean task"):
        clerkbench.leaderboard(out, tasks="invoice_audit")
    with pytest.raises(clerkbench.InputError, match="no run"):
        clerkbench.replies(tmp_path / "empty")


@pytest.mark.parametrize("program", ["clerkbench", "run-benchmark"])
def test_version(command, program):
    assert clerkbench.__version__ == version("clerkbench")
    assert command(program, "--version").stdout == f"clerkbench {clerkbench.__version__}\n"
