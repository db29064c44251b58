import csv
import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import clerkbench
from clerkbench.dataset.selection import Selection
from clerkbench.journal.records import Entry
from clerkbench.leaderboards.build import build_board
from clerkbench.leaderboards.names import display_names
from fake_provider import Error, FakeProvider, oracle

HOSTILE = '=SUM(A1) <img src=x onerror="alert(1)"> [bold]x[/] \x1b[2J\x9b31m | \u202e \ud83d राशन'


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_ranks_are_shared_and_references_take_no_part(bench, cli):
    bench.record("baseline/oracle", kind="baseline")
    bench.record("strong", lambda episode, number, _: number % 3 > 0)
    bench.record("as strong", lambda episode, number, _: number % 3 < 2 and number > 0)
    bench.record("weak", lambda *_: False)
    printed = cli("leaderboard")
    board = bench.table()
    assert printed.status == 0
    assert board["rank"].fillna(0).to_dict() == {"baseline/oracle": 0, "strong": 1, "as strong": 1, "weak": 3}
    assert list(board.index) == ["baseline/oracle", "strong", "as strong", "weak"]
    assert board.loc["strong", ["score", "easy", "reading", "search"]].tolist() == [0.666667] * 4
    assert board["hard"].isna().all()
    assert "0.667" in printed.stdout
    pairs = bench.table("pairs").set_index(["model", "other"])
    assert pairs.loc["baseline/oracle", "strong"][["ranked", "significant"]].tolist() == [False, True]
    assert pairs.loc["strong", "as strong"][["ranked", "significant"]].tolist() == [True, False]
    assert pairs.loc["strong", "weak"]["p_corrected"] > pairs.loc["strong", "weak"]["p_value"]


def test_the_score_weighs_cells_and_the_pass_rate_episodes(bench):
    bench.record("m", lambda episode, *_: episode.id.endswith("-0"), Selection(limit=5))
    row = build_board(bench.out).leaderboard.iloc[0]
    assert (row["score"], row["pass_rate"], row["episodes"]) == (0.875, 0.8, 5)
    assert bench.table("by_task")["score"].mean() == 0.875


def test_each_failure_of_the_model_scores_zero_under_its_own_name(bench, cli):
    endings = ["truncated", "truncated", "refused", "context_exceeded"]
    script = dict(enumerate([*({"ending": ending} for ending in endings), "I would rather not.", "{}"]))
    bench.record("m", lambda episode, number, _: script.get(number, True))
    printed = cli("leaderboard")
    row, replies = bench.table().loc["m"], bench.table("episodes")
    assert replies["outcome"][:7].tolist() == [*endings, "unparseable", "graded", "graded"]
    assert replies["score"][:7].tolist() == [0] * 6 + [1]
    assert (row["rank"], row["score"], row["truncated_rate"], row["unparseable_rate"]) == (1, 0.875, 0.041667, 0.020833)
    assert row["bare_json_rate"] == pytest.approx(43 / 48, abs=1e-6)
    assert "max_tokens" in row["note"]
    assert "max_tokens" in printed.stdout


def test_one_provider_error_leaves_an_entry_unranked(bench, cli, episodes):
    right = oracle(episodes)
    with FakeProvider(lambda r: Error(400) if r.prompt == episodes[7].documents else right(r)) as provider:
        clerkbench.run("direct/m", api_base=provider.url, dataset=bench.dataset.source, out=bench.out)
    printed = cli("leaderboard")
    row = bench.table().loc["direct/m"]
    assert printed.status == 3
    assert "1 provider error" in printed.stdout
    assert row[["rank", "score", "score_low", "pass_rate", "easy", "search"]].isna().all()
    assert row[["coverage", "worst_case", "best_case"]].tolist() == [0.979167, 0.979167, 1]
    assert bench.table("by_task")["score"].isna().tolist() == [True, False, False, False]
    assert bench.table("pairs").empty


def test_a_grader_fault_is_not_scored_and_heals_without_a_call(bench, episodes, monkeypatch):
    def overgenerous(episode, text):
        return clerkbench.Grade(1.5 if episode == episodes[3] else 1.0, {}, ())

    bench.record("m")
    with monkeypatch.context() as patch:
        patch.setattr("clerkbench.leaderboards.graded_reply.grade_by_field", overgenerous)
        assert build_board(bench.out).incomplete == ["id-m"]
    assert bench.table("episodes")["outcome"][3] == "grader_error"
    assert build_board(bench.out).leaderboard["score"][0] == 1


def test_repeats_do_not_narrow_the_interval_and_give_pass_k(bench):
    bench.record("once", lambda episode, number, _: number % 2 == 0)
    bench.record("steady", lambda episode, number, _: number % 2 == 0, repeats=4)
    bench.record("lucky", lambda episode, number, repeat: repeat < 2, repeats=4)
    board = build_board(bench.out).leaderboard.set_index("model")
    assert board["score_low"]["steady"] == board["score_low"]["once"]
    assert board.loc["steady", ["pass_rate", "pass^2", "pass^4"]].tolist() == [0.5, 0.5, 0.5]
    assert board.loc["lucky", ["pass_rate", "pass^2", "pass^4"]].tolist() == [0.5, 0.166667, 0]
    assert pd.isna(board["pass^2"]["once"])


