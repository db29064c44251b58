"""The invoice tasks' papers: every layout prints all of its data, and the marks lead back to the text episode."""

from dataclasses import replace
from itertools import pairwise

import pypdfium2 as pdfium
import pytest

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.core.papers import DITTO
from clerkbench.episodes.pages.typeset import paper_as_pdf
from clerkbench.episodes.stored import case_of
from clerkbench.tasks import get_task
from clerkbench.tasks.invoices.papers import CIRCULARS, SHEETS, SLIPS


def papers_of(episode, key="0"):
    return get_task(episode.task).papers(case_of(episode), Draw(episode.task, episode.difficulty, key)).papers


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)


def squeezed(text):
    return "".join(text.split()).casefold()


@pytest.mark.parametrize(
    "template",
    [
        f"{folder}/{name}"
        for folder, names in {"sheets": SHEETS, "slips": SLIPS, "circulars": CIRCULARS}.items()
        for name in names
    ],
)
def test_a_layout_prints_all_that_it_is_given(template):
    folder = template.partition("/")[0]
    name = "invoice_audit" if folder == "slips" else "invoice_extraction"
    episode = next(e for e in clerkbench.load(name, "hard", "dev") if "language:en" in e.tags)
    for paper in (paper for paper in papers_of(episode) if f"/{folder}/" in paper.template):
        data = {**paper.data, "by-hand": False}
        pdf = pdfium.PdfDocument(paper_as_pdf(replace(paper, template=f"invoices/{template}.typ", data=data), 0))
        text = squeezed("".join(page.get_textpage().get_text_range() for page in pdf))
        needed = [
            data.get(part)
            for part in ("title", "facts", "head", "rows", "totals", "notes", "dated", "scope", "changes")
        ]
        parties = data.get("parties", [])
        needed += [party["lines"] for party in parties] if folder == "sheets" else []
        needed += [party["role"] for party in parties[1:]]
        assert [words for words in strings(needed) if squeezed(words) not in text] == []


def read(cell):
    if isinstance(cell, str):
        return cell
    return " ".join(filter(None, (cell.get("before"), cell["now"], cell.get("after"))))


def read_rows(paper):
    """As the prompt says to, and without the rows' numbers."""
    rows = []
    for row in paper.data["rows"]:
        cells = [rows[-1][at] if cell == DITTO else read(cell) for at, cell in enumerate(row["cells"][1:])]
        rows += [] if row["cancelled"] else [cells]
    return rows


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
@pytest.mark.parametrize("name", ["invoice_extraction", "invoice_audit"])
def test_read_with_their_marks_the_papers_say_what_the_text_says(name, difficulty):
    for episode in clerkbench.load(name, difficulty, limit=12):
        view, papers = get_task(name).view(case_of(episode)), papers_of(episode)
        standing = [paper for paper in papers[1:] if not paper.data["void"]]
        if "changes" in view:
            register = [row["cells"] for row in standing.pop().data["rows"] if not row["cancelled"]]
            for (number, day, change, status), note in zip(register, view["changes"]["notes"], strict=True):
                status = status if isinstance(status, str) else status["choices"][status["ticked"]]
                assert all(squeezed(words) in squeezed(note) for words in (number, day, read(change), status))
        for paper, printout in zip(standing, [view["sheet"], *view.get("enclosures", [])], strict=True):
            assert read_rows(paper) == [list(row[1:]) for row in printout.table.cells]
            for part in ("facts", "totals"):
                assert [tuple(map(read, pair)) for pair in paper.data[part]] == list(getattr(printout, part))
            rows = paper.data["rows"]
            assert not any(above["cancelled"] and DITTO in row["cells"] for above, row in pairwise(rows))
