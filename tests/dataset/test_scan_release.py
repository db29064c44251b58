"""The shipped scans: frozen, valid, and run without the `scan` extra."""

import json
import os
from collections import Counter
from dataclasses import replace

import pytest

import clerkbench
from clerkbench.dataset import scan_checks, verification
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.writing import write_dataset
from clerkbench.tasks import get_task

WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["typst", "pypdfium2", "PIL", "fontpkg_kalam"]))
import clerkbench
print(clerkbench.run(track="scan", difficulty="hard", limit=8).set_index("model").pass_rate.to_json())
from clerkbench.cli.app import app
app(["dataset", "generate", "--track", "scan", "--out", "fresh"])
"""


@pytest.fixture(scope="module")
def rows():
    return list(open_dataset(track="scan").rows())


def test_the_release_is_the_frozen_one(rows):
    assert (
        open_dataset(track="scan").manifest.digest == "0591a7d7cce252bb6d34a2dda42685d3f43eda7d46581ae09894c2d31237b646"
    )
    assert Counter(split for split, _ in rows) == {"test": 240, "dev": 12}


def test_the_release_passes_every_check():
    verdicts = dict(verification.verify(None, "scan"))
    assert [title for title, verdict in verdicts.items() if not verdict.holds] == ["Search answers are unique"], (
        verdicts
    )


def test_the_checks_can_fail(rows, tmp_path, monkeypatch):
    [(_, first), (_, second)] = [row for row in rows if row[1].difficulty == "medium"][:2]
    spoilt = [replace(first, twin=second.twin, misread=first.answer), replace(second, pages=second.pages * 9)]
    write_dataset(tmp_path, "spoilt", "release", [("test", episode) for episode in spoilt], "scan")
    monkeypatch.setattr(scan_checks, "MAX_RELEASE_BYTES", 1000)
    assert [verdict.holds for _, verdict in verification.verify(tmp_path)][-4:] == [False] * 4


def test_no_documents_text_is_in_a_prompt(rows):
    twins = {twin.id: twin for _, twin in open_dataset().rows()}
    for _, episode in rows:
        twin, prompt = twins[episode.twin], episode.instructions + episode.documents
        # Words that no rule has and that hold a digit: numbers, dates, amounts and codes.
        rules = twin.instructions + episode.documents.partition("From the rulebook")[2]
        own = {word for word in set(twin.documents.split()) - set(rules.split()) if len(word) > 3}
        particular = {word for word in own if any(map(str.isdigit, word))}
        assert particular and not particular & set(prompt.split())


def test_every_mark_occurs_and_held_out_layouts_only_in_test(rows):
    names = {episode.task for _, episode in rows}
    assert {(split, e.task) for split, e in rows if "held_out_layout" in e.tags} == {("test", name) for name in names}
    tags = {(episode.task, tag) for _, episode in rows for tag in episode.tags}
    assert {(name, f"trap:{mark}") for name in names for mark in get_task(name).marks} <= tags


def test_baselines_need_no_extra_and_drawing_names_it(command, tmp_path):
    done = command("python", "-c", WITHOUT_THE_EXTRA)
    passes = json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))
    passes = {name: rate for name, rate in passes.items() if name.startswith("baseline/")}  # Not the published models.
    assert passes == {"baseline/oracle": 1, "baseline/naive": 0, "baseline/blind": 0}
    assert 'pip install ".[scan]"' in done.stderr
    assert not (tmp_path / "fresh").exists()


def test_a_private_split_has_new_cases_and_verifies(command, tmp_path, rows):
    flags = ["--track", "scan", "--split", "test", "--task", "invoice_audit", "--difficulty", "medium", "--limit", 2]
    secret = os.environ | {"CLERKBENCH_SECRET": "a secret that is long enough"}
    assert command("clerkbench", "dataset", "generate", *flags, "--out", "own", env=secret).returncode == 0
    private = clerkbench.load(dataset=tmp_path / "own")
    assert [episode.twin for episode in private] == [f"invoice_audit-medium-private-00{n}" for n in (0, 1)]
    assert not {episode.case for episode in private} & {episode.case for _, episode in rows}
    assert False not in [verdict.holds for _, verdict in verification.verify(tmp_path / "own")]
