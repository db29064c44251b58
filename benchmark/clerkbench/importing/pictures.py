"""Reading photos and scans: upright, on white, in eight bits."""

import warnings
from functools import partial
from pathlib import Path

from pi_heif import register_heif_opener
from PIL import Image, ImageOps, ImageStat

from clerkbench.core.errors import InputError
from clerkbench.core.messages import Page
from clerkbench.importing.limits import MAX_PIXELS, check_page_count
from clerkbench.importing.pages import make_pages

register_heif_opener(thumbnails=False)

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF", "BMP", "GIF")
_TIFF_SUBFILE_TYPE = 254  # Its lowest bit marks a thumbnail.
_TOO_LARGE = f"has a page above the limit of {MAX_PIXELS:,} pixels. Scale it down."


def picture_pages(path: Path, folder: Path) -> list[Page]:
    """Raises InputError with the rest of a sentence that starts with the file's name."""
    try:
        with warnings.catch_warnings(action="ignore"):  # About odd metadata, and sizes that we check ourselves.
            return [page for frame in _frames(path) for page in make_pages(partial(_decode, path, frame), folder)]
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except Exception:  # A damaged file raises whatever its decoder meets.
        raise InputError("is damaged, or is no picture. Open it and save it again.") from None


def _frames(path: Path) -> list[int | None]:
    """Only a TIFF's frames are pages. Those of a phone's JPEG or HEIC are depth maps and other shots."""
    with Image.open(path, formats=_FORMATS) as image:
        if image.format != "TIFF":
            return [None]
        check_page_count(count := getattr(image, "n_frames", 1))
        frames: list[int | None] = []
        for frame in range(count):
            image.seek(frame)
            if not image.getexif().get(_TIFF_SUBFILE_TYPE, 0) & 1:
                frames.append(frame)
        return frames or [0]


def _decode(path: Path, frame: int | None, long_side: int) -> Image.Image:
    with Image.open(path, formats=_FORMATS) as image:
        if frame is not None:
            image.seek(frame)
        if image.width * image.height > MAX_PIXELS:
            raise InputError(_TOO_LARGE)
        scale = long_side / max(image.size)
        image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
        ImageOps.exif_transpose(image, in_place=True)
        plain = _in_eight_bits(_on_a_background(image))
    across, down = map(float, image.info.get("dpi", (1, 1))) if image.mode == "1" else (1, 1)
    if down and 1.5 < across / down < 3:  # A fax has half as many lines as dots to the inch.
        return plain.resize((plain.width, round(plain.height * across / down)))
    return plain


def _on_a_background(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data or image.mode.startswith("I"):
        return image
    colours = image.convert("RGBA")
    opacity = colours.getchannel("A")
    shades = ImageStat.Stat(colours.convert("L"), opacity)
    all_light = shades.count[0] and shades.extrema[0][0] > 200  # White print would vanish on white.
    background = Image.new("RGB", image.size, "black" if all_light else "white")
    background.paste(colours, mask=opacity)
    return background


def _in_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips at 255, which leaves a white page.
        deep = image.convert("F")
        brightest = deep.getextrema()[1]
        assert not isinstance(brightest, tuple)
        return deep.point(lambda shade: shade * (255 / (brightest or 1))).convert("L")
    return image if image.mode in ("L", "RGB") else image.convert("L" if image.mode == "1" else "RGB")
