import csv
import json

import pytest
from openpyxl import Workbook

import clerkbench
from clerkbench.dataset.selection import Selection
from clerkbench.dataset.writing import write_dataset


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


def message(text):
    return {"role": "assistant", "content": text}


SHAPES = {
    "a list of one": lambda text: [text],
    "a message": message,
    "a conversation": lambda text: [{"role": "user", "content": "?"}, message("{}"), message(text)],
    "content blocks": lambda text: [{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": text}],
    "a response": lambda text: {"choices": [{"message": message(text), "finish_reason": "stop"}]},
    "JSON text": lambda text: json.dumps([message(text)]),
    "Python text": lambda text: str([message(text)]),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_reply_is_read_in_the_shapes_that_tools_export(grade, bench, rows, shape):
    assert grade([row | {"reply": SHAPES[shape](row["reply"])} for row in rows]).status == 0
    assert bench.table()["score"]["mine"] == 1


def test_finish_reasons_tokens_and_cost_are_used(grade, bench, rows):
    rows = [row | {"Prompt tokens": "1,000", "usage": {"completion_tokens": 10}, "cost": "$0.25"} for row in rows]
    rows[0]["finish_reason"], rows[1]["finish_reason"], rows[2]["finish_reason"] = "length", "STOP", "abort"
    assert grade(rows).status == 3
    assert grade([rows[2] | {"finish_reason": "end_turn"}]).status == 0
    figures = bench.table().loc["mine", ["score", "truncated_rate", "input_tokens", "output_tokens", "cost_usd"]]
    assert figures.tolist() == [0.979167, 0.020833, 48_000, 480, 12]


@pytest.mark.parametrize(
    ("cells", "said"), [({"reply": ["a", "b"]}, "several replies"), ({"cost": "dear"}, "must be a number")]
)
def test_a_cell_that_cannot_be_read_is_refused_with_its_row(grade, rows, cells, said):
    printed = grade([rows[0], rows[1] | cells])
    assert printed.status == 2 and "row 2" in printed.stderr and said in printed.stderr


def test_a_reply_that_a_spreadsheet_cut_off_is_refused(cli, bench, rows, tmp_path):
    book = Workbook()
    for line in [("id", "reply"), (rows[0]["id"], "{}"), (rows[1]["id"], "Let me see. " * 3000 + rows[1]["reply"])]:
        book.active.append(line)
    book.save(tmp_path / "saved.xlsx")
    printed = cli("grade", "saved.xlsx", "--name", "mine", "--dataset", bench.dataset.source)
    assert printed.status == 2 and "32,767 characters in 1 row: 3." in printed.stderr
    assert not bench.out.exists()


def test_conversations_are_graded_whole_and_an_unfinished_one_is_missing(cli, bench, tmp_path):
    def grade(replies):
        lines = [
            json.dumps({"id": e.id, "reply": reply, "cost_usd": 1}) for e, reply in zip(played, replies, strict=True)
        ]
        (tmp_path / "replies.jsonl").write_text("\n".join(lines))
        return cli("grade", "replies.jsonl", "--name", "mine", "--dataset", tmp_path / "agents")

    played = [clerkbench.generate("scheme_interview", "easy", key) for key in range(2)]
    write_dataset(tmp_path / "agents", "agents", "generated", [("test", e) for e in played], "agent")
    first, second = map(clerkbench.reference, played)
    assert "whole conversation" in grade([first, played[1].answer]).stderr
    assert grade([first, second[:-1]]).status == 3
    assert bench.table()["coverage"]["mine"] == 0.5
    assert grade([first, second]).status == 0
    assert cli("leaderboard", "--publish", "copy").status == 0
    for folder in (bench.out, tmp_path / "copy"):
        assert clerkbench.leaderboard(folder).loc[0, ["score", "cost_usd"]].tolist() == [1, 2]
