import json
import shutil
from pathlib import Path
from uuid import UUID

import pandas as pd
import pytest
import yaml
from huggingface_hub import parse_eval_result_entries

import clerkbench
from clerkbench.dataset.selection import Selection
from clerkbench.episodes.conversation import reference_turns
from clerkbench.journal.reading import read_runs
from clerkbench.leaderboards import reference_rows
from clerkbench.leaderboards.names import made_elsewhere
from fake_provider import Error, FakeProvider, Say

EASY = Selection(difficulties=("easy",), limit=8)


def text_under(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".parquet")
    return "\n".join(f"{path.relative_to(folder)}\n{path.read_text('utf-8')}" for path in files)


@pytest.fixture
def shelf(tmp_path, monkeypatch, cli, bench_at, dataset):
    """Two published folders, in the place of those that ship."""
    folder = tmp_path / "shelf"
    monkeypatch.setattr(reference_rows, "shipped", lambda _: folder)
    baselines, small = bench_at(tmp_path / "a", dataset), bench_at(tmp_path / "b", dataset)
    baselines.record("baseline/oracle", kind="baseline")
    baselines.record("baseline/naive", lambda episode, *_: baselines.with_one_slip(episode), kind="baseline")
    small.record("tiny", lambda episode, *_: small.with_one_slip(episode), EASY, endpoint="http://gpu.example:1/v1")
    cli("leaderboard", "--out", baselines.out, "--publish", folder / "baselines")
    cli("leaderboard", "--out", small.out, "--publish", folder / "small")
    return folder


def test_a_published_folder_gives_its_own_files_again(shelf, cli, tmp_path):
    for folder in shelf.iterdir():
        copy = tmp_path / f"copy of {folder.name}"
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("*.csv", "*.html"))
        assert cli("leaderboard", "--out", copy).status == 0
        for path in filter(Path.is_file, folder.iterdir()):
            assert (copy / path.name).read_bytes() == path.read_bytes()
    assert pd.read_csv(shelf / "small" / "leaderboard.csv")["model"].tolist() == ["tiny"]


def test_a_board_shows_the_published_entries_that_cover_it(shelf, cli, bench):
    bench.record("baseline/oracle", kind="baseline")
    bench.record("tiny", lambda *_: False)
    assert cli("leaderboard").status == 0
    board = bench.table()
    assert board["kind"].to_dict() == {"baseline/oracle": "baseline", "baseline/naive": "published", "tiny": "model"}
    assert board["rank"].fillna(0).tolist() == [0, 0, 1]
    as_published = pd.read_csv(shelf / "baselines" / "leaderboard.csv").set_index("model").loc["baseline/naive"]
    assert board.loc["baseline/naive"].drop("kind").equals(as_published.drop("kind"))

    cli("leaderboard", "--difficulty", "easy", "--limit", "4")
    assert bench.table()["kind"]["tiny [published]"] == "published"


def test_compare_and_show_take_published_entries(shelf, cli, bench, episodes, private_dataset):
    bench.record("mine")
    assert "The new entry is better." in cli("compare", "baseline/naive", "mine").stdout
    assert "easy limit 8: 8 episodes" in cli("compare", "tiny", "mine").stdout
    assert cli("compare", "mine", "tiny").status == 3
    assert cli("compare", "tiny", "mine", "--difficulty", "easy", "--limit", "8").status == 0
    assert '"not this"' in cli("show", episodes[0].id, "--model", "tiny").stdout

    bench.record("mine", dataset=private_dataset)
    cli("leaderboard")
    assert list(bench.table().index) == ["mine"]
    assert cli("compare", "baseline/naive", "mine").status == 2


