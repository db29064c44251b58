"""From a paper to clean page images: Typst sets it as a PDF, which is checked and then rasterised."""

import json
from functools import cache
from importlib.resources import files

import pypdfium2 as pdfium
import typst
from PIL.Image import Image

from clerkbench.core.papers import Paper, UnfitError
from clerkbench.core.paths import shipped
from clerkbench.episodes.pages.legibility import check_page

PIXELS_PER_POINT = 1.52  # A4 becomes 905 x 1,280.
# All under the SIL Open Font Licence. Typst brings Libertinus Serif and DejaVu Sans Mono itself.
_FONTS = ("arimo", "caveat", "ibm_plex_mono", "kalam", "lato", "mukta", "roboto_condensed")


def typeset(paper: Paper, seed: int) -> list[Image]:
    """Raises UnfitError unless every page is legible."""
    with pdfium.PdfDocument(paper_as_pdf(paper, seed)) as document:
        images = []
        for number, page in enumerate(document, 1):
            check_page(page, PIXELS_PER_POINT, f"{paper.template}, page {number}", paper.half_sheet)
            images.append(page.render(PIXELS_PER_POINT, rev_byteorder=True).to_pil().convert("RGB"))
        return images


def paper_as_pdf(paper: Paper, seed: int) -> bytes:
    inputs = {"data": json.dumps(paper.data, ensure_ascii=False), "seed": str(seed)}
    template = shipped("prompts") / "scan" / paper.template
    try:
        # PDF/A forbids the box that stands for a missing glyph, so Typst refuses to write one.
        pdf = _compiler().compile(
            template, format="pdf", sys_inputs=inputs, pdf_standards="a-2b", timestamp=0, pdf_tags=False
        )
    except typst.TypstError as error:
        if "could not be displayed" in error.message:
            raise UnfitError(f"{paper.template}: {error.message}") from None
        error.add_note(error.diagnostic)
        raise
    assert isinstance(pdf, bytes)
    return pdf


@cache
def _compiler() -> typst.Compiler:
    folders = [str(files(f"fontpkg_{name}") / "files") for name in _FONTS]
    fonts = typst.Fonts(include_system_fonts=False, font_paths=folders)
    return typst.Compiler(root=shipped("prompts") / "scan", font_paths=fonts, ignore_system_fonts=True)
