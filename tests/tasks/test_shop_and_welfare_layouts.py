"""Every layout of ration_reconciliation and form_filling, as Typst really sets it."""

from copy import deepcopy
from dataclasses import replace
from functools import cache

import pypdfium2 as pdfium
import pytest

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.episodes.pages.typeset import paper_as_pdf, typeset
from clerkbench.episodes.render import shipped_templates
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import get_task

TASKS = ("ration_reconciliation", "form_filling")
# These choose what is drawn, or no answer needs them.
NOT_PRINTED = {"layout", "office", "family", "kind", "fact", "ticked", "time", "shop"}


@cache
def paper_of_each_layout():
    """In English, since a PDF does not give back Devanagari as it was typed."""
    found = {}
    for name in TASKS:
        for difficulty in reversed(DIFFICULTIES):  # The fullest papers first.
            for episode in [e for e in clerkbench.load(name, difficulty, limit=50) if "language:hi" not in e.tags]:
                draw = Draw(name, difficulty, episode.id, may_hold_out=True)
                papers = get_task(name).papers(case_of(episode), draw).papers
                for paper in (paper for paper in papers if not paper.data.get("void")):
                    for part in paper.data.get("copies", [paper.data]):
                        kind = part.get("family", paper.template.replace("slips", "log"))
                        found.setdefault((kind, part["layout"]), paper)
    return found


def words_in(data):
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        skipped = NOT_PRINTED | ({"method"} if "ticked" in data and data["method"] == "fingerprint" else set())
        yield from words_in([value for key, value in data.items() if key not in skipped])
    elif isinstance(data, list | tuple):
        for value in data:
            yield from words_in(value)


def letters(text):
    return "".join(filter(str.isalnum, text.casefold()))


def test_each_kind_of_document_has_five_layouts_or_more():
    kinds = [kind for kind, _ in paper_of_each_layout()]
    assert len(set(kinds)) == 9
    assert min(kinds.count(kind) for kind in kinds) >= 5


def test_each_layout_prints_all_that_it_is_given():
    for layout, paper in paper_of_each_layout().items():
        with pdfium.PdfDocument(paper_as_pdf(paper, 1)) as document:
            printed = letters("".join(page.get_textpage().get_text_range() for page in document))
            assert len(document) == len(paper.data.get("leaves", "1")), layout
        # A profile writes "inr" as "(Rs)".
        assert [w for w in words_in(paper.data) if letters(w).removesuffix("inr") not in printed] == [], layout
        assert "copies" not in paper.data or printed.count("notarealdocument") == len(paper.data["copies"])


@pytest.mark.parametrize(
    ("layout", "find", "change"),
    [
        (("ration/log.typ", "tick_sheet"), lambda data: data["leaves"][0], {"ticked": "manual"}),
        (("ration/log.typ", "register"), lambda data: data["leaves"][0], {"cancelled": True}),
        (("ration/log.typ", "slips"), lambda data: data["leaves"][0], {"cancelled": True}),
        (("ration/roll.typ", "portal"), lambda data: data["leaves"][0], {"cancelled": True}),
        (("government/circular.typ", "order"), lambda data: [data], {"void": True}),
        (("schemes/note.typ", "diary"), lambda data: data["lines"], {"cancelled": True}),
        (("schemes/note.typ", "diary"), lambda data: [data], {"void": True}),
        (("schemes/note.typ", "comb_form"), lambda data: [b for b in data["boxes"] if b["choices"]], {"value": ""}),
        (("passbook", "label"), lambda data: data["copies"], {"cancelled": True}),
    ],
)
def test_a_mark_that_is_no_word_changes_the_picture(layout, find, change):
    paper = paper_of_each_layout()[layout]
    marked = replace(paper, data=deepcopy(paper.data))
    ((key, value),) = change.items()
    next(part for part in find(marked.data) if part.get(key, value) != value).update(change)
    assert typeset(marked, 1)[0].tobytes() != typeset(paper, 1)[0].tobytes()


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("name", TASKS)
def test_the_prompt_is_the_same_whatever_the_papers_say(name, difficulty):
    """But for the one line of the rulebook that a form needs."""
    prompts = set()
    for episode in clerkbench.load(name, difficulty, limit=10):
        lines = "\n".join(shipped_templates().print_scan(name, case_of(episode))).splitlines()
        prompts.add(tuple(line for line in lines if not line.startswith("From the rulebook")))
    assert len(prompts) == 1
