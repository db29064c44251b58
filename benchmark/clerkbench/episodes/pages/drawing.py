"""From an episode's papers to its JPEG pages, worn as its difficulty asks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from io import BytesIO
from itertools import combinations
from random import Random

from PIL.Image import Image

from clerkbench.core.messages import Page
from clerkbench.core.papers import MAX_PAGES, Paper, UnfitError
from clerkbench.episodes.pages.typeset import typeset
from clerkbench.episodes.pages.wear import (
    Effect,
    carbon,
    fax,
    fold,
    one_above_another,
    photo,
    photocopy,
    scan,
    show_through,
    sideways,
    skew,
)

JPEG_QUALITY = 38

# For each difficulty and stock, the histories that a paper may have had.
_HISTORIES: dict[str, dict[str, list[tuple[Effect, ...]]]] = {
    "easy": {"print": [(scan,)], "hand": [(scan,)], "card": [(scan,)]},
    "medium": {
        "print": [(fold, skew), (skew, photocopy), (fold, skew, photocopy)],
        "hand": [(fold, skew), (fold, scan), (skew, photocopy)],
        "card": [(skew,), (skew, photocopy)],
    },
    "hard": {
        "print": [(photo,), (fold, photo), (skew, fax)],
        "hand": [(photo,), (fold, photo), (carbon, photo), (carbon, skew)],
        "card": [(photo,), (skew, photocopy)],
    },
}


def draw_pages(papers: Sequence[Paper], difficulty: str, rng: Random) -> tuple[tuple[Page, ...], set[str]]:
    """The pages, and a `wear:` tag for each thing that was done to them."""
    clean = _within_limit([(paper, _clean_pages(paper, rng)) for paper in papers])
    images, done = [], set()
    for paper, pages in clean:
        histories = _HISTORIES[difficulty][paper.stock]
        history = rng.choice([steps for steps in histories if not (paper.dense and {fax, carbon} & set(steps))])
        done |= {step.__name__ for step in history}
        for page in pages:
            for step in history:
                page = step(page, rng)
            images.append(page)
    count = len(images)
    if difficulty == "hard" and rng.random() < 0.5:
        turned = rng.randrange(count)
        images[turned] = sideways(images[turned], rng)
        done.add("sideways")
    if difficulty == "hard" and count > 1 and rng.random() < 0.5:
        first, second = rng.sample(range(count), 2)
        images[first], images[second] = images[second], images[first]
        done.add("out_of_order")
    return tuple(map(_as_jpeg, images)), {f"wear:{name}" for name in done}


def _clean_pages(paper: Paper, rng: Random) -> list[Image]:
    pages = typeset(paper, rng.randrange(10**6))
    if paper.back:
        pages[0] = show_through(pages[0], typeset(paper.back, rng.randrange(10**6))[0])
    return pages


def _within_limit(clean: list[tuple[Paper, list[Image]]]) -> list[tuple[Paper, list[Image]]]:
    """While there are too many pages, the two shortest half sheets of one stock share a picture."""
    while (count := sum(len(pages) for _, pages in clean)) > MAX_PAGES:
        halves = [at for at, (paper, pages) in enumerate(clean) if paper.half_sheet and len(pages) == 1]
        pairs = [(a, b) for a, b in combinations(halves, 2) if clean[a][0].stock == clean[b][0].stock]
        if not pairs:
            raise UnfitError(f"The papers take {count} pages, and an episode has at most {MAX_PAGES}.")
        upper, lower = min(pairs, key=lambda pair: sum(clean[at][1][0].height for at in pair))
        paper, [page] = clean[upper]
        clean[upper] = replace(paper, half_sheet=False), [one_above_another(page, clean.pop(lower)[1][0])]
    return clean


def _as_jpeg(image: Image) -> Page:
    file = BytesIO()
    image.save(file, "JPEG", quality=JPEG_QUALITY, progressive=True)
    data = file.getvalue()
    # Unlike a lambda, a partial can be sent to another process.
    return Page(sha256(data).hexdigest(), image.width, image.height, "image/jpeg", partial(bytes, data))
