"""Scorecards kept from earlier boards, so that a new run grades only what is new. They are safe to delete.

One is used only while the code, the episodes, the entry and each of its journal's files are as they were.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from clerkbench.core.errors import InputError
from clerkbench.core.paths import shipped
from clerkbench.journal.keys import short_digest
from clerkbench.journal.records import Entry
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.files import write_files
from clerkbench.leaderboards.readings import Readings
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import REPLY_COLUMNS, Scorecard, score_entries


def cached_scorecards(journal: Journal, entries: Mapping[str, Entry], scope: Scope) -> list[Scorecard]:
    """What `score_entries` gives."""
    folder = journal.out / "boards" / ".cache"
    if not folder.parent.is_dir():  # No board is written here, as in a copy that is being published.
        return list(score_entries(journal, entries, scope))
    episodes = sha256(ascii([(episode.id, episode.solution) for episode in scope.episodes]).encode()).hexdigest()
    names = {name: f"{short_digest(entry.id, episodes)}.json" for name, entry in entries.items()}
    stamps = {name: _stamp(journal, entry) for name, entry in entries.items()}  # Before any reply is read.

    stored = {}
    for name in entries:
        with suppress(OSError, ValueError):
            check, _, text = (folder / names[name]).read_text("ascii").partition("\n")
            if check == _check(stamps[name], text):
                stored[name] = json.loads(text)
    cards = _scorecards(stored, entries, scope)

    for card in score_entries(journal, {name: entries[name] for name in entries if name not in cards}, scope):
        cards[card.name] = card
        # Where a score is withheld, it may be for a fault that passes, or that other replies show.
        withheld = card.replies["outcome"].eq("grader_error").any() or (card.notes and not card.complete)
        if stamps[card.name] and not withheld:
            text = _as_json(card)
            with suppress(InputError):  # The board itself says so, if the folder cannot be written.
                write_files(folder, {names[card.name]: f"{_check(stamps[card.name], text)}\n{text}".encode()})
    return [cards[name] for name in entries]


def _stamp(journal: Journal, entry: Entry) -> str | None:
    """None for the replies to an earlier import, since which of them count also depends on templates."""
    files = journal.files_of(entry)
    if any(file.run.dataset != journal.digest for file in files):
        return None
    return ascii([_code_stamp(), journal.digest, entry.model_dump(), [_file_stamp(file.path) for file in files]])


@cache
def _code_stamp() -> str:
    paths = [*Path(__file__).parents[1].rglob("*.py"), *shipped("prompts").rglob("*.j2")]
    return short_digest(sorted(map(_file_stamp, paths)))


def _file_stamp(path: Path) -> tuple[int, ...]:
    """No write, copy or replacement leaves all of these as they were."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _check(stamp: str | None, text: str) -> str:
    """It covers the text too, so that a damaged or edited file is passed over."""
    return sha256(f"{stamp}\n{text}".encode()).hexdigest()


def _as_json(card: Scorecard) -> str:
    rows = card.replies.astype(object).where(card.replies.notna(), None).to_numpy().tolist()
    details = {"notes": card.notes, "mistakes": card.packed_mistakes, "readings": card.readings}
    return json.dumps({"replies": rows} | details)


def _scorecards(stored: Mapping[str, Any], entries: Mapping[str, Entry], scope: Scope) -> dict[str, Scorecard]:
    # One frame for all, because making a frame costs far more than its rows do.
    rows = [row for found in stored.values() for row in found["replies"]]
    frame = pd.DataFrame(rows, columns=list(REPLY_COLUMNS), dtype=object).astype(REPLY_COLUMNS)
    cards, end = {}, 0
    for name, found in stored.items():
        start, end = end, end + len(found["replies"])
        replies = frame[start:end].reset_index(drop=True)
        details = found["notes"], found["mistakes"], found["readings"] and Readings(*found["readings"])
        cards[name] = Scorecard(name, entries[name].kind, entries[name], scope, replies, *details)
    return cards
