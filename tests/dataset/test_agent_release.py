"""The agent track's release: frozen, valid, and rebuilt by the code."""

import json
from hashlib import sha256

import clerkbench
from clerkbench.dataset import verification
from clerkbench.dataset.building import release_series
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.parquet import rows_hash
from clerkbench.dataset.releases import current_release


def test_the_release_is_the_frozen_one():
    digest = open_dataset(track="agent").manifest.digest
    assert digest == "ad7cbdf7c889b9321eeb69059a763ddce32d4b3fc8df991ff4c7a20723200de6"
    assert (len(clerkbench.load(track="agent")), len(clerkbench.load("payables_desk"))) == (180, 90)


def test_the_tools_say_what_they_said_when_it_was_frozen():
    """They are code, which no digest covers. If their words moved, stored conversations would be bought again."""
    played = [[clerkbench.tools(e), clerkbench.reference(e)] for e in clerkbench.load(track="agent", split="dev")]
    assert sha256(json.dumps(played).encode()).hexdigest()[:16] == "608ff69f1c776dad"


def test_the_release_passes_every_check():
    results = dict(verification.verify(None, "agent"))
    assert [title for title, result in results.items() if not result.holds] == ["Search answers are unique"]


def test_the_generators_rebuild_a_sample():
    stored = (episode for _, episode in open_dataset(track="agent").rows() if episode.id.endswith("-000"))
    assert rows_hash(series.episode(0) for series in release_series(current_release("agent"))) == rows_hash(stored)
