"""From an image to the pages that a model gets: blank margins cut, scaled down, and with no metadata."""

import io
from collections.abc import Callable
from hashlib import sha256
from math import ceil
from pathlib import Path

from PIL import Image, ImageFilter

from clerkbench.core.messages import Page

MAX_SIDE = 2000  # Providers scale anything larger down, and Anthropic refuses it in a request of many pages.
JPEG_QUALITY = 85

_MAX_ZOOM = 3
_MAX_STRIP_SHAPE = 3  # Height over width. A longer till roll, scaled whole, would be too narrow to read.
# Ink is looked for on a copy of about this size, on which a printed digit covers some 20 pixels and a speck 10.
_SURVEY_SIDE = 1000
_INK_CONTRAST = 20
_SPECK_PIXELS = 13
_SPECK_RADIUS = 7
_SCANNER_EDGE = 8  # The shadow along a scan's edge is no content.
_PADDING = 16

CropBox = tuple[float, float, float, float]  # Left, top, right and bottom, as shares of the image.


def make_pages(draw: Callable[[int], Image.Image], folder: Path) -> list[Page]:
    """`draw` gives the upright image in mode L or RGB, with a long side of at least that size if it has the detail."""
    image = draw(MAX_SIDE)
    box = _content(image)
    width, height = (box[2] - box[0]) * image.width, (box[3] - box[1]) * image.height
    strips = ceil(height / width / _MAX_STRIP_SHAPE)
    zoom = MAX_SIDE / max(width, height / strips)
    if zoom > 1.4 and max(image.size) >= MAX_SIDE:
        image = draw(round(max(image.size) * min(zoom, _MAX_ZOOM)))
    if box != (0, 0, 1, 1):
        left, top, right, bottom = (round(share * side) for share, side in zip(box, image.size * 2, strict=True))
        image = image.crop((left, top, right, bottom))
    return [_stored(strip, folder) for strip in _strips(image, min(strips, ceil(image.height / MAX_SIDE)))]


def _content(image: Image.Image) -> CropBox:
    survey = image.reduce(max(1, round(max(image.size) / _SURVEY_SIDE))).convert("L")
    width, height = survey.size
    if min(width, height) <= 4 * _PADDING:
        return 0, 0, 1, 1
    survey = survey.crop((_SCANNER_EDGE, _SCANNER_EDGE, width - _SCANNER_EDGE, height - _SCANNER_EDGE))
    paper = max(range(256), key=survey.histogram().__getitem__)
    ink = survey.point([255 * (abs(shade - paper) > _INK_CONTRAST) for shade in range(256)])
    least = 255 * _SPECK_PIXELS / (2 * _SPECK_RADIUS + 1) ** 2
    found = ink.filter(ImageFilter.BoxBlur(_SPECK_RADIUS)).point([share > least for share in range(256)]).getbbox()
    if found is None:
        return 0, 0, 1, 1
    left, top, right, bottom = (edge + _SCANNER_EDGE for edge in found)
    return (
        max(0, (left - _PADDING) / width),
        max(0, (top - _PADDING) / height),
        min(1, (right + _PADDING) / width),
        min(1, (bottom + _PADDING) / height),
    )


def _strips(image: Image.Image, count: int) -> list[Image.Image]:
    """Each cut goes through the lightest row near it, which lies between two lines of print."""
    if count == 1:
        return [image]
    shades = image.convert("L").resize((1, image.height), Image.Resampling.BOX).tobytes()
    step = image.height // count
    near = (range(at * step - step // 20, at * step + step // 20 + 1) for at in range(1, count))
    cuts = [0, *(max(rows, key=lambda row: sum(shades[row - 2 : row + 3])) for rows in near), image.height]
    return [image.crop((0, cuts[at], image.width, cuts[at + 1])) for at in range(count)]


def _stored(image: Image.Image, folder: Path) -> Page:
    if max(image.size) > 1.05 * MAX_SIDE:
        image.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.BICUBIC)
    else:  # A phone's 4,032 pixels decode to 2,016, and so small a step needs no costly filter.
        image.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.BILINEAR)
    image.info = {}  # Or the encoder would copy the original's comment.
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=JPEG_QUALITY)
    digest = sha256(encoded.getvalue()).hexdigest()
    (path := folder / digest).write_bytes(encoded.getvalue())
    return Page(digest, image.width, image.height, "image/jpeg", path.read_bytes)
