"""Taking replies that were made elsewhere into the journal."""

from collections import Counter
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from clerkbench.core.errors import InputError
from clerkbench.core.jsontext import to_json
from clerkbench.core.terminal import count
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.selection import Selection
from clerkbench.importing.table_files import Row, is_blank, read_table
from clerkbench.journal.additions import Addition, addition
from clerkbench.journal.keys import key_without_request, made_elsewhere_id
from clerkbench.journal.reading import Slot
from clerkbench.journal.records import Entry, Reply, Run
from clerkbench.journal.standing import Journal
from clerkbench.journal.writing import JournalWriter
from clerkbench.leaderboards.scope import board_selection
from clerkbench.leaderboards.text import listed

MOST_TRIES = 1000


class ImportedReplies(NamedTuple):
    entry: Entry
    selection: Selection  # The board's, which these replies never narrow.
    episode_ids: set[str]
    replaces_earlier: bool  # The file contradicts replies stored under this name, so it stands alone.


def import_replies(path: Path, name: str, out: Path, dataset: Dataset) -> ImportedReplies:
    """A further file under the same name adds to the entry, unless it changes a reply that is already there."""
    name = name.strip()
    if not name or name.casefold().startswith("baseline/"):
        raise InputError("Give --name the model's name: it cannot be empty, or start with baseline/.")
    texts = _read_texts(path)
    episode_ids = list(dict.fromkeys(slot.episode_id for slot in texts))
    split = _split_of(episode_ids, dataset, path)
    selection = board_selection(out, dataset)
    if selection.split != split:
        selection = Selection(split=split)

    repeats = 1 + max(slot.repeat for slot in texts)
    entry = Entry(id=made_elsewhere_id(name), model=name, name=name, repeats=repeats)
    added = addition(Journal(out, dataset), entry, texts)
    _store(added, out, dataset, Selection(split=split))
    return ImportedReplies(added.entry, selection, set(episode_ids), added.replaces_earlier)


def _store(added: Addition, out: Path, dataset: Dataset, selection: Selection) -> None:
    run = Run(
        version=version("clerkbench"),
        started=datetime.now(UTC),
        dataset=dataset.manifest.digest,
        source=dataset.source,
        selection=selection,
        sets_selection=False,
        entries=[added.entry],
    )
    with JournalWriter(out, run) as writer:
        for (episode_id, repeat), text in added.texts.items():
            reply = Reply(
                key=key_without_request(added.entry.id, episode_id, repeat),
                entry=added.entry.id,
                episode_id=episode_id,
                repeat=repeat,
                at=run.started,
                ending="complete",
                text=text,
            )
            writer.append(reply)


def _read_texts(path: Path) -> dict[Slot, str]:
    table = read_table(path, [("id", "episode_id"), ("reply",)])
    id_column = "id" if "id" in table.columns else "episodeid"
    if blank := [str(row.number) for row in table.rows if is_blank(row.cells[id_column])]:
        raise InputError(f"{path} has no id in {count(len(blank), 'row')}: {listed(blank)}.")
    tries = [_repeat(row, path) for row in table.rows]
    first = min(min(tries), 1)  # People count tries from 0 or from 1.
    slots = [Slot(str(row.cells[id_column]).strip(), n - first) for row, n in zip(table.rows, tries, strict=True)]
    if repeated := list(dict.fromkeys(slot.episode_id for slot, times in Counter(slots).items() if times > 1)):
        raise InputError(
            f"{path} repeats {count(len(repeated), 'id')}: {listed(repeated)}. "
            "Keep one reply for each, or number the tries in a column named repeat."
        )
    cells = {slot: row.cells["reply"] for slot, row in zip(slots, table.rows, strict=True)}
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        cells = {slot: "" if cell is None else cell for slot, cell in cells.items()}  # As its CSV would have it.
    # A null is what a failed call leaves. It is no reply, and must not score 0.
    replies = {
        slot: cell if isinstance(cell, str) else to_json(cell) for slot, cell in cells.items() if cell is not None
    }
    if not replies:
        raise InputError(f"Every reply in {path} is null.")
    return replies


def _repeat(row: Row, path: Path) -> int:
    cell = str(row.cells.get("repeat", 0)).strip().removesuffix(".0")
    if not (cell.isdecimal() and len(cell) < 10 and int(cell) <= MOST_TRIES):
        raise InputError(f"{path}, row {row.number}: repeat must be a whole number from 0 to {MOST_TRIES}.")
    return int(cell)


def _split_of(episode_ids: list[str], dataset: Dataset, path: Path) -> str:
    splits = {episode.id: split for split, episode in dataset.rows()}
    if unknown := [episode_id for episode_id in episode_ids if episode_id not in splits]:
        raise InputError(
            f"{path} has {count(len(unknown), 'id')} that the dataset {dataset.manifest.label} lacks: "
            f"{listed(unknown)}. Nothing was stored. For replies to another dataset, give --dataset."
        )
    return Counter(splits[episode_id] for episode_id in episode_ids).most_common(1)[0][0]
