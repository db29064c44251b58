import json
import os
from collections import Counter

import pytest

import clerkbench
from clerkbench import InputError
from clerkbench.dataset.writing import write_dataset

SECRET = "correct horse battery staple"


def rows(*keys, task="invoice_extraction"):
    return [("test", clerkbench.generate(task, "easy", key)) for key in keys]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    write_dataset(tmp_path / "set", "small", "generated", rows(1, 2))
    return tmp_path / "set"


def test_episodes_come_back_as_written(folder):
    assert clerkbench.load(dataset=folder) == [episode for _, episode in rows(1, 2)]


@pytest.mark.parametrize("file", ["manifest.json", "test/invoice_extraction-easy.parquet"])
def test_a_changed_byte_or_a_missing_file_is_refused(folder, file):
    clean = (folder / file).read_bytes()
    card_hash = json.loads((folder / "manifest.json").read_bytes())["card_sha256"].encode()
    unchecked = range(clean.find(card_hash), clean.find(card_hash) + 64) if card_hash in clean else ()
    for position in range(0, len(clean), len(clean) // 150):
        if position not in unchecked:
            (folder / file).write_bytes(clean[:position] + bytes([clean[position] ^ 1]) + clean[position + 1 :])
            with pytest.raises(InputError):
                clerkbench.load(dataset=folder)
    (folder / file).unlink()
    with pytest.raises(InputError, match=r"is missing|there is no"):
        clerkbench.load(dataset=folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "manifest.json").write_text('{"format": 3, "shards": []}')
    with pytest.raises(InputError, match=r"format 3.*Upgrade"):
        clerkbench.load(dataset=folder)


def test_writing_again_replaces_our_files_and_keeps_the_users(folder):
    (folder / "notes.txt").write_text("mine")
    write_dataset(folder, "small", "generated", rows(3, task="invoice_audit"))
    names = {path.name for path in contents(folder)}
    assert names == {"notes.txt", "manifest.json", "README.md", "invoice_audit-easy.parquet"}


@pytest.mark.parametrize("file", ["README.md", "manifest.json", "test/invoice_audit-easy.parquet"])
def test_a_file_that_we_did_not_write_stays(folder, file):
    (folder / file).write_text("mine")
    before = contents(folder)
    with pytest.raises(InputError, match="another folder"):
        write_dataset(folder, "small", "generated", rows(3, task="invoice_audit"))
    assert contents(folder) == before


def test_a_release_and_another_kind_of_dataset_are_not_replaced(tmp_path):
    write_dataset(tmp_path, "small-v1", "release", rows(1))
    with pytest.raises(InputError, match="never changes"):
        write_dataset(tmp_path, "small-v1", "release", rows(2))
    with pytest.raises(InputError, match="another kind"):
        write_dataset(tmp_path, "small", "generated", rows(2))


def test_an_edited_part_stays(folder):
    (folder / "test/invoice_extraction-easy.parquet").write_text("mine")
    before = contents(folder)
    with pytest.raises(InputError, match="another folder"):
        write_dataset(folder, "small", "generated", rows(3))
    assert contents(folder) == before


def test_a_private_split_is_replaced_only_by_itself(tmp_path):
    for _ in range(2):
        write_dataset(tmp_path, "small", "secret", rows(1))
    with pytest.raises(InputError, match="only its secret"):
        write_dataset(tmp_path, "small", "secret", rows(2))
    assert clerkbench.load(dataset=tmp_path) == [rows(1)[0][1]]


def test_a_limit_is_even_and_a_smaller_one_is_a_subset():
    previous = set()
    for limit in (1, 5, 8, 11, 24, 31):
        episodes = clerkbench.load(split="dev", limit=limit)
        assert len(episodes) == limit
        assert previous < (previous := {episode.id for episode in episodes})
        for counts in (Counter(e.task for e in episodes), Counter(e.difficulty for e in episodes)):
            assert max(counts.values()) - min(counts.values()) <= 1


def test_generated_episodes_are_those_of_the_python_call(command, tmp_path):
    flags = ["--task", "invoice_audit", "--limit", 31, "--start", 50]
    assert command("clerkbench", "dataset", "generate", "--out", "set", *flags).returncode == 0
    episodes = clerkbench.load(split="train", dataset=tmp_path / "set")
    assert len(episodes) == 31
    assert episodes[:11] == [clerkbench.generate("invoice_audit", "easy", key) for key in range(50, 61)]


def test_a_private_split_depends_on_its_secret_and_does_not_store_it(command, tmp_path):
    def generate(out, secret):
        flags = ["--out", out, "--split", "test", "--task", "invoice_audit", "--limit", 3]
        return command("clerkbench", "dataset", "generate", *flags, env=os.environ | {"CLERKBENCH_SECRET": secret})

    for out, secret in {"a": SECRET, "b": SECRET, "c": SECRET + "!"}.items():
        generate(out, secret)
    a, b, c = (clerkbench.load(dataset=tmp_path / out) for out in "abc")
    assert a == b
    assert not {e.case for e in a} & {e.case for e in c + clerkbench.load("invoice_audit")}
    assert SECRET not in "".join(e.id + e.case + e.solution + e.documents for e in a)
    assert not any(SECRET.encode() in data for data in contents(tmp_path).values())
    assert (generate("d", "short").returncode, generate("d", "").returncode) == (2, 2)
    assert not (tmp_path / "d").exists()


def test_an_unknown_home_folder_is_a_clear_error():
    with pytest.raises(InputError, match="no known home folder"):
        clerkbench.load(dataset="~nobody-of-this-name/set")
