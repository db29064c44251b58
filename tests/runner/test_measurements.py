"""Every measurement stays an entry, none mixes two sets of weights, and no request is bought twice."""

import asyncio
import csv
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

import pandas as pd
import pytest

import clerkbench
from clerkbench.core.paths import shipped
from clerkbench.dataset.writing import write_dataset
from clerkbench.leaderboards.build import build_board
from clerkbench.leaderboards.publish import publish
from clerkbench.leaderboards.summary import markdown
from fake_provider import Error, Say

TODAY = f"{datetime.now(UTC):%Y-%m-%d}"
WRONG = '{"x": 1}'


def scores(board):
    return board.query("kind == 'model'").set_index("model").score.fillna(-1).to_dict()


def leave_unfinished(bench, **extra):
    answers = [Say(episode.answer, extra=extra) for episode in bench.episodes]
    bench.script(lambda request: Error(400) if bench.episode(request) == 5 else answers[bench.episode(request)])
    assert bench.run().coverage.item() < 1
    bench.requests.clear()


def test_a_run_is_not_resumed_past_a_newer_one(bench):
    leave_unfinished(bench)
    bench.script(lambda request: WRONG)
    bench.run(limit=8)
    assert bench.score() == 0
    assert len(bench.requests) == 8 + 24


def test_nor_past_a_newer_one_on_another_dataset(bench):
    leave_unfinished(bench)
    bench.script(lambda request: WRONG)
    bench.run(dataset=None, limit=1)
    assert bench.score() == 0


@pytest.mark.parametrize("field", ["model", "system_fingerprint"])
def test_a_run_is_not_resumed_when_the_server_names_another_model(bench, field, capsys):
    leave_unfinished(bench, **{field: "step-1000"})
    bench.script(lambda request: Say(WRONG, extra={field: "step-2000"}))
    assert scores(bench.run()) == {"direct/fake": 0, f"direct/fake [{TODAY}]": -1}
    assert len(bench.requests) == 24
    _, announced, said_since = capsys.readouterr().err.partition("names another model")
    assert announced
    assert "incomplete" not in said_since
    assert "reusing" not in said_since


def test_a_finished_entry_is_measured_afresh_while_its_sibling_keeps_failing(bench):
    for answer, expected in [(bench.right, 1), (lambda request: WRONG, 0)]:
        bench.script(lambda request, answer=answer: Error(404) if request.model == "b" else answer(request))
        assert scores(bench.run(models=["direct/a", "direct/b"]))["direct/a"] == expected


def test_a_finished_score_outlives_a_smoke_test_and_is_reached_by_its_name(bench, command, tmp_path):
    bench.run()
    bench.script(lambda request: WRONG)
    earlier = f"direct/fake [{TODAY}]"
    assert scores(bench.run(limit=2)) == {"direct/fake": 0, earlier: 1}
    assert scores(clerkbench.leaderboard(bench.out, split="test")) == {"direct/fake": -1, earlier: 1}
    assert scores(clerkbench.leaderboard(bench.out, split="test", model=earlier)) == {earlier: 1}
    assert clerkbench.compare("direct/fake", earlier, out=bench.out).tasks.difference[0] == 1
    shown = command("clerkbench", "show", bench.episodes[7].id, "--model", earlier, "--out", bench.out)
    assert f"Reply of {earlier}" in shown.stdout
    publish(build_board(bench.out), tmp_path / "copy")
    assert scores(clerkbench.leaderboard(tmp_path / "copy")) == {"direct/fake": 0, earlier: 1}


def test_old_measurements_neither_fail_a_board_nor_crowd_its_summary(bench):
    for limit in (1, *[2] * 8):
        bench.run(limit=limit)
    board = build_board(bench.out)
    assert len(board.rows) == 9 and not board.incomplete
    assert markdown(board).count("| direct/fake") == 1 + 5
    assert "also has 3 earlier measurements" in markdown(board)
    assert "also has 3 earlier measurements" in (bench.out / "report.html").read_text()
    assert build_board(bench.out, models=[f"direct/fake [{TODAY}]"]).incomplete


def test_merged_journals_of_one_model_and_address_keep_both_scores(bench, tmp_path):
    for who, script in {"ann": bench.right, "bob": lambda request: WRONG}.items():
        bench.script(script)
        bench.run(models=[{"model": "direct/fake", "name": who}], out=tmp_path / who)
        shutil.copytree(tmp_path / who / "runs", bench.out / "runs", dirs_exist_ok=True)
    assert scores(clerkbench.leaderboard(bench.out)) == {"ann": 1, "bob": 0}


