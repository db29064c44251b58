import os
import re
from dataclasses import replace
from hashlib import sha256

import pandas as pd
import pytest

import clerkbench
from clerkbench.core.messages import Page
from clerkbench.dataset.writing import write_dataset
from clerkbench.journal.reading import read_replies
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.scope import board_dataset
from fake_provider import ROUTES, FakeProvider, model_on, oracle


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    for name in list(os.environ):
        if re.search(r"_(API_KEY|API_BASE|BASE_URL|AUTH_TOKEN)$", name):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def episodes():
    """24 invoices at two difficulties, so that there are two shared prefixes at the least."""
    drawn = [clerkbench.generate("invoice_extraction", tier, key) for tier in ("easy", "medium") for key in range(12)]
    return [replace(episode, id=f"{episode.difficulty}-{number}") for number, episode in enumerate(drawn)]


@pytest.fixture(scope="session")
def dataset(tmp_path_factory, episodes):
    folder = tmp_path_factory.mktemp("dataset")
    write_dataset(folder, "small", "generated", [("test", episode) for episode in episodes])
    return folder


@pytest.fixture(scope="session")
def scans(tmp_path_factory, episodes):
    picture = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
    page = Page(sha256(picture).hexdigest(), 10, 10, "image/png", lambda: picture)
    folder = tmp_path_factory.mktemp("scans")
    write_dataset(folder, "scans", "generated", [("test", replace(episode, pages=(page,))) for episode in episodes[:6]])
    return folder


@pytest.fixture(params=ROUTES)
def route(request):
    return request.param


class Bench:
    """A fake provider that answers right until its script is changed, and runs against it."""

    def __init__(self, provider, dataset, episodes, out):
        self.provider, self.dataset, self.episodes, self.out = provider, dataset, episodes, out
        self.right = provider.script = oracle(episodes)
        self.requests = provider.requests

    def script(self, script):
        self.provider.script = script

    def episode(self, request):
        """The place in the dataset of the episode that a request asks about."""
        return [episode.documents for episode in self.episodes].index(request.prompt)

    def endpoint(self, route):
        named_key = {"api_key_env": "FAKE_GEMINI_KEY"} if route == "gemini" else {}  # That route is refused without.
        return {"api_base": self.provider.base(route), **named_key}

    def run(self, route="direct", models=None, **options):
        defaults = {**self.endpoint(route), "dataset": self.dataset, "out": self.out}
        return clerkbench.run(models or model_on(route), **defaults | options)

    def score(self, route="direct", **options):
        """That of the newest measurement, whose entry has no suffix."""
        models = self.run(route, **options).query("kind == 'model'")
        return models[~models.entry.str.contains("-")].score.item()

    def flags(self, route="direct"):
        endpoint = ["--model", model_on(route), "--api-base", self.provider.base(route)]
        return [*endpoint, "--dataset", str(self.dataset), "--out", str(self.out)]

    def replies(self):
        """Those that stand, in the dataset's order."""
        journal = Journal(self.out, board_dataset(self.out))
        standing = journal.standing(entry for file in journal.files for entry in file.run.entries)
        replies = [reply for refs in standing.values() for reply in read_replies(refs.values())]
        return sorted(replies, key=lambda r: (int(r.episode_id.split("-")[1]), r.repeat))

    def outcomes(self):
        return list(pd.read_csv(self.out / "episodes.csv").outcome)

    def written(self):
        return "".join(path.read_text(encoding="utf-8") for path in self.out.rglob("*") if path.is_file())


@pytest.fixture
def provider():
    with FakeProvider() as provider:
        yield provider


@pytest.fixture
def bench(provider, dataset, episodes, tmp_path, monkeypatch):
    monkeypatch.setenv("FAKE_GEMINI_KEY", "gemini-key-0123456789")
    monkeypatch.setenv("OLLAMA_API_BASE", provider.base("ollama_chat"))  # Where litellm looks a model up.
    return Bench(provider, dataset, episodes, tmp_path / "results")


@pytest.fixture
def hosted(bench, monkeypatch):
    """The fake provider stands in for OpenAI itself: no endpoint is named, and the key comes from the environment."""
    from clerkbench.providers.via_litellm import litellm

    monkeypatch.setattr(litellm, "api_base", bench.provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hosted-0123456789abcdef")
    return lambda model="gpt-4o-mini", **options: bench.run("openai", model, api_base=None, **options)


@pytest.fixture
def short_waits(monkeypatch):
    monkeypatch.setattr("clerkbench.runner.pacing.FIRST_BACKOFF_S", 0.0005)


@pytest.fixture
def short_polls(monkeypatch, short_waits):
    monkeypatch.setattr("clerkbench.runner.batches.scheduler.FIRST_POLL_S", 0.002)
    monkeypatch.setattr("clerkbench.runner.batches.scheduler.LONGEST_POLL_S", 0.02)
    monkeypatch.setattr("clerkbench.runner.batches.orders.LOOK_FOR_S", 0.02)
