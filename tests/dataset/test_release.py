"""The shipped release: frozen, valid, rebuilt by the code, and readable by Hugging Face Datasets."""

import os

import datasets
import pytest
import yaml

import clerkbench
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.paths import shipped
from clerkbench.dataset import verification
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.parquet import CANARY, rows_hash
from clerkbench.dataset.releases import current_release

TASKS = current_release().tasks

REBUILD_A_SAMPLE = """
from clerkbench.dataset.building import release_series
from clerkbench.dataset.parquet import rows_hash
from clerkbench.dataset.releases import current_release
print(rows_hash(series.episode(0) for series in release_series(current_release())))
"""


def test_the_release_is_the_frozen_one():
    assert open_dataset().manifest.digest == "e057372556e45cf0f2be9a184596c0a426dd4701927c25d83f1df1774148186e"
    assert (len(clerkbench.load()), len(clerkbench.load(split="dev"))) == (2400, 240)
    assert sum((shipped("data") / part.path).stat().st_size for part in open_dataset().manifest.parts) <= 15_000_000


def test_the_release_passes_every_check():
    verdicts = dict(verification.verify(None))
    assert [verdict.holds for verdict in verdicts.values()] == [True] * 8, verdicts


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_the_generators_rebuild_a_sample(command, hash_seed):
    rebuilt = command("python", "-c", REBUILD_A_SAMPLE, env=os.environ | {"PYTHONHASHSEED": hash_seed})
    stored = (episode for _, episode in open_dataset().rows() if episode.id.endswith("-000"))
    assert rebuilt.stdout.strip() == rows_hash(stored), rebuilt.stderr


def test_held_out_layouts_occur_in_every_task_and_only_in_test():
    held_out = {(split, e.task) for split, e in open_dataset().rows() if "held_out_layout" in e.tags}
    assert held_out == {("test", task) for task in TASKS}


def test_no_training_key_meets_a_test_episode():
    for episode in clerkbench.load(difficulty="easy", limit=len(TASKS)):
        assert clerkbench.generate(episode.task, "easy", "000").case != episode.case


def test_an_export_is_the_same_dataset_and_every_config_loads(command, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    assert command("clerkbench", "dataset", "export", "copy").returncode == 0
    assert open_dataset(tmp_path / "copy").manifest.digest == open_dataset().manifest.digest
    assert (tmp_path / "copy/README.md").read_bytes() == (shipped("data") / "README.md").read_bytes()

    def load(folder, *config):
        return datasets.load_dataset(str(folder), *config, split="test", cache_dir=str(tmp_path / "cache"))

    for config in (*TASKS, *DIFFICULTIES):
        rows = load(tmp_path / "copy", config)
        column, size = ("task", 300) if config in TASKS else ("difficulty", 800)
        assert list(rows[column]) == [config] * size
    for track, size in {"scan": 240, "agent": 180}.items():
        assert len(load(shipped("data"), track)) == size
        assert open_dataset(tmp_path / "copy", track).manifest == open_dataset(track=track).manifest
    assert load(shipped("data"), "scan")[0]["images"][0].format == "JPEG"
    assert "](page.jpg)" in (tmp_path / "copy/README.md").read_text()
    listed = yaml.safe_load((tmp_path / "copy/eval.yaml").read_text())["tasks"]
    assert {"all", "hard", "invoice_audit", "scan", "scan-hard", "agent-payables_desk"} <= {t["id"] for t in listed}
    row, episode = load(shipped("data"))[-1], clerkbench.load()[-1]
    assert (row["prompt"], row["answer"], row["canary"]) == (clerkbench.render(episode), episode.answer, CANARY)
