"""A citizen's papers say what the text twin says, once their marks are heeded."""

import json
import re
from functools import cache

import pytest

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks.schemes.facts import known_facts
from clerkbench.tasks.schemes.form_filling.task import TASK
from clerkbench.tasks.schemes.wording import format_value, sentence


@cache
def drawn(difficulty):
    episodes = clerkbench.load(TASK.name, difficulty)
    return [(e, TASK.papers(case_of(e), Draw(TASK.name, difficulty, e.id, may_hold_out=True))) for e in episodes]


def standing(cell):
    return cell if isinstance(cell, str) else cell["now"]


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_read_rightly_the_papers_state_the_files_facts_and_no_others(difficulty):
    for episode, papers in drawn(difficulty):
        file = case_of(episode)
        statement, *enclosed = file.papers
        (note,) = (paper.data for paper in papers.papers if "lines" in paper.data and not paper.data["void"])
        boxes = {box["fact"]: standing(box["value"]) for box in note["boxes"]}
        assert boxes == {entry.fact: format_value(entry) for entry in statement.entries if entry.fact in boxes}
        written = " ".join(line["words"] for line in note["lines"] if not line["cancelled"])
        said = " ".join(sentence(entry, file.language) for entry in statement.entries if entry.fact not in boxes)
        assert re.fullmatch(rf"{re.escape(said)} (Already holds: [A-Z0-9_, ]+|Holds no scheme so far)\.", written)
        copies = [copy for paper in papers.papers for copy in paper.data.get("copies", ())]
        for copy, paper in zip(copies, enclosed, strict=True):
            assert (copy["kind"], copy["holder"], copy["cancelled"]) == (paper.kind, paper.holder, paper.cancelled)
            stated = [(known_facts()[entry.fact].label, format_value(entry)) for entry in paper.entries]
            assert [(label, standing(cell)) for label, cell in copy["rows"]] == stated


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_a_reader_who_ignores_the_marks_passes_a_tenth_at_most(difficulty):
    marked = [(episode, papers) for episode, papers in drawn(difficulty) if papers.marks]
    assert {mark for _, papers in marked for mark in papers.marks} == set(TASK.marks)
    assert len(marked) > 0.9 * len(drawn(difficulty))
    assert sum(TASK.grade(solution_of(e), papers.misread).passed for e, papers in marked) <= len(marked) / 10


def test_each_number_that_such_a_reader_gives_is_on_a_paper():
    for _, papers in drawn("hard"):
        sides = [side.data for paper in papers.papers for side in (paper, paper.back) if side]
        on_paper = re.sub("[ -]", "", json.dumps(sides))
        given = papers.misread["form_data"] if papers.marks else {}
        numbers = [value for name, value in given.items() if name.endswith(("_number", "_code")) and value]
        assert [number for number in numbers if number not in on_paper] == []
