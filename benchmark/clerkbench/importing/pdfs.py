"""Reading a PDF: its text, whether that text is what its pages show, its pages, and the files embedded in it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from clerkbench.core.errors import InputError
from clerkbench.core.messages import Page
from clerkbench.importing.limits import MAX_FILE_BYTES, check_page_count
from clerkbench.importing.pages import make_pages
from clerkbench.importing.pdf_text import Word, directions, laid_out, lines_of, words_on_page

_STAMP_LENGTH = 50  # A scanner may add a line of its own to a page that is otherwise a picture.
_MAX_PICTURE_SHARE = 0.1  # Of a page. Less is a logo.
_MAX_CURVE_SEGMENTS = 1000  # More is lettering that was turned into outlines.
_MAX_UNREADABLE_SHARE = 0.02  # Less is bullets from a symbol font.
_SURVEY_SIDE = 1200
_MIN_CONTRAST = 12
_UNREADABLE = re.compile("[\x00-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_REORDERED_SCRIPT = re.compile("[\u0590-\u0eff\ufb1d-\ufdff\ufe70-\ufefc]")  # Hebrew to Lao: not drawn as it is read.


class PdfText(NamedTuple):
    text: str
    doubt: str | None  # Why it may not be what the pages show.
    turns: list[int]  # For each page: the quarter turns clockwise at which its text is shown.
    textless_page: int | None  # The first that shows something, but has no text that can be read.


@contextmanager
def open_pdf(path: Path) -> Iterator[Any]:
    """Raises InputError with the rest of a sentence that starts with the file's name."""
    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            check_page_count(len(pdf))
            if pdf.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
                raise InputError("is an XFA form, which only Adobe's programs show. Print it to a new PDF.")
            pdf.init_forms()
            yield pdf
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError("is encrypted and needs a password. Save it again without one.") from None
        raise InputError("is damaged, or is no PDF. Open it and save it again.") from None


def pdf_text(pdf: Any) -> PdfText:
    texts, turns, doubt, textless_page = [], [], None, None
    for number in range(len(pdf)):
        if _print_annotations(pdf, number):
            doubt = doubt or "a filled form or stamp"
        with closing(pdf[number]) as page:
            words = words_on_page(page)
            lines = lines_of(words)
            texts.append(laid_out(lines))
            turns.append((directions(words)[0] + page.get_rotation() // 90) % 4 if _is_print(words) else 0)
            drawing = _doubt_of_drawing(page, words)
            doubt = doubt or drawing or _doubt_of_text(page, words, lines)
        letters = "".join(word.text for word in words)
        if (drawing and len(letters) < _STAMP_LENGTH) or 2 * len(_UNREADABLE.findall(letters)) > len(letters):
            textless_page = textless_page or number + 1
    text = "\n\n".join(filter(None, texts))
    return PdfText(text, doubt, turns, textless_page)


def pdf_pages(pdf: Any, turns: Sequence[int], folder: Path) -> list[Page]:
    pages = []
    for number, turn in enumerate(turns):
        with closing(pdf[number]) as page:
            pages += make_pages(partial(_render, page, -turn % 4), folder)
    return pages


def embedded_xml(pdf: Any) -> Iterator[bytes]:
    for index in range(pdf.count_attachments()):
        attachment = pdf.get_attachment(index)
        if attachment.get_name().lower().endswith(".xml") and len(data := attachment.get_data()) <= MAX_FILE_BYTES:
            yield bytes(data)


def _render(page: Any, turns: int, long_side: int) -> Image.Image:
    image: Image.Image = page.render(long_side / max(page.get_size()), 90 * turns).to_pil().convert("RGB")
    return image


def _is_print(words: Sequence[Word]) -> bool:
    return sum(len(word.text) for word in words) >= 2 * _STAMP_LENGTH


def _print_annotations(pdf: Any, number: int) -> bool:
    """Make a form's values, stamps and typed notes part of the page, as a printer would. Whether there were any."""
    with closing(pdf[number]) as page:
        if not any(_shows(page, index) for index in range(pdfium.FPDFPage_GetAnnotCount(page))):
            return False
        _render(page, 0, 100)  # This gives an appearance to those that were saved without one.
        pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    return True


def _shows(page: Any, index: int) -> bool:
    annotation, box = pdfium.FPDFPage_GetAnnot(page, index), pdfium.FS_RECTF()
    kind = pdfium.FPDFAnnot_GetSubtype(annotation)
    pdfium.FPDFAnnot_GetRect(annotation, box)
    pdfium.FPDFPage_CloseAnnot(annotation)
    written = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_INK)
    return kind in written and box.left != box.right  # An invisible signature has no width.


def _doubt_of_drawing(page: Any, words: Sequence[Word]) -> str | None:
    pictures, segments, drawings = 0.0, 0, 0
    for drawn in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_PATH]):
        drawings += 1
        if drawn.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictures += _area_of_picture(drawn)
        elif (count := pdfium.FPDFPath_CountSegments(drawn)) > 10:  # A rule or a box has fewer.
            segments += count
    width, height = page.get_size()
    only_a_stamp = sum(len(word.text) for word in words) < _STAMP_LENGTH
    if pictures > _MAX_PICTURE_SHARE * width * height or (pictures and only_a_stamp):
        return "a scan or large picture"
    lettering = segments > _MAX_CURVE_SEGMENTS or (segments and only_a_stamp) or (drawings > 1 and not words)
    return "drawn lettering" if lettering else None


def _area_of_picture(drawn: Any) -> float:
    """A picture is a unit square, stretched by its own matrix and by that of each form that holds it."""
    area = 1.0
    while drawn is not None:
        matrix = drawn.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        drawn = drawn.container
    return area


def _doubt_of_text(page: Any, words: Sequence[Word], lines: Sequence[Sequence[Word]]) -> str | None:
    text = "".join(word.text for word in words)
    allowed = _MAX_UNREADABLE_SHARE * len(text)
    if len(_UNREADABLE.findall(text)) > allowed or len(_REORDERED_SCRIPT.findall(text)) > allowed:
        return "an unreadable font"
    if any(_UNREADABLE.search(word.text) and re.search(r"\d", word.text) for word in words):
        return "an unreadable font"
    if any(left.end - right.start > 0.5 * left.height for line in lines for left, right in pairwise(line)):
        return "overprinted text"
    return "hidden text" if words and _hides_a_word(page, words) else None


def _hides_a_word(page: Any, words: Sequence[Word]) -> bool:
    """Whether the page is blank where a word stands: it is white, invisible or covered."""
    bitmap = page.render(_SURVEY_SIDE / max(page.get_size()), grayscale=True)
    shades, position = bitmap.to_numpy(), bitmap.get_posconv(page)
    for word in words:
        (x0, y0), (x1, y1) = position.to_bitmap(*word.box[:2]), position.to_bitmap(*word.box[2:])
        patch = shades[max(min(y0, y1), 0) : max(y0, y1) + 1, max(min(x0, x1), 0) : max(x0, x1) + 1]
        if patch.size and patch.max() - patch.min() < _MIN_CONTRAST and any(map(str.isalnum, word.text)):
            return True
    return False
