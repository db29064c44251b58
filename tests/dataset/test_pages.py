"""Datasets whose episodes have page images."""

import json
import pickle
import tracemalloc
from dataclasses import replace
from functools import partial
from hashlib import sha256
from io import BytesIO
from random import Random

import pyarrow.parquet as pq
import pytest

import clerkbench
from clerkbench import InputError
from clerkbench.core.messages import Page
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.verification import verify
from clerkbench.dataset.writing import write_dataset

FILE = "test/invoice_extraction-easy.parquet"


def noise(seed, size):
    return Random(seed).randbytes(size)


def page(seed, size=2000):
    return Page(sha256(noise(seed, size)).hexdigest(), 30, 40, "image/jpeg", partial(noise, seed, size))


def episode(key, *pages, twin=None, task="invoice_extraction"):
    return replace(clerkbench.generate(task, "easy", key), pages=pages, twin=twin)


def write(folder, episodes):
    return write_dataset(folder, "small", "imported", (("test", each) for each in episodes))


def images(episodes):
    return [[page.read() for page in each.pages] for each in episodes]


def test_text_and_pages_come_back_in_any_mix(tmp_path):
    episodes = [episode(0, task="invoice_audit"), episode(1), episode(2, page(1), page(2), twin="t"), episode(3)]
    episodes += [episode(key, page(key, 600_000), page(-key * 9)) for key in range(4, 9)]
    manifest = write(tmp_path / "set", episodes)
    loaded = pickle.loads(pickle.dumps(clerkbench.load(dataset=tmp_path / "set")))
    assert (manifest.format, loaded, images(loaded)) == (2, episodes, images(episodes))
    assert pq.read_metadata(tmp_path / "set" / FILE).num_row_groups == 3
    assert len([path for path in (tmp_path / "set").rglob("*") if path.is_file()]) == 4
    assert open_dataset(tmp_path / "set").copy_to(tmp_path / "copy").digest == manifest.digest


def test_text_alone_stays_in_format_1(tmp_path):
    write(tmp_path, [episode(1)])
    stored = json.loads((tmp_path / "manifest.json").read_bytes())
    assert (stored["format"], "track" in stored) == (1, False)
    assert "images" not in pq.read_schema(tmp_path / FILE).names


def test_the_digest_covers_pages_and_twins(tmp_path):
    one, two = page(1), page(2)
    variants = [episode(1, *pages) for pages in ([], [one], [two], [one, two], [two, one], [replace(one, width=31)])]
    variants += [episode(1, one, twin="a"), episode(1, twin="a")]
    assert len({write(tmp_path, [variant]).digest for variant in variants}) == len(variants)


def test_a_damaged_image_is_found_when_it_is_read(tmp_path):
    write(tmp_path, [episode(1, page(1, 200_000))])
    assert dict(verify(tmp_path))["Hashes match"].holds
    data = bytearray((tmp_path / FILE).read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / FILE).write_bytes(data)
    (loaded,) = clerkbench.load(dataset=tmp_path)
    with pytest.raises(InputError, match="does not match its hash"):
        clerkbench.render(loaded)
    assert dict(verify(tmp_path))["Hashes match"].holds is False


def test_no_changed_byte_gives_other_episodes(tmp_path):
    episodes = [episode(1, page(1), twin="t"), episode(2, page(2))]
    write(tmp_path, episodes)
    clean, refused = (tmp_path / FILE).read_bytes(), 0
    for position in range(0, len(clean), len(clean) // 300):
        (tmp_path / FILE).write_bytes(clean[:position] + bytes([clean[position] ^ 1]) + clean[position + 1 :])
        try:
            loaded = clerkbench.load(dataset=tmp_path)
            assert (loaded, images(loaded)) == (episodes, images(episodes))
        except InputError:
            refused += 1
    assert refused > 100


def test_a_page_that_is_not_its_hash_is_not_written(tmp_path):
    with pytest.raises(InputError, match=r"Page 1 of .* changed"):
        write(tmp_path, [episode(1, replace(page(1), read=page(2).read))])
    assert not list(tmp_path.iterdir())


def test_images_are_never_all_in_memory(tmp_path):
    episodes = [episode(key, page(key, 500_000)) for key in range(40)]
    write(tmp_path, episodes[:1])  # Imports and templates are not to be counted.
    tracemalloc.start()
    try:
        write(tmp_path, episodes)
        total = sum(len(each.pages[0].read()) for each in clerkbench.load(dataset=tmp_path))
        assert tracemalloc.get_traced_memory()[1] < total / 4
    finally:
        tracemalloc.stop()


def test_hugging_face_datasets_sees_images(tmp_path):
    datasets, pillow = pytest.importorskip("datasets"), pytest.importorskip("PIL.Image")
    pillow.new("RGB", (30, 40)).save(file := BytesIO(), "PNG")
    picture = Page(sha256(file.getvalue()).hexdigest(), 30, 40, "image/png", file.getvalue)
    write(tmp_path / "set", [episode(0, task="invoice_audit"), episode(1, picture)])
    rows = datasets.load_dataset(str(tmp_path / "set"), split="test", cache_dir=str(tmp_path / "cache"))
    assert [[image.size for image in row["images"]] for row in rows] == [[], [(30, 40)]]
