"""The adapters for TRL and Inspect."""

from collections import Counter

import pandas as pd
import pytest
from inspect_ai.log import read_eval_log

import clerkbench
from clerkbench.core.jsontext import to_json
from clerkbench.dataset.parquet import from_row
from clerkbench.env.trl import reward, training_dataset
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import ONE_CALL_TASK_NAMES, get_task
from fake_provider import FakeProvider, Say


def naive(episode):
    return to_json(get_task(episode.task).naive(case_of(episode)))


def test_a_training_dataset_is_even_repeatable_and_new_with_each_seed():
    rows, again, others = (training_dataset(difficulty="easy", episodes=16, seed=seed) for seed in (0, 0, 1))
    assert Counter(rows["task"]) == dict.fromkeys(ONE_CALL_TASK_NAMES, 2)
    assert rows.to_list() == again.to_list()
    assert len({row["prompt"][-1]["content"] for row in [*rows, *others]}) == 32


def test_a_small_training_dataset_is_even_over_difficulties():
    rows = training_dataset(["invoice_audit", "invoice_extraction"], episodes=3)
    assert sorted(rows["difficulty"]) == ["easy", "hard", "medium"]


def test_the_reward_is_the_grade_for_chat_and_plain_completions():
    rows = training_dataset(difficulty="medium", episodes=len(ONE_CALL_TASK_NAMES))
    episodes, columns = [from_row(row) for row in rows], rows.to_dict()
    chats = [[{"role": "assistant", "content": naive(episode)}] for episode in episodes]
    expected = [clerkbench.grade(episode, naive(episode)).score for episode in episodes]
    assert reward(prompts=columns.pop("prompt"), completions=chats, trainer_state=None, **columns) == expected
    assert reward(completions=columns["answer"], **columns) == [1] * len(episodes)
    wordy = [f'{naive(episode)}\nNo: {episode.answer}\nSee `{{"page": 1}}`.' for episode in episodes]
    assert reward(completions=wordy, **columns) == [1] * len(episodes)


def test_inspect_sends_the_same_prompts_and_gives_the_same_scores_as_run_benchmark(command, tmp_path, monkeypatch):
    name = "ration_reconciliation"
    episodes = clerkbench.load(name, limit=7)  # Uneven over the difficulties, so a plain mean would differ.
    shapes = [
        lambda e: e.answer,
        lambda e: Say(e.answer, finish="length"),
        lambda e: f"<think>{e.answer}</think>No idea.",
        lambda e: f"```json\n{naive(e)}\n```",
        lambda e: Say(e.answer, finish="content_filter"),
        naive,
        lambda e: f'{naive(e)}</think>{e.answer} See `{{"page": 1}}`.',
    ]
    replies = {episode.documents: shape(episode) for episode, shape in zip(episodes, shapes, strict=True)}
    with FakeProvider(lambda request: replies[request.prompt]) as provider:
        monkeypatch.setenv("LOCAL_BASE_URL", provider.url)
        monkeypatch.setenv("LOCAL_API_KEY", "none")
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
        done = command("inspect", "eval", f"clerkbench/{name}", "-T", "limit=7", "--model", "openai-api/local/m")
        assert done.returncode == 0, done.stdout + done.stderr
        board = clerkbench.run("direct/m", api_base=provider.url, task=name, limit=7, out=tmp_path / "results")

    assert set(Counter(str(request.body["messages"]) for request in provider.requests).values()) == {2}
    log = read_eval_log(next((tmp_path / "logs").glob("*.eval")))
    ours = pd.read_csv(tmp_path / "results/episodes.csv").set_index("episode_id")
    scores = {sample.id: sample.scores["exact_grader"] for sample in log.samples}
    assert {key: s.value["score"] for key, s in scores.items()} == pytest.approx(ours.score.to_dict(), abs=1e-4)
    assert {key: s.metadata["outcome"] for key, s in scores.items()} == ours.outcome.to_dict()
    overall = {
        s.name: metric.value for s in log.results.scores for metric in s.metrics.values() if metric.name == "all"
    }
    row = board.set_index("model").loc["direct/m"]
    assert overall == pytest.approx({"score": row.score, "passed": row.pass_rate}, abs=1e-4)
