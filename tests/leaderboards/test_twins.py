"""Scans beside their text twins."""

import shutil

import pytest

import clerkbench
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.selection import Selection
from fake_provider import FakeProvider, oracle

CHOSEN = Selection(("invoice_extraction", "invoice_audit"), ("easy",), limit=16)


@pytest.fixture
def scans(bench_at, tmp_path):
    return bench_at(tmp_path / "results", open_dataset(track="scan"))


def record_both(bench, name, said_on_text=True, **fields):
    """It reads no scanned audit rightly."""
    bench.record(name, lambda *_: said_on_text, CHOSEN, open_dataset(), **fields | {"measurement": "first"})
    said = {"served_by": "weights 1"}
    bench.record(name, lambda episode, *_: said | {"text": "{}"} if "audit" in episode.id else said, CHOSEN, **fields)


def test_a_text_run_is_paired_and_the_published_folder_gives_the_same_files(scans, cli, tmp_path):
    endpoint = {"endpoint": "http://gpu.example:8000/v1"}
    record_both(scans, "hosted")
    record_both(scans, "unlabelled", **endpoint)
    record_both(scans, "swapped", {"served_by": "weights 2"}, **endpoint)
    printed = cli("leaderboard", "--publish", "shared").stdout
    twins = scans.table("twins").fillna("").set_index(["model", "task"])
    assert twins.loc["hosted", "difference"].to_dict() == {
        "all tasks": -0.5,
        "invoice_extraction": 0,
        "invoice_audit": -1,
    }
    assert twins.xs("all tasks", level="task")["note"].str[:7].to_dict() == {"hosted": "", "unlabelled": "Warning"}
    assert "hosted scores 0.500 on 16 scans and 1.000 on the same cases as text." in printed
    assert "It loses most on invoice_audit (-1.000). Warning: " in printed

    shutil.copytree(tmp_path / "shared" / "runs", tmp_path / "copy" / "runs")
    clerkbench.leaderboard(tmp_path / "copy")
    made, shared = ({p.name: p.read_bytes() for p in (tmp_path / f).glob("*.csv")} for f in ("copy", "shared"))
    assert made == shared
    assert shared["twins.csv"] == (scans.out / "twins.csv").read_bytes()


def test_twins_runs_just_the_twins_as_part_of_the_same_measurement(scans, cli):
    options = {"task": "invoice_audit", "difficulty": "easy", "limit": 3}
    pictured = clerkbench.load(track="scan", **options)
    on_text = oracle(clerkbench.load(**options))
    with FakeProvider(lambda r: pictured[0].answer if r.prompt == pictured[0].documents else on_text(r)) as provider:
        clerkbench.run("direct/m", api_base=provider.base("direct"), track="scan", twins=True, out=scans.out, **options)
    row = scans.table("twins").iloc[0]
    assert (row["episodes"], row["text"], row.isna()["note"]) == (3, 1, True)
    assert scans.table().loc["direct/m", "episodes"] == 3
    assert "Reply of direct/m" in cli("show", pictured[0].twin).stdout


def test_twins_is_refused_where_there_are_none(tmp_path):
    with pytest.raises(ValueError, match="--track scan"):
        clerkbench.run(twins=True, limit=1, out=tmp_path)
