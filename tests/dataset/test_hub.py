"""The real huggingface_hub and datasets clients against a stand-in on loopback."""

import os

import pytest

import clerkbench
from clerkbench.dataset.writing import write_dataset
from fake_hub import TOKEN, FakeHub, Repository


@pytest.fixture
def hub():
    server = FakeHub()
    yield server
    server.stop()


@pytest.fixture
def online(command, hub, tmp_path):
    def run(*line, token=TOKEN):
        settings = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "hf"), "HF_TOKEN": token}
        return command(*line, env=os.environ | settings | {"HF_HUB_DISABLE_XET": "1"})

    return run


def small(folder, origin="release", keys=(1, 2), task="invoice_extraction"):
    write_dataset(folder, "small-v1", origin, [("test", clerkbench.generate(task, "easy", key)) for key in keys])
    return folder


def push(online, folder, *flags, **options):
    return online("clerkbench", "dataset", "push", "org/bench", "--dataset", folder, *flags, **options)


def test_a_pushed_dataset_is_tagged_loads_in_datasets_and_then_runs_offline(online, hub, tmp_path):
    folder = small(tmp_path / "small")
    (folder / "notes.txt").write_text("not part of the dataset")
    assert push(online, folder).stdout.strip() == "hf://org/bench@v1"
    assert "notes.txt" not in hub.repositories["org/bench"].files
    assert push(online, folder).returncode == 0
    assert len(hub.repositories["org/bench"].commits) == 2

    script = "import datasets; print(len(datasets.load_dataset('org/bench', 'easy', split='test', revision='v1')))"
    loaded = online("python", "-c", script)
    assert loaded.stdout.strip() == "2", loaded.stderr

    assert online("clerkbench", "dataset", "verify", "hf://org/bench@v1").returncode == 0
    hub.stop()
    run = online("run-benchmark", "--dataset", "hf://org/bench@v1", "--model", "baseline/oracle")
    assert run.returncode == 0, run.stderr
    assert online("clerkbench", "leaderboard").returncode == 0
    uncached = online("run-benchmark", "--dataset", "hf://org/other@v1")
    assert (uncached.returncode, "Cannot reach org/other" in uncached.stderr) == (2, True)


@pytest.mark.parametrize("origin", ["secret", "imported"])
def test_private_data_goes_public_only_when_told_to(online, hub, tmp_path, origin):
    folder = small(tmp_path / "small", origin)
    hub.repositories["org/bench"] = Repository(private=False)
    refused = push(online, folder)
    assert (refused.returncode, "is public" in refused.stderr) == (2, True)
    assert list(hub.repositories["org/bench"].files) == [".gitattributes"]
    assert not hub.large_files

    assert push(online, folder, "--make-private-data-public").returncode == 0
    assert "manifest.json" in hub.repositories.pop("org/bench").files
    assert push(online, folder).returncode == 0
    assert hub.repositories["org/bench"].private


def test_a_push_replaces_only_its_own_files_and_never_a_tagged_version(online, hub, tmp_path):
    push(online, small(tmp_path / "first"))
    assert "a version never changes" in push(online, small(tmp_path / "other", keys=[3])).stderr
    assert push(online, small(tmp_path / "audits", "generated", task="invoice_audit")).returncode == 0
    files = hub.repositories["org/bench"].files
    assert [file for file in files if file.endswith("parquet")] == ["test/invoice_audit-easy.parquet"]

    hub.repositories["org/bench"].commits["1" * 40] = files | {"README.md": b"Edited on the Hub."}
    assert "README.md in org/bench" in push(online, small(tmp_path / "later", "generated")).stderr


def test_a_changed_download_and_wrong_addresses_are_refused(online, hub, tmp_path):
    assert "HF_TOKEN" in push(online, small(tmp_path / "small"), token="").stderr
    push(online, tmp_path / "small")
    hub.repositories["org/bench"].files["test/invoice_extraction-easy.parquet"] += b"!"
    hub.repositories["org/foreign"] = Repository()
    for address, message in {
        "hf://org/bench@v1": "does not match its hash",
        "hf://org/bench@v9": "no such revision",
        "hf://org/absent": "shows no dataset",
        "hf://org/foreign": "not a ClerkBench dataset",
        "hf://bench": "hf://org/name@revision",
    }.items():
        result = online("clerkbench", "dataset", "export", "copy", "--dataset", address)
        assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_one_repository_holds_every_track_also_after_the_text_track_alone(online, hub):
    def pushed(*flags):
        return online("clerkbench", "dataset", "push", "org/bench", *flags).stdout.strip()

    assert pushed("--track", "text") == "hf://org/bench@v1"
    assert pushed() == "hf://org/bench@v1-scan-v1-agent-v1"
    files = hub.repositories["org/bench"].files
    assert ("page.jpg" in files, "eval.yaml" in files) == (True, False)
    run = online("run-benchmark", "--dataset", "hf://org/bench", "--task", "payables_desk", "--limit", "3")
    assert "clerkbench-agent-v1" in run.stdout, run.stderr
    hub.stop()
    assert "clerkbench-agent-v1" in online("clerkbench", "leaderboard").stdout
