import json
import os
import shutil
import sys
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import clerkbench
from clerkbench.cli.app import main
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.selection import Selection
from clerkbench.dataset.writing import write_dataset
from clerkbench.journal.records import Entry, Reply, Run
from clerkbench.journal.writing import JournalWriter

OFFLINE = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
OFFLINE += ["--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def make_dataset(tmp_path_factory):
    """48 episodes: a reading task and a search task, at two difficulties."""

    def make(origin="generated", first_key=0):
        folder = tmp_path_factory.mktemp("dataset")
        rows = [
            ("test", clerkbench.generate(task, difficulty, first_key + key))
            for task in ("invoice_extraction", "payment_matching")
            for difficulty in ("easy", "medium")
            for key in range(12)
        ]
        write_dataset(folder, "sample", origin, rows)
        return open_dataset(folder)

    return make


@pytest.fixture(scope="session")
def dataset(make_dataset):
    return make_dataset()


@pytest.fixture(scope="session")
def private_dataset(make_dataset):
    return make_dataset("secret", 100)


@pytest.fixture(scope="session")
def episodes(dataset):
    return dataset.select(Selection())


class Bench:
    """A results folder whose journal a test fills by hand."""

    def __init__(self, out, dataset):
        self.out, self.dataset, self._minutes = Path(out), dataset, count()

    def record(self, name, script=None, selection=None, dataset=None, **fields):
        """`script(episode, number, repeat)` gives a reply's text or fields, True for the right answer, or None."""
        dataset, selection = dataset or self.dataset, selection or Selection()
        entry = Entry(**{"id": f"id-{name}", "model": name, "name": name} | fields)
        now = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=next(self._minutes))
        about = {"dataset": dataset.manifest.digest, "source": dataset.source, "selection": selection}
        with JournalWriter(self.out, Run(version="1", started=now, entries=[entry], **about)) as journal:
            for number, episode in enumerate(dataset.select(selection)):
                for repeat in range(entry.repeats):
                    said = script(episode, number, repeat) if script else True
                    said = {True: episode.answer, False: "{}"}[said] if isinstance(said, bool) else said
                    if said is not None:
                        slot = {"key": f"{entry.id}{episode.id}{repeat}", "episode_id": episode.id, "repeat": repeat}
                        said = {"ending": "complete", "text": episode.answer} | (
                            said if isinstance(said, dict) else {"text": said}
                        )
                        journal.append(Reply(entry=entry.id, at=now, **slot, **said))

    def table(self, name="leaderboard"):
        frame = pd.read_csv(self.out / f"{name}.csv")
        return frame.set_index("model") if name == "leaderboard" else frame

    @staticmethod
    def with_one_slip(episode):
        answer = json.loads(episode.answer)
        fields = answer.get("payments", answer)
        fields[next(iter(fields))] = "not this"
        return json.dumps(answer)


@pytest.fixture(scope="session")
def bench_at():
    return Bench


@pytest.fixture
def bench(tmp_path, dataset):
    return Bench(tmp_path / "results", dataset)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def open_report(tab):
    """Loads a folder's report afresh. The test fails if the page asks for another file, or complains."""
    requests, complaints = [], []
    listeners = {
        "request": lambda request: requests.append(request.url),
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error),
    }

    def load(out, address="", width=1280, media="screen"):
        tab.goto("about:blank")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(media=media)
        tab.goto((out / "report.html").as_uri() + address)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield load
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert [url for url in requests if "/report.html" not in url and not url.startswith("data:")] == []
    assert not complaints


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """The `clerkbench` command in this process, which spares each call the import of pandas."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["clerkbench", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        stdout, stderr = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, stdout=stdout, stderr=stderr)

    return run
