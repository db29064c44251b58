"""A board made from kept scorecards is the board that grading gives."""

import shutil
from dataclasses import fields

import pytest

from clerkbench.leaderboards import scorecards
from clerkbench.leaderboards.build import board_files, build_board


@pytest.fixture
def graded(bench, monkeypatch):
    """The episodes graded since a first board of one model with every kind of reply."""
    kinds = [True, False, "Hm \ud800", {"ending": "truncated"}, {"input_tokens": 7, "cost_usd": 0.1, "latency_s": 0.3}]
    bench.record("old", lambda episode, number, repeat: kinds[number % 5])
    build_board(bench.out)
    seen, grade_reply = [], scorecards.grade_reply
    monkeypatch.setattr(scorecards, "grade_reply", lambda *given: seen.append(given) or grade_reply(*given))
    return seen


def test_a_new_run_grades_only_itself_and_writes_the_same_files(bench, graded):
    bench.record("new")
    kept = build_board(bench.out)
    assert len(graded) == 48
    shutil.rmtree(bench.out / "boards" / ".cache")
    assert board_files(kept) == board_files(build_board(bench.out))
    assert len(graded) == 3 * 48


def test_the_cache_knows_every_field_of_a_scorecard():
    known = ["name", "kind", "entry", "scope", "replies", "notes", "packed_mistakes", "readings"]
    assert [field.name for field in fields(scorecards.Scorecard)] == known, "Store the new field in cache.py too."


@pytest.mark.parametrize("change", ["journal", "cache", "code"])
def test_any_change_grades_again(bench, graded, change, monkeypatch):
    if change == "code":
        monkeypatch.setattr("clerkbench.leaderboards.cache._code_stamp", lambda: "a later version")
    else:
        (path,) = bench.out.glob("runs/*.jsonl" if change == "journal" else "boards/.cache/*")
        path.write_text(path.read_text().replace("0.1,", "0.2,"))
    build_board(bench.out)
    assert len(graded) == 48
