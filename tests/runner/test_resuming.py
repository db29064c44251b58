"""Which stored replies a run reuses, and which it buys."""

import asyncio
import json
import math
import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import clerkbench
from clerkbench.episodes.baselines import BASELINES
from clerkbench.journal.reading import journal_files, read_runs
from clerkbench.runner.execute import UnfinishedError
from fake_provider import Error, FakeProvider, Say

CUT_OFF = Say("{" + " and so on" * 9000, finish="length")  # Too long to be blamed on a cap of the server.


def tables(out):
    return {path.name: path.read_bytes() for path in out.glob("*.csv")}


def test_a_labelled_run_is_reused_and_writes_the_same_tables(bench, route, capsys):
    assert list(bench.run(route, label="march").model) == [f"{route}/fake@march"]
    first = tables(bench.out)
    bench.run(route, label="march")
    assert len(bench.requests) == 24
    assert tables(bench.out) == first
    assert f"reusing 24 stored replies of {bench.replies()[0].at.date()}" in capsys.readouterr().err


def test_an_unlabelled_endpoint_is_measured_afresh(bench):
    assert bench.score() == 1
    bench.script(lambda request: "Other weights now.")
    assert bench.score() == 0
    assert len(bench.requests) == 48


def test_a_rerun_that_gets_no_reply_leaves_the_score_on_the_board_but_does_not_pass_for_it(bench, capsys):
    assert bench.score() == 1
    first = tables(bench.out)
    bench.script(lambda request: Error(404))
    row = bench.run().iloc[0]
    assert math.isnan(row.score) and math.isnan(row.easy) and row.coverage == 0
    assert "the board still shows its earlier measurement" in capsys.readouterr().err
    assert tables(bench.out) == first
    bench.script(lambda request: "Other weights now.")
    assert bench.score() == 0


def test_a_redo_after_a_rerun_that_got_no_reply_buys_only_that_outcome(bench):
    bench.script(lambda request: "Hm." if bench.episode(request) < 6 else bench.right(request))
    bench.run()
    bench.script(lambda request: Error(404))
    bench.run()
    bench.script(bench.right)
    bench.requests.clear()
    assert bench.score(redo="unparseable") == 1
    assert len(bench.requests) == 6


def test_a_wrong_address_leaves_the_board_at_the_next_run(bench):
    bench.script(lambda request: Error(404) if "typo" in request.path else bench.right(request))
    assert bench.run(api_base=bench.provider.url + "/typo").coverage.item() == 0
    assert bench.run()[["model", "score"]].to_numpy().tolist() == [["direct/fake", 1]]


def test_a_hosted_model_is_reused_and_a_larger_limit_buys_only_the_rest(bench, hosted):
    hosted(limit=5)
    hosted(limit=12)
    assert hosted(limit=7).score.item() == 1
    assert len({request.prompt for request in bench.requests}) == len(bench.requests) == 12


def test_any_change_to_the_request_is_a_miss(bench, tmp_path):
    (prompts := tmp_path / "prompts").mkdir()
    (prompts / "invoice_extraction.j2").write_text("Guess.")
    bench.script(lambda request: "{}")
    changes = [
        {},
        {"label": "b"},
        {"models": "direct/other"},
        {"params": {"reasoning_effort": "low"}},
        {"params": {"reasoning_effort": "high"}},
        {"params": {"extra_body": {"top_k": 1}}},
        {"params": {"extra_headers": {"anthropic-beta": "one"}}},
        {"params": {"extra_headers": {"anthropic-beta": "two"}}},
        {"params": {"temperature": 0}},
        {"prompts": prompts},
        {"repeats": 2},
    ]
    for made, change in enumerate(changes, 1):
        bench.run(**{"label": "a", "limit": 1} | change)
        assert len(bench.requests) == made
    bench.run(label="a", limit=1, params={"temperature": 0.0, "api_key": "another-key-0123456789"})
    assert len(bench.requests) == len(changes)


def test_the_board_and_the_account_count_the_same_missing_replies(bench, capsys):
    bench.script(lambda request: Error(404))
    assert "lacks 24 of 24 replies" in bench.run().note.item()
    assert "lacks 24 of 24 replies" in capsys.readouterr().err


def test_rejected_calls_do_not_block_the_rest_when_resuming(bench):
    bench.script(lambda request: Error(400) if 2 <= bench.episode(request) < 8 else bench.right(request))
    bench.run(label="a", difficulty="easy", concurrency=1)
    assert bench.run(label="a", concurrency=1).coverage.item() == 18 / 24


@pytest.mark.parametrize(("reply", "outcome"), [(CUT_OFF, "truncated"), ("Hm.", "unparseable")])
def test_redo_calls_again_for_that_outcome_only(bench, reply, outcome):
    bench.script(lambda request: reply if bench.episode(request) < 6 else bench.right(request))
    assert bench.score() == 0.75
    bench.script(bench.right)
    assert bench.score(redo=outcome) == 1
    assert len(bench.requests) == 30


