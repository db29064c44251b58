"""A board of imported documents, from fake models whose errors are known."""

import json
import shutil

import pandas as pd
import pytest
from scipy.stats import binomtest

import clerkbench
from clerkbench.dataset.loading import open_dataset
from clerkbench.importing.importer import import_documents
from clerkbench.importing.options import ImportOptions
from clerkbench.leaderboards import build


def imported(folder, rows, **options):
    for number, row in enumerate(rows):
        (folder / f"Quokka{number}.txt").write_text(f"Quokka bill {number}")
        row["file"] = f"Quokka{number}.txt"
    (folder / "key.jsonl").write_text("\n".join(map(json.dumps, rows)))
    import_documents(folder / "key.jsonl", folder / "own", ImportOptions(**options))
    return open_dataset(folder / "own")


def reader(errors, cost, **usual):
    """`errors` maps a bill's number to the fields that it gets wrong, or to a whole reply."""

    def script(episode, _, repeat):
        error = errors.get(int(episode.source[6:-4]), {})
        error = error[repeat] if isinstance(error, list) else error
        if isinstance(error, str) or "ending" in error:
            return {"cost_usd": cost, "input_tokens": 9} | ({"text": error} if isinstance(error, str) else error)
        return {"cost_usd": cost, "text": json.dumps(json.loads(episode.answer) | usual | error)}

    return script


@pytest.fixture(scope="module")
def first_board(tmp_path_factory, bench_at):
    """Of 20 bills, both misread 0 alike and 1 differently, and neither answers 2 or 3. Only `a` errs on 4, `b` on 5."""
    folder = tmp_path_factory.mktemp("bills")
    rows = [{"vendor": "Quokka Ltd", "total": "73519.25", "currency": "USD", "site": "Quokka Bay"} for _ in range(20)]
    bench = bench_at(folder / "results", imported(folder, rows, tags=["site"]))
    no_answer = {2: "Quokka? I cannot say.", 3: {"ending": "truncated"}}
    slips = {0: {"total": 73591.25}, 1: {"total": 1}, 4: [{"vendor": None}, {}]}
    bench.record("a", reader(no_answer | slips, 0.001, currency="$"), repeats=2)
    slips = {0: {"total": "73,591.250"}, 1: {"total": 2}, 5: {"vendor": "=Quokka()"}}
    bench.record("b", reader(no_answer | slips, 0.004))
    build.build_board(bench.out)
    return bench


@pytest.fixture
def bills(first_board, bench_at, tmp_path):
    return bench_at(shutil.copytree(first_board.out, tmp_path / "results"), first_board.dataset)


def test_straight_through_gives_the_figures_worked_out_on_paper(bills):
    rules = bills.table("straight_through").sort_values(["rule", "model"])
    assert rules[["rule", "accepted", "silent_errors", "cost_per_1000"]].to_numpy().tolist() == [
        ["alone", 18 / 20, 3, 1],
        ["alone", 18 / 20, 3, 4],
        ["pair", 15 / 20, 1, 5],
        ["repeats", 17 / 20, 2, 2],
    ]
    for rule in rules.itertuples():
        exact = binomtest(rule.silent_errors, rule.accepted_documents)
        assert rule.silent_error_rate == pytest.approx(exact.statistic, abs=1e-6)
        assert rule.silent_error_rate_high == pytest.approx(exact.proportion_ci().high, abs=1e-6)


def test_each_field_has_its_accuracy_and_its_kinds_of_error(bills):
    fields = bills.table("by_field").set_index(["model", "field"])
    shares = ["accuracy", "wrong_rate", "left_blank_rate", "invented_rate", "no_answer_rate"]
    assert fields.loc[("a", "vendor"), shares].tolist() == [0.875, 0, 0.025, 0, 0.1]
    assert fields.loc[("b", "total"), shares].tolist() == [0.8, 0.1, 0, 0, 0.1]
    assert fields.loc[("b", "total"), "accuracy_low"] == pytest.approx(binomtest(16, 20).proportion_ci().low, abs=1e-6)


def test_mistakes_and_suspects_name_the_source(bills):
    mistakes = bills.table("mistakes").query("model == 'b'").set_index("source")
    assert sorted(mistakes["kind"]) == ["truncated", "unparseable", "wrong_value", "wrong_value", "wrong_value"]
    assert mistakes.loc["Quokka1.txt", ["where", "expected", "got"]].tolist() == ["total", '"73519.25"', "2"]
    suspects = bills.table("key_suspects")[["source", "field", "key", "agreed", "models"]]
    assert suspects.to_numpy().tolist() == [["Quokka0.txt", "total", 73519.25, 73591.25, "a; b"]]


