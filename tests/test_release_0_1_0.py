"""What release 0.1.0 stored still opens, scores the same and is never bought again."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pandas as pd
import pytest

import clerkbench
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.parquet import canonical
from clerkbench.runner.calls import first_request
from fake_provider import FakeProvider

FIXTURE = Path(__file__).parent / "fixtures" / "release-0.1.0"
HASHES = json.loads((FIXTURE / "hashes.json").read_text())
SELECTIONS = {
    "release": {"limit": 24},
    "imported": {"dataset": "imported"},
    "generated": {"dataset": "generated", "split": "train"},
}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", SELECTIONS)
def test_no_hash_has_moved(name):
    assert open_dataset(SELECTIONS[name].get("dataset")).manifest.digest == HASHES["digests"][name]
    for episode in clerkbench.load(**SELECTIONS[name]):
        assert sha256(canonical(episode)).hexdigest() == HASHES["rows"][episode.id]
        assert first_request(episode).digest == HASHES["requests"][episode.id]


@pytest.mark.parametrize("name", SELECTIONS)
def test_the_scores_are_the_same(name, command):
    result = command("clerkbench", "leaderboard", "--out", f"results/{name}")
    assert result.returncode == 0, result.stderr
    for frozen, written in {"entry_scores.csv": "leaderboard.csv", "episode_scores.csv": "episodes.csv"}.items():
        expected = pd.read_csv(frozen).query("results == @name").drop(columns="results")
        found = pd.read_csv(f"results/{name}/{written}")
        found = found.loc[found["model"].isin(expected["model"]), expected.columns]
        assert sorted(found.to_numpy().tolist()) == sorted(expected.to_numpy().tolist())


@pytest.mark.parametrize("name", SELECTIONS)
def test_the_same_commands_make_no_call(name, monkeypatch):
    from clerkbench.providers.via_litellm import litellm

    where = SELECTIONS[name] | {"out": f"results/{name}"}
    with FakeProvider() as provider:
        steady = {"models": "direct/steady", "api_base": provider.url, "label": "step-100"}
        clerkbench.run(**steady, repeats=2, params={"temperature": 0.7, "max_tokens": 4000}, **where)
        if name == "imported":
            clerkbench.run(**steady, prompts="prompts", **where)
        if name == "release":
            clerkbench.run("anthropic/other", api_base=provider.base("anthropic"), label="v2", **where)
            monkeypatch.setattr(litellm, "api_base", provider.url)
            monkeypatch.setenv("OPENAI_API_KEY", "sk-hosted-0123456789abcdef")
            clerkbench.run("gpt-4o-mini", yes=True, **where)
    assert provider.requests == []
