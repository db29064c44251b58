"""The results that ship with ClerkBench follow from their stored replies."""

import shutil

import pytest

import clerkbench
from clerkbench.core.paths import shipped

PUBLISHED = shipped("results/published")


@pytest.mark.parametrize("name", sorted(folder.name for folder in PUBLISHED.iterdir()))
def test_the_replies_give_the_published_csvs_byte_for_byte(name, command, tmp_path):
    shutil.copytree(PUBLISHED / name / "runs", tmp_path / "results" / "runs")
    assert command("clerkbench", "leaderboard").returncode == 0
    made, published = (
        {p.name: p.read_bytes() for p in f.glob("*.csv")} for f in (tmp_path / "results", PUBLISHED / name)
    )
    assert made.keys() >= {"leaderboard.csv", "episodes.csv", "mistakes.csv"}
    assert made == published


@pytest.mark.parametrize(("limit", "small_models"), [(8, 3), (24, 3), (25, 2), (49, 0)])
def test_a_board_shows_the_published_entries_that_cover_it(tmp_path, limit, small_models):
    board = clerkbench.run("baseline/oracle", difficulty="easy", limit=limit, out=tmp_path)
    references = list(board.loc[board["kind"] == "published", "model"])
    assert sum(name.startswith("SmolLM2") for name in references) == small_models
    assert [name for name in references if name.startswith("baseline/")] == ["baseline/naive", "baseline/blind"]