@pytest.mark.parametrize(
    "later",
    [
        {"models": "baseline/naive", "difficulty": "easy"},
        {"label": "old", "limit": 1},
        {"models": "baseline/naive", "dataset": None, "limit": 1},
    ],
)
def test_a_gate_keeps_the_base_entrys_episodes_whatever_ran_since(bench, later):
    for difficulty in ("easy", "medium"):
        bench.run(label="old", difficulty=difficulty)
    bench.script(lambda request: bench.right(request) if bench.episode(request) < 12 else WRONG)
    bench.run(label="new")
    bench.run(**later)
    names = "direct/fake@old", "direct/fake@new"
    assert clerkbench.compare(*names, out=bench.out).tasks.loc[0, ["episodes", "difference"]].tolist() == [24, -0.5]
    assert clerkbench.compare(*names, out=bench.out, difficulty="easy").tasks.difference[0] == 0


@pytest.mark.parametrize("shards", [(None, "1/2"), ("1/2", "1/4"), ("1/2", "2/2")])
def test_overlapping_runs_on_one_folder_buy_each_reply_once(bench, shards):
    async def unhurried(request):
        await asyncio.sleep(0.03)
        return bench.right(request)

    bench.script(unhurried)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda shard: bench.run(label="a", shard=shard), shards))
    assert len({request.prompt for request in bench.requests}) == len(bench.requests) >= 12


def test_a_run_that_waits_for_another_chooses_its_measurement_afterwards(bench):
    with ThreadPoolExecutor() as pool:
        waiting = []

        async def start_another(request):
            if not waiting:
                waiting.append(pool.submit(bench.score))
                await asyncio.sleep(0.7)
            return bench.right(request) if len(bench.requests) <= 24 else WRONG

        bench.script(start_another)
        assert bench.score() == 1
        assert waiting[0].result() == 0


def test_a_request_that_was_answered_on_another_dataset_is_not_bought_again(bench, hosted, tmp_path):
    cost = hosted().cost_usd.item()
    renamed = [("test", replace(episode, id=f"easy-{100 + n}")) for n, episode in enumerate(bench.episodes)]
    write_dataset(tmp_path / "other", "other", "generated", renamed)
    for _ in range(2):
        row = hosted(dataset=tmp_path / "other", max_cost=1e-9).iloc[0]
        assert (row.score, row.cost_usd, len(bench.requests)) == (1, cost, 24)


def test_changing_one_tasks_template_buys_only_that_task(bench, tmp_path):
    shutil.copytree(shipped("prompts"), prompts := tmp_path / "prompts")
    bench.script(lambda request: WRONG)
    options = {"label": "a", "dataset": None, "task": ["invoice_extraction", "payment_matching"], "limit": 4}
    bench.run(**options, prompts=prompts)
    (prompts / "payment_matching.j2").write_text("Guess.")
    assert list(bench.run(**options, prompts=prompts).query("kind == 'model'").coverage) == [1, 1]
    assert len(bench.requests) == 4 + 2


def test_a_mended_key_gives_every_model_its_new_score_with_no_call(bench, command, tmp_path):
    def import_key(totals):
        with (tmp_path / "key.csv").open("w", newline="") as file:
            rows = [[f"Invoice {n}. Total due: {n}0.00", total] for n, total in totals.items()]
            csv.writer(file).writerows([["text", "total"], *rows])
        done = command("clerkbench", "dataset", "import", tmp_path / "key.csv", "--out", tmp_path / "mine")
        assert done.returncode == 0, done.stderr

    import_key({1: "10.00", 2: "25.00"})
    bench.script(lambda request: f'{{"total": {10 if "Invoice 1." in request.prompt else 20}}}')
    bench.run(dataset=tmp_path / "mine")
    assert set(scores(bench.run(label="a", dataset=tmp_path / "mine")).values()) == {0.5}
    import_key({2: "20.00", 1: "10.00"})
    mended = {"direct/fake": 1, "direct/fake@a": 1}
    assert scores(clerkbench.leaderboard(bench.out)) == mended
    assert scores(bench.run(label="a", dataset=tmp_path / "mine")) == mended
    assert len(bench.requests) == 4
    assert len(pd.read_csv(bench.out / "episodes.csv")) == 4