def test_a_cost_is_known_whole_or_blank(bench):
    paid = {"cost_usd": 0.25, "input_tokens": 10, "latency_s": 2}
    bench.record("priced", lambda episode, number, _: paid if number else {"ending": "context_exceeded"})
    bench.record("partly", lambda episode, number, _: paid if number else {})
    bench.record("unpriced")
    board = build_board(bench.out).leaderboard.set_index("model")
    assert board.loc["priced", ["cost_usd", "input_tokens", "latency_median_s"]].tolist() == [11.75, 470, 2]
    assert board["cost_usd"][["partly", "unpriced"]].isna().all()


def test_a_smoke_test_overwrites_no_board_and_mixes_no_episodes(bench, cli):
    bench.record("full", lambda episode, number, _: number < 24, repeats=2)
    cli("leaderboard")
    whole = files_in(bench.out)
    bench.record("full", lambda *_: None, Selection(limit=4))
    bench.record("smoke", selection=Selection(limit=4))
    assert cli("leaderboard").status == 0
    assert bench.table()["episodes"].tolist() == [4, 4]
    assert whole in [files_in(folder) for folder in (bench.out / "boards").iterdir() if folder.is_dir()]

    assert cli("leaderboard", "--split", "test").status == 3
    assert bench.table()["coverage"].to_dict() == {"full": 1, "smoke": 0.083333}
    assert cli("leaderboard", "--split", "test", "--model", "full").status == 0
    assert files_in(bench.out) == whole


def test_a_board_holds_one_dataset(bench, cli, make_dataset):
    bench.record("earlier")
    bench.record("later", dataset=make_dataset("release"))  # The same ids, under another digest.
    cli("leaderboard")
    assert list(bench.table().index) == ["later"]
    cli("leaderboard", "--dataset", bench.dataset.source)
    assert bench.table()["dataset"].to_dict() == {"earlier": bench.dataset.manifest.label}


def test_a_dataset_that_was_replaced_is_not_graded_against(bench, cli, make_dataset, private_dataset):
    dataset = make_dataset()
    bench.record("m", dataset=dataset)
    shutil.copytree(private_dataset.folder, dataset.folder, dirs_exist_ok=True)
    printed = cli("leaderboard")
    assert printed.status == 2
    assert "point --dataset at it" in printed.stderr


def test_names_say_what_differs():
    fields = [
        {"params": {"seed": 1}},
        {"params": {"seed": 1, "temperature": 0.7}},
        {"params": {"seed": 1}, "prompts": "abcdef0123456789"},
        {"name": "local", "endpoint": "http://gpu-a:8000/t0ken/v1"},
        {"name": "local", "endpoint": "http://gpu-b:8000/v1"},
        {"name": "twin"},
        {"name": "twin"},
    ]
    entries = [Entry(**{"id": str(number), "model": "m", "name": "m"} | own) for number, own in enumerate(fields)]
    assert list(display_names(entries)) == [
        "m",
        "m [temperature=0.7]",
        "m [prompts abcdef01]",
        "local [at gpu-a:8000]",
        "local [at gpu-b:8000]",
        "twin",
        "twin #2",
    ]


def test_a_trap_is_measured_against_episodes_of_its_own_cells(bench, episodes):
    bench.record("m", lambda episode, *_: episode.difficulty == "easy")
    tags = build_board(bench.out).by_tag.dropna()
    assert len(tags) > 5
    assert (tags["pass_rate_with"] == tags["pass_rate_without"]).all()


def test_hostile_names_stay_text_in_every_file(bench, cli):
    bench.record(HOSTILE, id="hostile")
    bench.record("@other", lambda *_: False)
    printed = cli("leaderboard")
    shown = '=SUM(A1) <img src=x onerror="alert(1)"> [bold]x[/] \\x1b[2J\\x9b31m | \\u202e \\ud83d राशन'
    assert shown in printed.stdout
    assert list(bench.table().index) == [f"'{shown}", "'@other"]
    for path in bench.out.glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(("=", "+", "@"))]
    assert "\\<img" in (bench.out / "leaderboard.md").read_text("utf-8")
    for text in (printed.stdout, *(content.decode() for content in files_in(bench.out).values())):
        assert not set(text) & set("\x1b\x9b\u202e")


def test_another_process_writes_the_same_bytes_on_a_cp1252_console_without_litellm(bench, cli):
    bench.record(HOSTILE, lambda episode, number, _: bench.with_one_slip(episode) if number % 3 else True, id="hostile")
    bench.record("m", lambda *_: HOSTILE)
    cli("leaderboard")
    before = files_in(bench.out)
    program = "import sys; sys.modules['litellm'] = None; from clerkbench.cli.app import main; main()"
    elsewhere = {"PYTHONIOENCODING": "cp1252", "PYTHONHASHSEED": "7", "TZ": "Pacific/Pago_Pago", "LC_ALL": "C"}
    done = subprocess.run(
        [sys.executable, "-c", program, "leaderboard"], env=os.environ | elsewhere, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert b"\\u0930" in done.stdout
    assert files_in(bench.out) == before


def test_mistakes_get_one_message(bench, cli):
    assert "There is no run in results" in cli("leaderboard").stderr
    assert not bench.out.exists()
    bench.record("model-one")
    assert "Did you mean model-one?" in cli("leaderboard", "--model", "model-on").stderr
    assert "no episodes" in cli("leaderboard", "--difficulty", "hard").stderr
    (bench.out / "leaderboard.csv").mkdir()
    printed = cli("leaderboard")
    assert printed.status == 2
    assert "Cannot write results/leaderboard.csv" in printed.stderr
    assert not list(bench.out.glob(".*"))