def test_a_board_and_its_published_copy_own_up_to_redone_replies(bench, command, tmp_path):
    bench.script(lambda request: "Hm." if bench.episode(request) < 6 else bench.right(request))
    assert bench.run().query("kind == 'model'").redone_rate.item() == 0
    bench.script(bench.right)
    bench.run(redo="unparseable")
    assert command("clerkbench", "leaderboard", "--out", bench.out, "--publish", tmp_path / "copy").returncode == 0
    for folder in (bench.out, tmp_path / "copy"):
        row = pd.read_csv(folder / "leaderboard.csv").query("kind == 'model'").iloc[0]
        assert (row.redone_rate, row.note) == (0.25, "6 of its 24 replies came from --redo, after a try that scored 0.")


def test_a_reply_after_a_provider_error_is_not_a_second_try(bench):
    bench.script(lambda request: Error(400) if bench.episode(request) == 5 else bench.right(request))
    assert bench.run().coverage.iloc[0] < 1
    bench.script(bench.right)
    assert bench.run(redo="provider_error")[["score", "redone_rate"]].to_numpy().tolist() == [[1, 0]]


def test_a_redo_that_fails_keeps_the_old_reply_and_resumes(bench):
    bench.script(lambda request: CUT_OFF)
    bench.run(limit=4)
    bench.script(lambda request: Error(400) if bench.episode(request) == 1 else CUT_OFF)
    bench.run(limit=4, redo="truncated")
    assert bench.outcomes() == ["truncated"] * 4
    bench.script(bench.right)
    assert bench.score(limit=4, redo="truncated") == 0.25
    assert len(bench.requests) == 4 + 4 + 1


def test_a_torn_last_line_costs_one_call(bench):
    bench.run()
    (journal,) = (bench.out / "runs").glob("*.jsonl")
    *whole, last_reply, _finished, _reported = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join(whole) + last_reply[:50])
    assert bench.score() == 1
    assert len(bench.requests) == 25


def test_a_run_whose_board_fails_is_finished_and_not_bought_again(bench):
    (bench.out / "report.html").mkdir(parents=True)
    with pytest.raises(UnfinishedError, match="Run the same command again"):
        bench.run()
    (file,) = journal_files(bench.out)
    assert [record.type for record in file.closing_records()] == ["finished"]

    (bench.out / "report.html").rmdir()
    assert bench.score() == 1
    assert len(bench.requests) == 24
    bench.script(lambda request: "Other weights now.")
    assert bench.score() == 0


def test_a_run_that_release_0_1_0_finished_is_not_resumed(bench):
    bench.run()
    (file,) = journal_files(bench.out)
    *lines, _finished, _reported = file.path.read_text().splitlines()
    lines.append(json.dumps({"type": "finished", "entry": file.run.entries[0].id}))
    file.path.write_text("\n".join(lines) + "\n")
    bench.script(lambda request: "Other weights now.")
    assert bench.score() == 0


def test_two_runs_on_one_folder_buy_each_reply_once(bench):
    async def unhurried(request):
        await asyncio.sleep(0.02)
        return bench.right(request)

    bench.script(unhurried)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: bench.score(label="a"), range(2))) == [1, 1]
    assert len(bench.requests) == 24


@pytest.mark.parametrize("shards", [("1/3", "2/3", "3/3"), ("0/3", "1/3", "2/3")])
def test_shards_on_several_hosts_merge_by_copying(bench, tmp_path, shards, capsys):
    for number, shard in enumerate(shards):
        with FakeProvider(bench.right) as host:
            assert math.isnan(bench.score(api_base=host.url, label="a", shard=shard, out=tmp_path / str(number)))
            assert len(host.requests) == 8
        shutil.copytree(tmp_path / str(number) / "runs", bench.out / "runs", dirs_exist_ok=True)
    assert "incomplete" not in capsys.readouterr().err
    assert bench.score(label="a") == 1
    assert not bench.requests


def test_an_unlabelled_endpoint_cannot_be_sharded(bench):
    with pytest.raises(clerkbench.InputError, match="need a --label"):
        bench.run(shard="1/2")


def test_a_baseline_that_now_answers_otherwise_replaces_its_stored_replies(bench, monkeypatch):
    def score():
        return bench.run(models="baseline/oracle").score.item()

    assert score() == 1
    with monkeypatch.context() as later_version:
        later_version.setitem(BASELINES, "baseline/oracle", lambda _: lambda episode: [{"content": "Nothing."}])
        assert score() == 0
    assert score() == score() == 1
    assert bench.written().count('"type": "reply"') == 3 * 24


def test_run_works_inside_a_running_event_loop(bench, route):
    async def notebook_cell():
        return bench.score(route, limit=2)

    assert asyncio.run(notebook_cell()) == 1


def test_the_journal_names_the_price_table(bench, hosted):
    hosted(limit=1)
    assert read_runs(bench.out)[0].litellm[0].isdigit()
