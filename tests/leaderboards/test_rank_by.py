"""Ranking by score or by pass rate, and the range of ranks."""

import json

import pytest

import clerkbench
from clerkbench.dataset.loading import open_dataset
from clerkbench.importing.replies import import_replies

FIELDS = [f"amount_{letter}" for letter in "abcdefghij"]


@pytest.fixture(scope="module")
def invoices(tmp_path_factory):
    from typer.testing import CliRunner

    from clerkbench.cli.app import app

    folder = tmp_path_factory.mktemp("invoices")
    rows = [{"text": f"Invoice {n}: {n}.50", **dict.fromkeys(FIELDS, f"{n}.50")} for n in range(100)]
    (folder / "key.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert (
        CliRunner().invoke(app, ["dataset", "import", f"{folder}/key.jsonl", "--out", f"{folder}/mine"]).exit_code == 0
    )
    return open_dataset(folder / "mine")


def enter(dataset, out, name, wrong_fields):
    """`wrong_fields` says how many of the ten fields each invoice gets wrong."""
    rows = [
        {
            "id": episode.id,
            "reply": json.dumps(json.loads(episode.answer) | dict.fromkeys(FIELDS[:wrong], -1)),
            "cost_usd": 0.002,
        }
        for (_, episode), wrong in zip(dataset.rows(), wrong_fields, strict=True)
    ]
    (out / "replies.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    import_replies(out / "replies.jsonl", name, out, dataset)


def test_on_imported_data_100_of_100_outranks_55_of_100(invoices, tmp_path):
    enter(invoices, tmp_path, "perfect", [0] * 100)
    enter(invoices, tmp_path, "one slip in 45", [1] * 45 + [0] * 55)
    enter(invoices, tmp_path, "lost in 25", [10] * 25 + [0] * 75)
    board = clerkbench.leaderboard(tmp_path).set_index("model")
    assert list(board.index) == ["perfect", "lost in 25", "one slip in 45"]
    assert board[["rank", "rank_worst"]].to_numpy().tolist() == [[1, 1], [2, 2], [3, 3]]
    assert list(board["cost_per_1000"]) == [2, 2, 2]
    assert list(board["cost_per_1000_right"]) == pytest.approx([2, 2 / 0.75, 2 / 0.55], abs=1e-6)
    assert clerkbench.compare("perfect", "one slip in 45", out=tmp_path).tasks["difference"][0] == -0.45
    assert list(clerkbench.leaderboard(tmp_path, rank_by="score")["model"]) == [
        "perfect",
        "one slip in 45",
        "lost in 25",
    ]


def test_compare_says_when_the_board_disagrees(invoices, tmp_path, command):
    enter(invoices, tmp_path, "perfect", [0] * 100)
    for name in "abc":
        enter(invoices, tmp_path, name, [1] * 6 + [0] * 94)
    board = clerkbench.leaderboard(tmp_path)
    assert board[["rank", "rank_worst"]].to_numpy().tolist() == [[1, 4]] * 4
    printed = command("clerkbench", "compare", "perfect", "a", "--out", tmp_path).stdout
    assert "The new entry is worse." in printed
    assert "still shows these two as tied" in printed