def test_the_board_leads_with_her_question_and_kept_grades_give_the_same_files(bills, cli, first_board):
    for _ in ("graded", "kept"):
        words = cli("leaderboard").stdout.partition("Rank")[0]
        for table in first_board.out.glob("*.csv"):
            assert (bills.out / table.name).read_bytes() == table.read_bytes()
    assert "b gets 75.0% of 20 documents wholly right" in words
    assert "Its weakest fields are total (80.0% right), vendor (85.0% right)" in words
    assert "It costs $4.00 per 1,000 documents." in words
    assert "If a must agree with it, 75.0% go through with no person, and 6.7% of those are wrong" in words
    assert "wholly right" in (bills.out / "leaderboard.md").read_text().partition("| Rank")[0]


def test_only_the_named_fields_are_graded(bills, cli):
    board = clerkbench.leaderboard(bills.out, field="Total").set_index("model")
    assert board["pass_rate"].to_dict() == {"a": 0.8, "b": 0.8}
    assert bills.table("straight_through").query("rule == 'pair'")["accepted"].item() == 17 / 20
    assert clerkbench.compare("a", "b", out=bills.out, field=["vendor"]).tasks["new"][0] == 0.85
    assert json.loads(cli("compare", "a", "b", "--field", "currency", "--json").stdout)["new_value"] == 0.9
    unknown = cli("leaderboard", "--field", "totl")
    assert unknown.status == 2 and "total" in unknown.stderr


def test_no_value_source_or_tag_is_in_anything_made_to_be_shared(bills, cli, tmp_path):
    (tmp_path / "shared").mkdir()
    for stale in ("mistakes.csv", "key_suspects.csv"):
        shutil.copy(bills.out / stale, tmp_path / "shared")
    flags = "--publish", "shared", "--hub-results", "org/name", "--every-eval-ever", "Org"
    assert cli("leaderboard", *flags).status == 0
    shared = [*(tmp_path / "shared").rglob("*"), *(bills.out / "exports").rglob("*"), bills.out / "report.html"]
    shared = [path for path in shared if path.is_file()]
    assert {"by_field.csv", "straight_through.csv", "clerkbench.yaml"} <= {path.name for path in shared}
    for secret in (b"quokka", b"73519", b"73591"):
        assert secret in (bills.out / "mistakes.csv").read_bytes().lower()
        assert [path.name for path in shared if secret in path.read_bytes().lower()] == []


def test_a_later_board_leaves_no_file_that_is_not_its_own(bills, dataset):
    bills.record("a", dataset=dataset)
    clerkbench.leaderboard(bills.out, task="payment_matching", dataset=dataset.folder)
    assert not any((bills.out / name).exists() for name in build.OCCASIONAL_FILES)


def test_rows_in_another_order_agree_and_a_cell_of_a_row_can_be_suspect(tmp_path, bench_at):
    ink, pens = {"item": "Ink", "amount": "5.00"}, {"item": "Pens", "amount": "7.00"}
    bench = bench_at(tmp_path / "results", imported(tmp_path, [{"lines": [ink, pens]} for _ in range(4)]))
    bench.record("a", reader({0: {"lines": [ink, pens | {"amount": 1}]}}, None))
    bench.record("b", reader({0: {"lines": [pens | {"amount": "1.00"}, ink]}}, None, lines=[pens, ink]))
    board = build.build_board(bench.out)
    assert board.straight_through.iloc[-1][["rule", "accepted", "silent_errors"]].tolist() == ["pair", 1, 1]
    assert board.key_suspects["field"].tolist() == ["lines[2].amount"]
    accuracy = board.by_field.query("model == 'a'").set_index("field")["accuracy"]
    assert accuracy.to_dict() == {"lines": 0.75, "lines.amount": 0.875, "lines.item": 1}
    assert pd.isna(board.straight_through["cost_per_1000"]).all()


def test_a_board_of_some_fields_is_published_as_such(bench, cli, tmp_path):
    bench.record("m", lambda episode, number, repeat: bench.with_one_slip(episode))
    assert cli("leaderboard", "--field", "Total", "--publish", "shared").status == 0
    shutil.copytree(tmp_path / "shared", tmp_path / "copy")
    assert clerkbench.leaderboard(tmp_path / "copy")[["pass_rate", "episodes"]].to_numpy().tolist() == [[1, 24]]
