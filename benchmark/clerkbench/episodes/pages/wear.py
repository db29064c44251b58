"""What happens to a page between the printer and the picture, as small steps. Their only chance is the `Random`."""

from collections.abc import Callable
from itertools import pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

Effect = Callable[[Image.Image, Random], Image.Image]
Field = NDArray[np.float32]

_PAPERS = ((255, 254, 250), (252, 250, 242), (250, 250, 250), (253, 249, 236))
_CARBON_PAPERS = ((252, 226, 230), (252, 244, 196), (222, 236, 246), (226, 242, 222))
_DESKS = ((112, 78, 52), (70, 52, 40), (150, 118, 84), (62, 74, 70), (96, 100, 110), (52, 66, 98))
_COARSE = 8  # Light varies slowly, so it is worked out on a grid this many times coarser than the page.


def scan(page: Image.Image, rng: Random) -> Image.Image:
    """A flat-bed scan: off-white paper, and the shadow of one edge."""
    across, down = _grid(page)
    edge = rng.choice((across, 1 - across, down, 1 - down))
    light = 1 - rng.uniform(0.1, 0.3) * np.exp(-edge * 160)
    return _lit(_tilted(page, rng.uniform(-0.35, 0.35), "white"), light, rng.choice(_PAPERS))


def skew(page: Image.Image, rng: Random) -> Image.Image:
    """Fed in crooked."""
    return _tilted(page, rng.choice((-1, 1)) * rng.uniform(0.4, 1.1), "#d4d4d4")


def fold(page: Image.Image, rng: Random) -> Image.Image:
    """Creases from an envelope or a pocket: a thin shadow, and a panel that catches less light."""
    across, down = _grid(page)
    light = np.ones_like(across)
    for axis, at in rng.choice(([(down, 1 / 3), (down, 2 / 3)], [(down, 0.5)], [(down, 0.5), (across, 0.5)])):
        distance = axis - at - rng.uniform(-0.02, 0.02) + rng.uniform(-0.008, 0.008) * (across + down)
        light -= 0.11 * np.exp(-np.abs(distance) * 260) + 0.06 * (distance > 0) * np.exp(-np.abs(distance) * 14)
    return _lit(page, light)


def photocopy(page: Image.Image, rng: Random) -> Image.Image:
    """No colour, heavier strokes, uneven toner, specks and a streak from the drum."""
    grey = (
        page.convert("L").filter(ImageFilter.GaussianBlur(0.45)).point(lambda value: 255 * min(1, value / 244) ** 1.6)
    )
    pen = ImageDraw.Draw(grey)
    for _ in range(rng.randint(150, 400)):  # Too small and pale to be taken for a decimal point.
        pen.point((rng.randrange(grey.width), rng.randrange(grey.height)), rng.randint(130, 200))
    across, _ = _grid(page)
    streak = np.exp(-np.abs(across - rng.random()) * 200)
    gutter = np.exp(-rng.choice((across, 1 - across)) * rng.uniform(60, 120))
    return _lit(grey, 1 - 0.022 * _clouds(across.shape, 5, rng) - 0.07 * streak - 0.5 * gutter)


def fax(page: Image.Image, rng: Random) -> Image.Image:
    """Nearly two tones, with lines that slip sideways and a dirty sensor's hairline."""
    sent = page.convert("L")
    header = f"FAX {rng.randint(100, 999)} {rng.randint(1000, 9999)}      ECM  FINE      JOB {rng.randint(1, 999):03}"
    ImageDraw.Draw(sent).text((40, 3), header, fill=0, font_size=13)  # Pillow's own font.
    pixels = np.array(sent, np.float32)
    pixels += _numpy(rng).uniform(-22, 22, pixels.shape)
    pixels = np.clip((pixels - 95) * 2.6, 0, 255)
    for _ in range(14):
        top = rng.randrange(page.height)
        band = slice(top, top + rng.randint(3, 40))
        pixels[band] = np.roll(pixels[band], 1, axis=1)
    pixels[:, rng.randint(8, 24)] = 70
    return Image.fromarray(pixels.astype(np.uint8))


def carbon(page: Image.Image, rng: Random) -> Image.Image:
    """The book's second leaf: tinted paper, soft blue strokes and smudges."""
    grey = page.convert("L").filter(ImageFilter.GaussianBlur(0.5)).point(lambda value: 255 * (value / 255) ** 1.5)
    copy = ImageOps.colorize(grey, (28, 30, 112), rng.choice(_CARBON_PAPERS))
    return _lit(copy, 1 - 0.05 * _clouds(_grid(page)[0].shape, 30, rng) ** 4)


