"""Scans and a user's own dataset, in the environment, TRL and Inspect."""

import json
from dataclasses import replace
from io import BytesIO

import httpx
import pytest
from openenv.core.generic_client import GenericEnvClient
from PIL import Image

import clerkbench
from clerkbench.core import errors
from clerkbench.dataset.releases import current_release
from clerkbench.dataset.writing import write_dataset
from clerkbench.env.loop import begin, reset
from clerkbench.env.openenv_adapter import ClerkEnvironment
from clerkbench.env.reset_arguments import Reset
from clerkbench.env.trl import reward, training_dataset


def uris(episode):
    return [page.data_uri() for page in episode.pages]


def test_a_fresh_scan_comes_as_pages(server, scan):
    with GenericEnvClient(base_url=server).sync() as env:
        seen = env.reset(track="scan", seed=0).observation
        assert (seen["track"], seen["pages"]) == ("scan", uris(scan))
        assert seen["prompt"] == f"{scan.instructions}\n\n{scan.documents}"
        assert env.step({"reply": scan.answer}).reward == 1


@pytest.mark.parametrize("name", current_release("scan").tasks)
def test_no_field_of_a_scans_observation_tells_of_its_documents(name, scan):
    """Under one prompt and one set of pages, two different cases must look the same."""
    asked = Reset.read({"task_name": name, "track": "scan", "episode_id": "mine"})
    words = {"instructions": "Rules.", "documents": "See the pictures.", "pages": scan.pages}
    plays = [begin(asked, replace(clerkbench.generate(name, "easy", key), **words)) for key in (1, 2)]
    one, other = ([play.observation, play.step({}), play.state] for play in plays)
    assert one == other


def test_without_the_extra_a_frozen_scan_plays_and_a_fresh_one_says_what_to_install(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    frozen = clerkbench.load("form_filling", "hard", track="scan")[2]
    play = reset(task_name="form_filling", track="scan", split="test", seed=2)
    assert play.observation["pages"] == uris(frozen)
    assert play.step({"reply": frozen.answer}).reward == 1
    for fresh in (reset, training_dataset):
        with pytest.raises(clerkbench.InputError, match=r'pip install "\.\[scan\]"'):
            fresh(track="scan")


def test_own_data_plays_in_process_and_on_a_server(own_data, own_server):
    with GenericEnvClient(base_url=own_server).sync() as env:
        for seed, episode in enumerate(clerkbench.load(dataset=own_data)):
            play, seen = reset(dataset=own_data, seed=seed), env.reset(seed=seed).observation
            assert seen["pages"] == play.observation["pages"] == uris(episode)
            assert ("raw_text" in seen) == (not episode.pages)
            assert seen["remaining_fields"] == []  # A step cannot carry line items.
            wrong = json.dumps(json.loads(episode.answer) | {"total": 1})
            expected = clerkbench.grade(episode, wrong).score
            assert 0 < env.step({"reply": wrong}).reward == play.step({"reply": wrong}).reward == expected < 1
    assert [task["task_name"] for task in httpx.get(f"{own_server}/tasks").json()] == ["invoice_extraction"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": 2}, "0 to 1"),
        ({"task_name": "invoice_audit"}, "Choose from: invoice_extraction"),
        ({"track": "agent"}, "track for this dataset"),
        ({"split": "train"}, "Its splits: test"),
    ],
)
def test_what_own_data_lacks_is_explained(own_data, arguments, message):
    with pytest.raises(clerkbench.InputError, match=message):
        reset(dataset=own_data, **arguments)


def test_a_dataset_that_is_written_again_is_read_again(tmp_path):
    for key in (1, 2):
        episode = clerkbench.generate("scheme_ranking", "easy", key)
        write_dataset(tmp_path, "mine", "generated", [("train", episode)])
        assert reset(dataset=tmp_path).observation["prompt"].endswith(episode.documents)


def test_no_client_can_name_a_path_on_the_server(server, own_data):
    path = {"dataset": str(own_data)}
    assert "serve --dataset" in httpx.post(f"{server}/reset", json=path).json()["detail"]
    with GenericEnvClient(base_url=server).sync() as env, pytest.raises(RuntimeError, match="serve --dataset"):
        env.reset(**path)
    with pytest.raises(clerkbench.InputError, match="serve --dataset"):
        ClerkEnvironment().reset(**path)


def test_trl_gets_pages_as_images(own_data):
    fresh = clerkbench.generate("invoice_extraction", "easy", "0.0", track="scan")
    for rows, episodes in [
        (training_dataset("invoice_extraction", "easy", 1, track="scan"), [fresh]),
        (training_dataset(dataset=own_data), clerkbench.load(dataset=own_data)),
    ]:
        for row, episode in zip(rows, episodes, strict=True):
            pixels = [Image.open(BytesIO(page.read())).tobytes() for page in episode.pages]
            assert [image.tobytes() for image in row["images"]] == pixels
            assert row["prompt"][-1] == {"role": "user", "content": episode.documents}
        assert reward(completions=rows["answer"], **rows.to_dict()) == [1] * len(episodes)
    assert "images" not in training_dataset("invoice_extraction", "easy", 1).column_names


def test_trl_is_not_given_the_benchmark_to_train_on():
    with pytest.raises(clerkbench.InputError, match="the benchmark itself"):
        training_dataset(dataset=current_release().path)


def test_inspect_sends_the_pages_before_the_words(scan_data, scan, run_inspect):
    log, (request,) = run_inspect(scan.task, scan_data, lambda _: scan.answer)
    assert (request.images, request.prompt) == ([page.read() for page in scan.pages], scan.documents)
    assert request.body["messages"][-1]["content"][-1]["type"] == "text"
    assert log.samples[0].scores["exact_grader"].value["score"] == 1
