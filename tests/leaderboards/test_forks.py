"""Grading on several cores changes no figure."""

import shutil
import sys
from pathlib import Path

import pytest

REGRADE = """
import sys
import clerkbench
from clerkbench.leaderboards import scorecards

scorecards.TRIES_PER_FORK = 1
scorecards.forkable_cores = lambda: int(sys.argv[1])
clerkbench.leaderboard(sys.argv[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
def test_three_forks_give_the_files_of_one_process(command, tmp_path):
    written = []
    for cores in ("1", "3"):
        shutil.copytree(Path(__file__).parents[1] / "fixtures/release-0.1.0/results/release", tmp_path / cores)
        result = command("python", "-c", REGRADE, cores)
        assert result.returncode == 0, result.stderr
        written.append({path.name: path.read_bytes() for path in (tmp_path / cores).glob("*.csv")})
    assert written[0] == written[1] != {}