def photo(page: Image.Image, rng: Random) -> Image.Image:
    """A phone's picture of the page on a desk: perspective, curl, lamplight and the shadow of a hand."""
    warp = _camera(page.size, rng)
    paper = page.convert("RGB").transform(
        page.size, Image.Transform.MESH, warp, Image.Resampling.BICUBIC, fillcolor="#999"
    )
    outline = Image.new("L", page.size, 255).transform(page.size, Image.Transform.MESH, warp)
    across, down = _grid(page)
    cast = np.roll(np.asarray(outline.resize(across.shape[::-1]).filter(ImageFilter.GaussianBlur(1))), 1, (0, 1))
    grain = 1 - 0.25 * _clouds(across.shape, (60, 3), rng)
    desk = _lit(Image.new("RGB", page.size, rng.choice(_DESKS)), grain * (1 - cast / 510))
    desk.paste(paper, mask=outline.filter(ImageFilter.BoxBlur(1)))
    lamp = 0.97 - 0.16 * ((across - rng.random()) ** 2 + (down - rng.uniform(0, 0.6)) ** 2)
    reach = np.hypot((across - rng.random()) * 1.3, down - 1.08) + 0.12 * _clouds(across.shape, 4, rng)
    shadow = rng.uniform(0.1, 0.22) / (1 + np.exp((reach - rng.uniform(0.3, 0.5)) * 35))
    tint = rng.choice(((255, 248, 232), (244, 247, 252), (252, 250, 242)))
    return _lit(desk, lamp * (1 - shadow) * (1 - 0.04 * _clouds(across.shape, 7, rng)), tint)


def sideways(page: Image.Image, rng: Random) -> Image.Image:
    return page.transpose(rng.choice((Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_270)))


def show_through(page: Image.Image, back: Image.Image) -> Image.Image:
    ghost = ImageOps.mirror(back.convert("L").resize(page.size)).filter(ImageFilter.GaussianBlur(0.8))
    return ImageChops.multiply(page, ghost.point(lambda value: 255 - 0.2 * (255 - value)).convert("RGB"))


def one_above_another(upper: Image.Image, lower: Image.Image) -> Image.Image:
    both = Image.new("RGB", (upper.width, upper.height + 3 + lower.height), "#999")
    both.paste(upper)
    both.paste(lower, (0, upper.height + 3))
    return both


def _camera(size: tuple[int, int], rng: Random) -> list[tuple[tuple[int, int, int, int], list[float]]]:
    """For each tile of the picture, the corners of the piece of page that it shows. The whole page is in view."""
    width, height = size
    turn, lean, keystone = rng.uniform(-0.022, 0.022), rng.uniform(-0.02, 0.02), rng.uniform(0.01, 0.045)
    curl, side = rng.uniform(0.006, 0.016), rng.choice((-1, 1))

    def source(x: int, y: int) -> tuple[float, float]:
        u, v = x / width - 0.5, y / height - 0.5
        zoom = 1.075 - keystone * v + lean * u
        lift = curl * (0.5 + side * u) ** 4 * 2 * v + 0.003 * np.sin(5 * u + side)
        return (0.5 + u * zoom + turn * v) * width, (0.5 + v * zoom - turn * u / 2 - lift) * height

    xs, ys = [width * n // 12 for n in range(13)], [height * n // 6 for n in range(7)]
    return [
        ((x0, y0, x1, y1), [*source(x0, y0), *source(x0, y1), *source(x1, y1), *source(x1, y0)])
        for x0, x1 in pairwise(xs)
        for y0, y1 in pairwise(ys)
    ]


def _tilted(page: Image.Image, degrees: float, behind: str) -> Image.Image:
    return page.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=behind)


def _grid(page: Image.Image) -> tuple[Field, Field]:
    """Each coarse cell's place across and down the page, from 0 to 1."""
    across, down = np.meshgrid(*(np.linspace(0, 1, side // _COARSE, dtype=np.float32) for side in page.size))
    return across, down


def _clouds(shape: tuple[int, ...], cells: int | tuple[int, int], rng: Random) -> Field:
    """Smooth noise, from about 0 to 1."""
    coarse = _numpy(rng).random((cells, cells) if isinstance(cells, int) else cells, np.float32)
    return np.asarray(Image.fromarray(coarse).resize((shape[1], shape[0]), Image.Resampling.BICUBIC))


def _lit(page: Image.Image, light: NDArray[np.floating], tint: tuple[int, int, int] = (255, 255, 255)) -> Image.Image:
    levels = np.clip(light, 0, 1)[..., None] * np.array(tint)
    coarse = Image.fromarray(levels.astype(np.uint8)).convert(page.mode)
    return ImageChops.multiply(page, coarse.resize(page.size, Image.Resampling.BILINEAR))


def _numpy(rng: Random) -> np.random.Generator:
    return np.random.default_rng(rng.getrandbits(64))
