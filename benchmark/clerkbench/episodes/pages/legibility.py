"""Checks on a page as it was really set: no text is too small, off the paper or on top of other text."""

from collections.abc import Iterator
from ctypes import c_uint
from math import hypot
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from clerkbench.core.papers import UnfitError

SHRUNK_SIDE = 768  # Some providers shrink an image until its short side has this many pixels.
MIN_TEXT_PIXELS = 11.5  # The smallest font size after that: 9 points on A4.
MIN_MARGIN = 14  # Points. A skewed scan loses less.


class _Run(NamedTuple):
    """A run of glyphs, with its box and font size in points."""

    left: float
    bottom: float
    right: float
    top: float
    size: float


def check_page(page: pdfium.PdfPage, pixels_per_point: float, name: str, may_grow: bool = False) -> None:
    """`may_grow`: another page may be joined on below, and then its width is its short side."""
    width, height = page.get_size()
    shrunk = min(pixels_per_point, SHRUNK_SIDE / (width if may_grow else min(width, height)))
    runs = list(_runs(page))

    def unfit(run: _Run, fault: str) -> UnfitError:
        words = page.get_textpage().get_text_bounded(run.left, run.bottom, run.right, run.top)
        return UnfitError(f"{name}: {words!r} {fault}.")

    for run in runs:
        if run.size * shrunk < MIN_TEXT_PIXELS:
            raise unfit(run, f"is too small, at {run.size:.1f} points")
        if min(run.left, run.bottom, width - run.right, height - run.top) < MIN_MARGIN:
            raise unfit(run, "runs off the paper")
    if covered := _first_covered(runs):
        raise unfit(covered, "lies on other text")


def _runs(page: pdfium.PdfPage) -> Iterator[_Run]:
    """Text in translucent ink is left out: that is how a template says that no answer needs it."""
    red, green, blue, alpha = (c_uint() for _ in range(4))
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_GetFillColor(text, red, green, blue, alpha)
        left, bottom, right, top = text.get_bounds()
        if alpha.value == 255 and right > left:
            matrix = text.get_matrix()
            yield _Run(left, bottom, right, top, text.get_font_size() * hypot(matrix.c, matrix.d))


def _first_covered(runs: list[_Run]) -> _Run | None:
    # A vowel sign can be a run of its own, and rightly stands within its word's box.
    runs = [run for run in runs if run.top - run.bottom > 0.5 * run.size]
    if not runs:
        return None
    left, bottom, right, top, size = np.array(runs).T
    across = np.minimum.outer(right, right) - np.maximum.outer(left, left)
    down = np.minimum.outer(top, top) - np.maximum.outer(bottom, bottom)
    smaller = np.minimum.outer(size, size)
    pairs = np.argwhere(np.triu((across > 0.27 * smaller) & (down > 0.4 * smaller), 1))
    return runs[pairs[0][0]] if len(pairs) else None
