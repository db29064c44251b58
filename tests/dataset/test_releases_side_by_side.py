"""A later release, or a release on another track, moves nothing that an earlier one gave."""

import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import clerkbench
from clerkbench import InputError, tasks
from clerkbench.cli.app import app
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.dataset import releases, selection, verification
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.writing import write_dataset
from clerkbench.env.loop import reset
from clerkbench.env.reset_arguments import Reset
from clerkbench.env.trl import training_dataset
from clerkbench.episodes.baselines import BASELINES

V1 = releases.RELEASES[0]
OLD, EXTRA = "invoice_extraction", "receipt_extraction"


def cli(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def blind_reply(dataset):
    return BASELINES["baseline/blind"](dataset.dev_episodes)(clerkbench.generate(OLD, "easy", 0))


@pytest.fixture
def ship(tmp_path, monkeypatch):
    """Registers one more task, and ships it in a release that has other episodes of an old task."""

    def add_release(track, name):
        task = type("Receipts", (type(tasks.get_task(OLD)),), {"name": EXTRA})()
        monkeypatch.setitem(sys.modules, "clerkbench.tasks.receipts.task", SimpleNamespace(TASK=task))
        monkeypatch.setitem(sys.modules, "clerkbench.tasks.receipts", SimpleNamespace(TASK=task))
        monkeypatch.setitem(tasks._MODULES, EXTRA, "receipts")
        for module in (tasks, selection):
            monkeypatch.setattr(module, "TASK_NAMES", tuple(tasks._MODULES))
        rows = [
            (split, replace(clerkbench.generate(OLD, "easy", key := f"{each}-{split}-{n}"), task=each, id=key))
            for split in ("test", "dev")
            for each in (OLD, EXTRA)
            for n in range(3)
        ]
        write_dataset(tmp_path / name, name, "release", rows, track)
        row = releases.Release(track, name, str(tmp_path / name), (OLD, EXTRA), {"test": 3, "dev": 3})
        monkeypatch.setattr(releases, "RELEASES", [*releases.RELEASES, row])

    yield add_release
    tasks.get_task.cache_clear()


def test_v1s_journal_and_baselines_outlive_v2(ship, tmp_path):
    options = {"out": tmp_path / "out", "limit": 24}
    before = clerkbench.run(**options)
    journal = {path: path.read_bytes() for path in options["out"].rglob("*.jsonl")}
    assert json.loads(next(iter(journal.values())).splitlines()[0])["source"] is None
    board = clerkbench.leaderboard(options["out"])
    write_dataset(tmp_path / "made", "made", "generated", [("test", clerkbench.generate(OLD, "easy", 0))])
    fitted_on_v1 = blind_reply(open_dataset())

    ship("text", "clerkbench-v2")
    assert {episode.task for episode in clerkbench.load()} == {OLD, EXTRA}
    assert clerkbench.leaderboard(options["out"]).equals(board)
    again = clerkbench.run(dataset=V1.name, task=V1.tasks, **options | {"out": tmp_path / "again"})
    assert again[["model", "score"]].equals(before[["model", "score"]])
    assert open_dataset(V1.name).selection(V1.tasks) == selection.Selection()
    assert blind_reply(open_dataset(tmp_path / "made")) == fitted_on_v1 != blind_reply(open_dataset())


def test_verify_says_of_v1_what_it_said_before_v2(ship, monkeypatch):
    # Two episodes a cell are enough to go through every check.
    whole = verification.Dataset.rows
    monkeypatch.setattr(verification.Dataset, "rows", lambda self: (r for r in whole(self) if r[1].id[-3:] < "002"))
    monkeypatch.setattr(verification, "MIN_CELL_FOR_CEILINGS", 1)
    before = dict(verification.verify(None))
    assert None not in [check.holds for check in before.values()]
    ship("text", "clerkbench-v2")
    assert dict(verification.verify(V1.name)) == before


def test_another_track_changes_nothing_that_text_makes(ship, tmp_path):
    def made(folder):
        cli("dataset", "generate", "--out", tmp_path / folder, "--difficulty", "easy", "--limit", 9)
        return open_dataset(tmp_path / folder).manifest.digest, training_dataset(None, "easy", 9).to_list()

    before = made("before")
    ship("other", "clerkbench-other-v1")
    assert made("after") == before
    assert len(clerkbench.load(split="dev")) == len(V1.tasks) * len(DIFFICULTIES) * V1.sizes["dev"]


def test_a_task_of_one_track_implies_it(ship, tmp_path):
    ship("other", "clerkbench-other-v1")
    assert open_dataset(task=OLD).track == "text"
    assert open_dataset(task=[OLD, EXTRA]).track == open_dataset(track="Other").track == "other"
    assert len(clerkbench.load(EXTRA)) == len(clerkbench.load(OLD, track="other")) == 3
    assert Reset.read({"track": "other", "split": "dev", "seed": 0}).episode().id == f"{OLD}-dev-0"
    with pytest.raises(InputError, match="No one track has"):
        clerkbench.load([EXTRA, "invoice_audit"])
    with pytest.raises(InputError, match=f"text track does not have.*{EXTRA} is on other"):
        clerkbench.load([OLD, EXTRA], track="text")
    cli("dataset", "export", tmp_path / "copy", "--track", "other")
    assert open_dataset(tmp_path / "copy").shipped
    with pytest.raises(InputError, match="on the other track, not text"):
        clerkbench.load(dataset=tmp_path / "copy", track="text")


def test_each_track_has_its_own_board_in_one_folder(ship, tmp_path):
    ship("other", "clerkbench-other-v1")
    out = tmp_path / "out"
    clerkbench.run(task=EXTRA, out=out)
    cli("run", "--track", "text", "--task", OLD, "--limit", 3, "--out", out)
    assert "clerkbench-v1@" in cli("leaderboard", "--out", out)
    for arguments in (
        ["leaderboard", "--track", "other"],
        ["leaderboard", "--task", EXTRA],
        ["compare", "baseline/naive", "baseline/oracle", "--track", "other"],
        ["show", f"{EXTRA}-test-0", "--track", "other"],
    ):
        assert "clerkbench-other-v1@" in cli(*arguments, "--out", out)


@pytest.mark.parametrize("call", [clerkbench.load, clerkbench.run, training_dataset, reset])
def test_an_unknown_track_is_named(call):
    with pytest.raises(InputError, match=r"Unknown track 'audio'.*Choose from: text"):
        call(track="audio")


def test_a_row_and_a_build_ship_a_release(tmp_path, monkeypatch):
    row = releases.Release("other", "clerkbench-other-v1", str(tmp_path / "data"), (OLD,), {"test": 2, "dev": 1})
    monkeypatch.setattr(releases, "RELEASES", [row, V1])
    assert open_dataset().shipped  # A row whose folder is not built yet harms no other.
    cli("dataset", "build", "--track", "other", "--out", row.path)
    assert row.digest in cli("dataset", "build", "--track", "other")
    assert "FAILED" not in cli("dataset", "verify", "--track", "other")

    (tmp_path / "run.yaml").write_text("track: other\nmodels: [baseline/oracle]\n")
    assert clerkbench.run(config=tmp_path / "run.yaml", out=tmp_path / "a").episodes.item() == 6
    replies = (json.dumps({"id": e.id, "reply": e.answer}) for e in clerkbench.load(track="other"))
    (tmp_path / "replies.jsonl").write_text("\n".join(replies))
    graded = cli("grade", tmp_path / "replies.jsonl", "--name", "mine", "--track", "other", "--out", tmp_path / "b")
    assert row.name in graded

    monkeypatch.setattr(releases, "RELEASES", [replace(row, sizes={"test": 1}), V1])
    assert CliRunner().invoke(app, ["dataset", "build", "--track", "other"]).exit_code == 1
