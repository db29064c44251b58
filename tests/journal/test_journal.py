import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from clerkbench import InputError
from clerkbench.dataset.selection import Selection
from clerkbench.journal.reading import read_replies, read_runs
from clerkbench.journal.records import Entry, Reply, Run
from clerkbench.journal.standing import Journal
from clerkbench.journal.writing import JournalWriter

# As format 1 wrote it. Every later release must read this.
FORMAT_1 = """\
{"type": "run", "format": 1, "version": "0.1.0", "started": "2027-01-02T10:00:00+00:00", "dataset": "d", \
"source": null, "selection": {"tasks": [], "difficulties": ["easy"], "split": "test", "limit": 1}, \
"entries": [{"id": "e", "model": "m", "name": "m"}]}
{"type": "reply", "key": "k", "entry": "e", "episode_id": "x", "repeat": 0, "at": "2027-01-02T10:00:01+00:00", \
"ending": "complete", "text": "\\u20b9 \\ud800", "redo": false}
{"type": "finished", "entry": "e"}
"""


def write(out, minute, *replies, measurement="", dataset="d"):
    at = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=minute)
    entries = [Entry(id="e", model="m", name="m", measurement=measurement)]
    run = Run(version="0", started=at, dataset=dataset, source=None, selection=Selection(), entries=entries)
    with JournalWriter(out, run) as journal:
        for reply in replies:
            journal.append(
                Reply(**{"key": "k", "entry": "e", "episode_id": "x", "ending": "complete", "at": at} | reply)
            )
    return journal.path


def texts(out):
    journal = Journal(out, SimpleNamespace(manifest=SimpleNamespace(digest="d", origin="generated"), source=None))
    standing = journal.standing(journal.entries()).get("e", {})
    return [reply.text for reply in read_replies(standing.values())]


@pytest.mark.parametrize(
    ("earlier", "later", "stands"),
    [
        ({}, {}, "earlier"),
        ({}, {"redo": True}, "later"),
        ({}, {"key": "other"}, "later"),
        ({"ending": "provider_error"}, {}, "later"),
        ({}, {"ending": "provider_error", "redo": True}, "earlier"),
    ],
)
def test_which_of_two_replies_stands(tmp_path, earlier, later, stands):
    write(tmp_path, 2, later | {"text": "later"})
    write(tmp_path, 1, earlier | {"text": "earlier"})
    assert texts(tmp_path) == [stands]


def test_measurements_and_datasets_do_not_mix(tmp_path):
    write(tmp_path, 1, {"text": "old"}, {"text": "old", "episode_id": "y"}, measurement="a")
    write(tmp_path, 2, {"text": "new"}, measurement="b")
    write(tmp_path, 3, {"text": "elsewhere"}, measurement="c", dataset="other")
    assert texts(tmp_path) == ["new"]


@pytest.mark.parametrize(
    "saved", [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n"), FORMAT_1 + '{"type": "news"}\n']
)
def test_format_1_opens_wherever_it_was_copied(tmp_path, saved):
    (tmp_path / "runs" / "colleague").mkdir(parents=True)
    (tmp_path / "runs" / "colleague" / "a.jsonl").write_bytes(saved.encode())
    (tmp_path / "runs" / "._a.jsonl").write_bytes(b"\0\5\n")
    assert texts(tmp_path) == ["₹ \ud800"]
    assert read_runs(tmp_path)[0].selection == Selection(difficulties=("easy",), limit=1)


def test_a_file_cut_anywhere_keeps_its_whole_lines(tmp_path):
    path = write(tmp_path, 1, {"text": "a"}, {"text": "b", "episode_id": "y"})
    whole = path.read_bytes()
    for size in [*range(0, len(whole), 17), len(whole) - 1]:
        path.write_bytes(whole[:size])
        assert len(texts(tmp_path)) == max(0, whole[: size + 1].count(b"\n") - 1)


def test_a_damaged_line_is_named_and_costs_only_itself(tmp_path, caplog):
    path = write(tmp_path, 1, {"text": "a"}, {"text": "b", "episode_id": "y"})
    path.write_text(path.read_text().replace('"a"', '"a'))
    assert texts(tmp_path) == ["b"]
    assert "line 2, is damaged" in caplog.text


@pytest.mark.parametrize(("first", "message"), [({"format": 3}, "Upgrade"), ({"id": "x"}, "does not start as")])
def test_a_file_that_cannot_be_read_is_never_passed_over(tmp_path, first, message):
    write(tmp_path, 1).write_text(json.dumps(first) + "\n")
    with pytest.raises(InputError, match=message):
        read_runs(tmp_path)