def test_nothing_about_the_machine_is_published(cli, bench, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-0123456789abcdefghij")
    prompts = tmp_path / "my-prompts"
    prompts.mkdir()
    (prompts / "invoice_extraction.j2").write_text("Guess.")

    def chatty(request):
        said = f"{request.headers['host']} got {request.key}"
        return (
            Error(400, f"{said} in /srv/models") if request.number == 3 else Say(said, extra={"model": "/srv/models/x"})
        )

    params = {"user": "ann@corp.example", "extra_body": {"adapter": "/home/ann/lora/v2", "top_k": 5}}
    with FakeProvider(chatty) as first, FakeProvider(chatty) as second:
        settings = {"dataset": bench.dataset.source, "limit": 4, "prompts": prompts, "params": params}
        for provider in (first, second):
            clerkbench.run("direct//home/ann/run/step-9", api_base=provider.url, api_key_env="MY_KEY", **settings)
    assert cli("leaderboard", "--publish", "shared").status == 3
    assert all("at 127.0.0.1" in name for name in bench.table().index)

    everything = text_under(tmp_path / "shared")
    for private in ("127.0.0.1", "sk-0123", "/home/ann", "ann@", "/srv", str(tmp_path.parent), *bench.table()["entry"]):
        assert private not in everything
    board = pd.read_csv(tmp_path / "shared" / "leaderboard.csv")
    assert board["model"].nunique() == 2
    assert board["model_id"].tolist() == ["direct/step-9"] * 2
    assert json.loads(board["params"][0]) == {"user": "(withheld)", "extra_body": {"adapter": "(withheld)", "top_k": 5}}


def test_only_known_sampling_parameters_are_published_or_exported(cli, bench, tmp_path):
    sampling = {"temperature": 0.5, "stop": ["END"], "thinking": {"type": "enabled", "budget_tokens": 2000}}
    accounts = ["tenant_id", "user_email", "safety_identifier", "projectId", "anything_else"]
    private = dict.fromkeys(accounts, "HUSH") | {"account": 77889911, "tags": ["HUSH"], "think": {"by": "HUSH"}}
    nested = {"extra_body": {"type": "HUSH", "billing": {"seed": "HUSH"}, "provider": {"order": ["a"], "org": "HUSH"}}}
    with FakeProvider() as provider:
        for more in ({}, {"tenant_id": "HUSH too"}):  # What differs between namesakes goes into their names.
            params = sampling | private | nested | more
            clerkbench.run("direct/m", api_base=provider.url, dataset=bench.dataset.source, limit=2, params=params)
    assert cli("leaderboard", "--publish", "shared", "--hub-results", "a/b", "--every-eval-ever", "us").status == 0

    for folder in ("shared", "results/exports"):
        everything = text_under(tmp_path / folder)
        assert "budget_tokens" in everything
        assert "HUSH" not in everything
        assert "77889911" not in everything
    published = json.loads(pd.read_csv(tmp_path / "shared" / "leaderboard.csv")["params"][0])
    assert published.items() >= sampling.items()
    assert published["extra_body"]["provider"] == {"order": ["a"], "org": "(withheld)"}


def test_only_the_boards_replies_are_published(cli, bench, tmp_path, episodes):
    bench.record("kept")
    bench.record("unrelated experiment")
    cli("leaderboard", "--publish", "shared")
    (tmp_path / "shared" / "config.yaml").write_text("mine")
    cli("leaderboard", "--publish", "shared", "--limit", "4", "--model", "kept")
    everything = text_under(tmp_path / "shared")
    assert "unrelated" not in everything
    assert sum(f'"{episode.id}"' in everything for episode in episodes) == 4
    assert (tmp_path / "shared" / "config.yaml").read_text() == "mine"


def test_a_private_board_is_published_as_scores_alone(cli, bench, tmp_path, private_dataset):
    bench.record("m", lambda episode, *_: bench.with_one_slip(episode), dataset=private_dataset)
    episode = private_dataset.select(Selection())[0]
    vendor = json.loads(episode.answer)["Vendor"]
    cli("leaderboard")
    assert vendor not in (bench.out / "report.html").read_text("utf-8")
    cli("leaderboard", "--include-private", "--publish", "shared")
    assert vendor in (bench.out / "report.html").read_text("utf-8")
    everything = text_under(tmp_path / "shared")
    assert vendor not in everything
    assert episode.id not in everything
    assert not (tmp_path / "shared" / "dataset").exists()
    assert pd.read_csv(tmp_path / "shared" / "leaderboard.csv")["score"][0] == bench.table()["score"]["m"]


@pytest.mark.parametrize("target", ["results", "results/runs/inside", "colleague"])
def test_publishing_never_replaces_a_journal(cli, bench, bench_at, tmp_path, target):
    bench.record("m")
    bench_at(tmp_path / "colleague", bench.dataset).record("theirs")
    before = sorted(tmp_path.rglob("*.jsonl"))
    assert cli("leaderboard", "--publish", target).status == 2
    assert sorted(tmp_path.rglob("*.jsonl")) == before


def test_the_hubs_parser_reads_the_export(cli, bench):
    bench.record("org/m:latest", lambda episode, *_: episode.difficulty == "easy")
    bench.record("unfinished", lambda *_: None)
    bench.record("baseline/oracle", kind="baseline")
    cli("leaderboard", "--hub-results", "org/clerkbench")
    [path] = (bench.out / "exports").rglob("*.yaml")
    entries = parse_eval_result_entries(yaml.safe_load(path.read_text()))
    assert ":" not in str(path.relative_to(bench.out))
    assert {(entry.dataset_id, entry.date) for entry in entries} == {("org/clerkbench", "2027-01-01")}
    scores = {"all": 0.5, "invoice_extraction": 0.5, "payment_matching": 0.5, "easy": 1, "medium": 0}
    assert {entry.task_id: entry.value for entry in entries} == scores

    cli("leaderboard", "--hub-results", "org/clerkbench", "--difficulty", "easy", "--limit", "4")
    assert yaml.safe_load(path.read_text())[0]["dataset"]["task_id"] == "easy-limit4"
    assert cli("leaderboard", "--hub-results", "clerkbench").status == 2


def test_the_every_eval_ever_record_matches_the_board(cli, bench):
    settings = {"endpoint": "http://gpu.example/v1", "params": {"max_tokens": 400, "reasoning_effort": "low"}}
    bench.record("hosted_vllm/Org/Model-7B", lambda episode, number, _: number % 4 > 0, **settings)
    for _ in range(2):
        cli("leaderboard", "--every-eval-ever", "Our Lab")
    [path] = (bench.out / "exports" / "every_eval_ever" / "data" / "clerkbench" / "Org" / "Model-7B").iterdir()
    record, row = json.loads(path.read_text()), bench.table().iloc[0]
    overall = record["evaluation_results"][0]
    interval = overall["score_details"]["uncertainty"]["confidence_interval"]
    assert UUID(path.stem).version == 4
    assert (overall["score_details"]["score"], interval["lower"]) == (row["score"], row["score_low"])
    assert overall["generation_config"]["generation_args"] == {"max_tokens": 400}
    assert "gpu.example" not in path.read_text()


def test_what_a_server_said_of_itself_in_a_batch_file_is_not_published(cli, bench, tmp_path, episodes):
    def row(episode):
        choice = {"message": {"role": "assistant", "content": episode.answer}, "finish_reason": "stop"}
        body = {"model": "/home/ann/weights", "choices": [choice], "usage": {"prompt_tokens": 9, "tenant": "HUSH"}}
        return json.dumps({"custom_id": episode.id, "response": {"status_code": 200, "body": body}})

    (tmp_path / "output.jsonl").write_text("\n".join(map(row, episodes)))
    for name in ("mine", "/home/ann/step-9"):
        assert cli("grade", "output.jsonl", "--name", name, "--dataset", bench.dataset.source).status == 0
    assert cli("leaderboard", "--publish", "shared").status == 0
    everything = text_under(tmp_path / "shared")
    assert "/home/ann" not in everything
    assert "HUSH" not in everything
    entries = read_runs(tmp_path / "shared")[0].entries
    assert {entry.name: made_elsewhere(entry) for entry in entries} == {"mine": True, "step-9": True}


def test_signed_reasoning_is_not_published_with_a_conversation(cli, tmp_path):
    (episode,) = clerkbench.load(task="scheme_interview", limit=1)
    messages = reference_turns(episode)
    for call in messages[0]["tool_calls"]:
        call |= {"id": "call_1__thought__HUSH", "extra_content": {"google": {"thought_signature": "HUSH"}}}
    messages[-1]["content"] = [{"type": "thinking", "signature": "HUSH"}, {"type": "text", "text": episode.answer}]
    (tmp_path / "replies.jsonl").write_text(json.dumps({"id": episode.id, "reply": messages}))
    cli("grade", "replies.jsonl", "--name", "mine", "--track", "agent")
    assert cli("leaderboard", "--task", "scheme_interview", "--limit", "1", "--publish", "shared").status == 0
    assert "HUSH" in text_under(tmp_path / "results" / "runs")
    assert "HUSH" not in text_under(tmp_path / "shared")
    assert pd.read_csv(tmp_path / "shared" / "leaderboard.csv").set_index("model")["score"]["mine"] == 1


def test_a_reply_with_no_fair_try_has_no_published_score_either(cli, bench, tmp_path):
    error = "This model's maximum context length is 4096 tokens. You requested 8000 output tokens."
    bench.record("m", lambda *_: {"ending": "context_exceeded", "text": "", "error": error})
    cli("leaderboard", "--publish", "shared")
    for folder in (bench.out, tmp_path / "shared"):
        row = pd.read_csv(folder / "leaderboard.csv").iloc[0]
        assert pd.isna(row["score"])
        assert "leaves them no room" in row["note"]


def test_a_published_part_does_not_blame_a_server_that_the_rest_has_cleared(cli, bench, tmp_path):
    bench.record("m", lambda episode, *_: episode.difficulty == "easy" or {"text": "", "reasoning": episode.answer})
    cli("leaderboard", "--difficulty", "medium", "--publish", "shared")
    for folder in (bench.out, tmp_path / "shared"):
        assert pd.read_csv(folder / "leaderboard.csv")["score"].tolist() == [0]
