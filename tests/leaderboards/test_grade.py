import csv
import json

import pytest

from clerkbench.dataset.selection import Selection


@pytest.fixture
def grade(cli, tmp_path, dataset):
    def run(rows, name="mine"):
        (tmp_path / "replies.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return cli("grade", "replies.jsonl", "--name", name, "--dataset", dataset.source)

    return run


@pytest.fixture
def rows(episodes):
    return [{"id": episode.id, "reply": f'Sure; "here", it is:\n{episode.answer}'} for episode in episodes]


def test_replies_are_graded_as_usual(grade, bench, rows, episodes):
    rows[0]["reply"], rows[1]["reply"] = "", json.loads(episodes[1].answer)
    assert grade(rows).status == 0
    row = bench.table().loc["mine"]
    assert row[["rank", "score", "unparseable_rate"]].tolist() == [1, 0.979167, 0.020833]


def test_a_null_is_a_missing_reply_and_not_a_zero(grade, bench, rows):
    rows[0]["reply"] = None
    assert grade(rows).status == 3
    assert bench.table().loc["mine", ["coverage", "unparseable_rate"]].tolist() == [0.979167, 0]


def test_a_file_as_a_spreadsheet_saves_it_reads_the_same(cli, bench, rows, tmp_path):
    with (tmp_path / "saved.csv").open("w", encoding="utf-8-sig", newline="") as file:
        lines = [["Replies, January"], [], ["ID ", "Reply", "Notes"], *([f" {r['id']}", r["reply"], ""] for r in rows)]
        csv.writer(file, delimiter=";").writerows([*lines, ["", "", ""]])
    assert cli("grade", "saved.csv", "--name", "mine", "--dataset", bench.dataset.source).status == 0
    assert bench.table()["score"]["mine"] == 1


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ([{"id": "stray-1", "reply": ""}, {"id": "stray-2", "reply": ""}], "lacks: stray-1, stray-2."),
        ([{"id": "payment_matching-easy-train-3", "reply": ""}], "repeats 1 id: payment_matching-easy-train-3."),
        ([{"reply": "{}"}], "no id in 1 row: 49."),
        ([{"id": "x", "reply": "", "repeat": "first"}], "repeat must be a whole number"),
    ],
)
def test_bad_rows_are_named_and_nothing_is_stored(grade, bench, rows, extra, message):
    printed = grade(rows + extra)
    assert printed.status == 2
    assert message in printed.stderr
    assert not bench.out.exists()


def test_missing_ids_leave_the_entry_unranked_until_a_second_file_brings_them(grade, bench, rows):
    bench.record("other")
    printed = grade(rows[:-1])
    assert printed.status == 3
    assert rows[-1]["id"] in printed.stderr
    assert bench.table()["rank"].isna().to_dict() == {"other": False, "mine": True}
    assert grade(rows[-2:]).status == 0
    assert bench.table()["score"].tolist() == [1, 1]


def test_changed_replies_are_never_mixed_with_the_earlier_ones(grade, bench, rows):
    grade(rows)
    printed = grade([row | {"reply": "{}"} for row in rows[:24]])
    assert "replaces them all" in printed.stderr
    assert bench.table().loc["mine", ["coverage", "worst_case"]].tolist() == [0.5, 0]


def test_the_board_keeps_the_latest_runs_selection(grade, bench, rows):
    bench.record("other", selection=Selection(limit=8))
    assert "the replies to 40 episodes" in grade(rows).stderr
    assert bench.table()["episodes"].tolist() == [8, 8]


def test_replies_made_elsewhere_never_join_a_run_of_the_same_name(grade, bench, rows):
    bench.record("mine", lambda *_: False)
    grade(rows)
    assert bench.table()["score"].to_dict() == {"mine [made elsewhere]": 1, "mine": 0}


def test_tries_may_be_numbered_from_one(grade, bench, rows):
    assert grade([row | {"repeat": 1} for row in rows] + [row | {"repeat": 2, "reply": ""} for row in rows]).status == 0
    assert bench.table().loc["mine", ["repeats", "score", "pass^2"]].tolist() == [2, 0.5, 0]
