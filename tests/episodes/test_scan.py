"""What holds for the scans of every task that has them."""

import json
from dataclasses import replace
from functools import cache
from importlib.util import find_spec

import pytest
from jsonschema import Draft202012Validator

import clerkbench
from changed_facts import hidden_facts
from clerkbench import InputError
from clerkbench.core import errors
from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.papers import Papers, ScannedTask, UnfitError
from clerkbench.dataset.building import Series
from clerkbench.episodes.baselines import BASELINES
from clerkbench.tasks import TASK_NAMES, get_task

SCANNED = [name for name in TASK_NAMES if isinstance(get_task(name), ScannedTask)]


@cache
def scan(name, difficulty="medium"):
    return clerkbench.generate(name, difficulty, 0, track="scan")


@pytest.mark.parametrize("name", SCANNED)
def test_a_fresh_scan_is_its_twin_with_marks_that_decide(name):
    episode = scan(name)
    twin = clerkbench.generate(name, "medium", episode.twin.rpartition("-")[2])
    assert (episode.twin, episode.case, episode.answer) == (twin.id, twin.case, twin.answer)
    assert {tag.removeprefix("trap:") for tag in episode.tags} & set(get_task(name).marks)
    assert "held_out_layout" not in episode.tags
    Draft202012Validator(clerkbench.schema(episode)).validate(json.loads(episode.answer))
    assert not clerkbench.grade(episode, BASELINES["baseline/naive"](None)(episode)).passed


def test_a_key_gives_the_same_pages_again():
    assert clerkbench.generate("invoice_audit", "medium", 0, track="Scan") == scan("invoice_audit")


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("name", SCANNED)
def test_a_fact_that_decides_the_answer_changes_a_paper(name, difficulty):
    def show(case):
        return json.dumps([p.data for p in get_task(name).papers(case, Draw(name, difficulty, "0")).papers])

    episodes = clerkbench.load(name, difficulty, limit=2)
    assert {fact for episode in episodes for fact in hidden_facts(episode, 15, show)} == {None}


def test_a_case_that_does_not_fit_gives_way_to_another_of_its_split(monkeypatch):
    task = get_task("invoice_audit")
    unfit, papers = {clerkbench.load(task.name, "easy")[3].case}, task.papers

    def papers_unless_unfit(case, draw):
        if case.model_dump_json() in unfit:
            raise UnfitError("Too long.")
        return papers(case, draw)

    monkeypatch.setattr(task, "papers", papers_unless_unfit)
    assert Series("test", task.name, "easy", range(20), track="scan").episode(3).twin == "invoice_audit-easy-test-023"
    unfit.add(clerkbench.generate(task.name, "easy", 3).case)
    assert clerkbench.generate(task.name, "easy", 3, track="scan").twin == "invoice_audit-easy-train-3~1"


def test_marks_that_decide_nothing_are_refused(monkeypatch):
    task = get_task("invoice_audit")
    monkeypatch.setattr(task, "papers", lambda case, _: Papers([], ["corrected"], task.answer(task.solve(case))))
    with pytest.raises(InputError, match="No mark decides"):
        clerkbench.generate(task.name, "medium", 0, track="scan")


def test_what_cannot_be_drawn_says_why(monkeypatch):
    with pytest.raises(InputError, match="Choose from: text"):
        clerkbench.generate("payment_matching", "easy", 0, track="scan")
    monkeypatch.setattr(errors, "find_spec", lambda module: None if module == "typst" else find_spec(module))
    with pytest.raises(InputError, match=r"pip install .*\[scan\]"):
        clerkbench.generate("invoice_audit", "easy", 0, track="scan")


@pytest.mark.parametrize("file", ["invoice_audit.j2", "scan/invoice_audit.j2"])
def test_own_prompts_change_the_words_and_keep_the_pages(tmp_path, file):
    (tmp_path / "scan").mkdir()
    own = f'{{% extends "shipped/{file}" %}}{{% block instructions %}}Be exact. {{{{ super() }}}}{{% endblock %}}'
    (tmp_path / file).write_text(own)
    episode = scan("invoice_audit")
    expected = replace(episode, instructions=f"Be exact. {episode.instructions}")
    assert clerkbench.render(episode, tmp_path) == clerkbench.render(expected)


@pytest.mark.parametrize(
    ("file", "template"),
    [
        ("invoice_audit.j2", '{% include "invoices/file.j2" %}'),
        ("invoice_audit.j2", "{% block instructions %}{{ sheet.title }}{% endblock %}"),
        ("scan/invoice_audit.j2", '{% extends "shipped/invoice_audit.j2" %}'),
    ],
)
def test_own_prompts_cannot_print_a_scans_documents(tmp_path, file, template):
    (tmp_path / "scan").mkdir()
    (tmp_path / file).write_text(template)
    with pytest.raises(InputError, match="A scan's documents are its pages"):
        clerkbench.render(scan("invoice_audit"), tmp_path)
