"""Taking replies that were made elsewhere into the journal."""

from collections import Counter
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.messages import text_of
from clerkbench.core.terminal import count
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.selection import Selection
from clerkbench.episodes.conversation import next_request, tools
from clerkbench.importing.batch_output import is_batch_file, read_batch_output
from clerkbench.importing.reply_rows import REPLY_COLUMNS, GivenReply, read_row
from clerkbench.importing.table_files import JSON_SUFFIXES, SPREADSHEET_CELL_LIMIT, Row, is_blank, read_table
from clerkbench.journal.additions import addition
from clerkbench.journal.keys import key_without_request, made_elsewhere_id
from clerkbench.journal.reading import Slot
from clerkbench.journal.records import Entry, Reply, Run, Try
from clerkbench.journal.standing import Journal
from clerkbench.journal.writing import JournalWriter
from clerkbench.leaderboards.scope import board_selection
from clerkbench.leaderboards.text import listed
from clerkbench.providers.endings import ending_of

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
    given = read_batch_output(path) if is_batch_file(path) else _read_file(path)
    episode_ids = list(dict.fromkeys(slot.episode_id for slot in given))
    split, episodes = _find_episodes(episode_ids, dataset, path)
    selection = board_selection(out, dataset)
    if selection.split != split:
        selection = Selection(split=split)

    now, repeats = datetime.now(UTC), 1 + max(slot.repeat for slot in given)
    entry = Entry(id=made_elsewhere_id(name), model=name, name=name, repeats=repeats)
    tries = {}
    for slot, reply in given.items():
        key = key_without_request(entry.id, *slot)
        blank = Reply(key=key, entry=entry.id, **slot._asdict(), at=now, ending="complete")
        tries[slot] = _as_try(reply, episodes[slot.episode_id], blank, path)
    added = addition(Journal(out, dataset), entry, tries)
    run = Run(
        version=version("clerkbench"),
        started=now,
        dataset=dataset.manifest.digest,
        source=dataset.source,
        selection=Selection(split=split),
        sets_selection=False,
        entries=[added.entry],
    )
    with JournalWriter(out, run) as writer:
        for turn in (turn for one in added.tries for turn in one.turns):
            writer.append(turn)
    return ImportedReplies(added.entry, selection, set(episode_ids), added.replaces_earlier)


def _as_try(given: GivenReply, episode: Episode, blank: Reply, path: Path) -> Try:
    ending = ending_of(given.finish_reason, None)
    agent = bool(tools(episode))
    if agent and given.only_text:
        raise InputError(
            f"{path} has a text for {episode.id}, which is graded by its tool calls. "
            "Give the whole conversation, as a list of OpenAI-style messages."
        )
    messages = given.messages if agent else given.messages[-1:]
    turns = []
    for turn, message in enumerate(messages):
        fields: dict[str, Any] = {"turn": turn, "follows": blank.at if turn else None, "text": text_of(message)}
        fields["message"] = message if agent or message.get("tool_calls") else None
        if turn < len(messages) - 1:
            fields |= {"continues": True} | dict.fromkeys(given.figures, 0)  # The row's figures are the whole try's.
        else:
            goes_on = agent and ending == "complete" and next_request(episode, messages) is not None
            fields |= {"continues": goes_on, "ending": ending, "finish_reason": given.finish_reason} | given.figures
        turns.append(blank.model_copy(update=fields))
    return Try.of(turns)


def _read_file(path: Path) -> dict[Slot, GivenReply]:
    table = read_table(path, [("id", "episode_id"), REPLY_COLUMNS])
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
    if path.suffix.lower() not in JSON_SUFFIXES and (cut := [str(row.number) for row in table.rows if _cut(row)]):
        raise InputError(
            f"{path}: a spreadsheet cut off the reply at {SPREADSHEET_CELL_LIMIT:,} characters in "
            f"{count(len(cut), 'row')}: {listed(cut)}. Nothing was stored. Export the replies again as JSONL."
        )
    replies = {slot: _read_row(row, path) for slot, row in zip(slots, table.rows, strict=True)}
    if not (replies := {slot: reply for slot, reply in replies.items() if reply}):
        raise InputError(f"Every reply in {path} is null, or ends in an error or an unknown finish_reason.")
    return replies


def _cut(row: Row) -> bool:
    """Excel counts an emoji as two characters, and libraries count it as one."""
    texts = [cell for name in REPLY_COLUMNS if isinstance(cell := row.cells.get(name), str)]
    return any(SPREADSHEET_CELL_LIMIT in (len(t), len(t.encode("utf-16-le", "replace")) // 2) for t in texts)


def _read_row(row: Row, path: Path) -> GivenReply | None:
    """None where the model did not get to finish, which is a missing reply."""
    cells = row.cells
    if path.suffix.lower() not in JSON_SUFFIXES and all(cells.get(name) is None for name in REPLY_COLUMNS):
        cells = cells | {"reply": ""}  # An empty cell of a workbook, as its CSV would have it.
    try:
        given = read_row(cells)
    except InputError as error:
        raise InputError(f"{path}, row {row.number}: {error}") from None
    ending = ending_of(given.finish_reason, None)
    if not given.messages and ending in ("truncated", "refused", "context_exceeded"):
        return given._replace(messages=[{"role": "assistant", "content": ""}], only_text=False)
    return given if given.messages and ending != "provider_error" else None


def _repeat(row: Row, path: Path) -> int:
    cell = str(row.cells.get("repeat", 0)).strip().removesuffix(".0")
    if not (cell.isdecimal() and len(cell) < 10 and int(cell) <= MOST_TRIES):
        raise InputError(f"{path}, row {row.number}: repeat must be a whole number from 0 to {MOST_TRIES}.")
    return int(cell)


def _find_episodes(episode_ids: list[str], dataset: Dataset, path: Path) -> tuple[str, dict[str, Episode]]:
    """The split that most of them are in, and the episodes by id."""
    wanted = set(episode_ids)
    rows = [(split, episode) for split, episode in dataset.rows() if episode.id in wanted]
    episodes = {episode.id: episode for _, episode in rows}
    if unknown := [episode_id for episode_id in episode_ids if episode_id not in episodes]:
        raise InputError(
            f"{path} has {count(len(unknown), 'id')} that the dataset {dataset.manifest.label} lacks: "
            f"{listed(unknown)}. Nothing was stored. For replies to another dataset, give --dataset."
        )
    return Counter(split for split, _ in rows).most_common(1)[0][0], episodes
