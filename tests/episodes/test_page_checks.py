"""The checks on a drawn page fail when they should, and a case's text is never markup."""

from io import BytesIO
from random import Random
from shutil import copy

import pypdfium2 as pdfium
import pytest
from PIL import Image

from clerkbench.core.papers import Paper, UnfitError
from clerkbench.core.paths import shipped
from clerkbench.episodes.pages import typeset, wear
from clerkbench.episodes.pages.drawing import draw_pages


@pytest.fixture
def paper(tmp_path, monkeypatch):
    """Makes a paper from the body of a layout."""
    (tmp_path / "scan").mkdir()
    copy(shipped("prompts") / "scan/kit.typ", tmp_path / "scan")
    monkeypatch.setattr(typeset, "shipped", lambda _: tmp_path)
    typeset._compiler.cache_clear()

    def make(body, words="", **options):
        (tmp_path / "scan/layout.typ").write_text(f'#import "/kit.typ": *\n#show: sheet\n{body}', encoding="utf-8")
        return Paper("layout.typ", {"words": words}, **options)

    yield make
    typeset._compiler.cache_clear()


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("#text(size: 8.5pt)[Total 12.50]", "too small"),
        ("#scale(80%)[Total 12.50]", "too small"),
        ("#box(width: 900pt)[#h(480pt) Total 12.50 and more]", "off the paper"),
        ("#table(columns: (20pt, 60pt), [1,234,567.00], [89.00])", "lies on other text"),
        ('#table(columns: (20pt, 60pt), hand("Ramkumar"), hand("Sitadevi"))', "lies on other text"),
        ('#table(columns: (20pt, 60pt), hand("1,234,567.00"), hand("89.00"))', "lies on other text"),
        ("合計 12.50", "could not be displayed"),
        ("#for n in range(9) [#pagebreak(weak: true) #n]", "at most 8"),
    ],
)
def test_an_illegible_page_is_refused(paper, body, fault):
    with pytest.raises(UnfitError, match=fault):
        draw_pages([paper(body)], "easy", Random(0))


def test_devanagari_handwriting_and_small_print_pass(paper):
    body = "#for writer in range(6) [#hand(data.words, writer: writer) \\ ] #data.words #small-print[E. & O.E.]"
    assert len(draw_pages([paper(body, "किशोरी गेहूँ ₹ 1,117.50 Müller")], "easy", Random(0))[0]) == 1


def test_half_sheets_share_a_picture_only_when_there_are_too_many(paper):
    slip = paper("#set page(width: 210mm, height: 100mm)\nReceipt", half_sheet=True)
    heights = [[page.height for page in draw_pages([slip] * n, "easy", Random(0))[0]] for n in (8, 9)]
    assert heights[1] == [2 * heights[0][0] + 3, *heights[0][1:]]


def test_text_stays_text(paper):
    words = '#panic("x") *a* $b$ ] <c> @d // e'
    pdf = pdfium.PdfDocument(typeset.paper_as_pdf(paper("#data.words", words), 0))
    assert pdf[0].get_textpage().get_text_range() == words


def test_no_font_comes_from_this_machine(paper):
    pdf = typeset.paper_as_pdf(paper('#text(font: ("DejaVu Sans", "Liberation Sans", "Arial", "Lato"))[Total]'), 0)
    assert b"Lato" in pdf


@pytest.mark.parametrize("step", [wear.scan, wear.skew, wear.photo])
@pytest.mark.parametrize("size", [(452, 640), (640, 452), (452, 270)])
def test_no_wear_cuts_off_a_corner_of_the_text(step, size):
    width, height = size
    margin = 11  # The least that text keeps from the edge, at this half scale.
    for seed in range(10):
        page = Image.new("RGB", size, "white")
        for x in (margin, width - margin - 6):
            for y in (margin, height - margin - 6):
                page.paste("#f0f", (x, y, x + 6, y + 6))
        worn = step(page, Random(seed))
        for x in (0, width // 2):
            for y in (0, height // 2):
                colours = worn.crop((x, y, x + width // 2, y + height // 2)).getcolors(1 << 20)
                assert sum(count for count, (red, green, blue) in colours if min(red, blue) > green + 70) >= 20


def test_a_page_is_the_jpeg_that_it_says(paper):
    [page], tags = draw_pages([paper("Total")], "easy", Random(0))
    image = Image.open(BytesIO(page.read()))
    assert (image.format, image.size, tags) == ("JPEG", (page.width, page.height), {"wear:scan"})
