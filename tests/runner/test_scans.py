"""Pages reach a model whole and in order, on every route."""

from hashlib import sha256

import pytest

import clerkbench
from fake_provider import ROUTES


@pytest.mark.parametrize("route", [*ROUTES, "gemini"])
def test_a_provider_that_answers_by_the_images_hashes_scores_1(bench, route):
    episodes = clerkbench.load(track="scan", limit=12)
    answers = {tuple(page.sha256 for page in episode.pages): episode.answer for episode in episodes}
    bench.script(lambda request: answers[tuple(sha256(image).hexdigest() for image in request.images)])
    assert bench.score(route, dataset=None, track="scan", limit=12) == 1
    assert len(bench.requests) == 12
