"""A copy of a board that can be shared: its own replies, and nothing about the machines that made them."""

from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from clerkbench.core.errors import InputError
from clerkbench.dataset.loading import Dataset
from clerkbench.journal.reading import journal_files, runs_folder
from clerkbench.journal.records import Entry, Reply, Run
from clerkbench.journal.standing import PUBLISHED_JOURNAL, Journal
from clerkbench.journal.writing import JournalWriter
from clerkbench.leaderboards.board import Board, make_board
from clerkbench.leaderboards.build import OCCASIONAL_FILES, board_files
from clerkbench.leaderboards.fair_try_notes import FairTryCheck
from clerkbench.leaderboards.files import write_files, writing_to
from clerkbench.leaderboards.redaction import Redactor
from clerkbench.leaderboards.scope import scope_of_latest_run

# All that is shared of a private dataset. The other files hold its values, its file names or its owner's tags.
SCORES_ONLY = {"leaderboard.csv", "leaderboard.md", "report.html", "decision.json", "by_task.csv", "pairs.csv"}
SCORES_ONLY |= {"by_field.csv", "straight_through.csv", "twins.csv"}


def publish(board: Board, folder: Path) -> None:
    """The files are made from the shared journal, so that grading it again gives the same ones."""
    _check_target(folder, board.out)
    dataset = board.scope.dataset
    with TemporaryDirectory() as scratch:
        journal = _write_journal(board, Path(scratch))
        name = f"{PUBLISHED_JOURNAL}-{sha256(journal.read_bytes()).hexdigest()[:8]}.jsonl"
        journal = journal.rename(journal.with_name(name))
        scope = scope_of_latest_run(Path(scratch), dataset)
        files = board_files(make_board(Journal(Path(scratch), dataset), scope))
        if dataset.manifest.private:
            shareable = SCORES_ONLY if scope.imported else SCORES_ONLY | {"by_tag.csv"}
            files = {name: content for name, content in files.items() if name in shareable}
        else:
            files[f"{runs_folder(Path()).name}/{name}"] = journal.read_bytes()
    if _shared_source(dataset) == "dataset" and not dataset.manifest.private:
        dataset.copy_to(folder / "dataset")
    write_files(folder, files)
    with writing_to(folder):
        for stale in {
            *(folder / name for name in ("episodes.csv", "mistakes.csv", "by_tag.csv", *OCCASIONAL_FILES)),
            *(file.path for file in journal_files(folder)),
        }:
            if stale.relative_to(folder).as_posix() not in files:
                stale.unlink(missing_ok=True)


def _check_target(folder: Path, out: Path) -> None:
    if folder.resolve() == out.resolve() or folder.resolve().is_relative_to(runs_folder(out).resolve()):
        raise InputError(f"Publish to another folder than {folder}, which belongs to the journal.")
    if not all(file.path.name.startswith(PUBLISHED_JOURNAL) for file in journal_files(folder)):
        raise InputError(f"{folder} holds runs that were not published. Publish to another folder.")
    if (folder / "boards").exists():
        raise InputError(
            f"{folder / 'boards'} holds boards that were not published. Remove it, or choose another folder."
        )


def _shared_source(dataset: Dataset) -> str | None:
    """Shipped releases and Hub datasets go by name. Any other is copied into the folder."""
    if dataset.source is None or dataset.source.startswith("hf:"):
        return dataset.source
    return None if dataset.shipped else "dataset"


def _write_journal(board: Board, out: Path) -> Path:
    own = [scorecard for scorecard in board.own if len(scorecard.replies)]
    if not own:
        raise InputError("No entry has a reply to these episodes, so there is nothing to publish.")
    redactor, latest = Redactor(board.journal), board.journal.files[-1].run
    entries = {scorecard.name: scorecard.entry for scorecard in own}
    shared = dict(zip(entries, redactor.entries(own), strict=True))
    if board.scope.decision and not board.decision:
        raise InputError("A decision is published with all its entries. Leave out --model, or choose episodes.")
    decision = board.decision and board.decision.renamed({name: entry.id for name, entry in shared.items()})
    run = Run(
        version=latest.version,
        litellm=latest.litellm,
        started=latest.started,
        dataset=board.journal.digest,
        source=_shared_source(board.scope.dataset),
        selection=board.scope.selection,
        rank_by=board.scope.metric,
        fields=list(board.scope.fields),
        unsure_twins=[shared[found.scans.name].id for found in board.twin_replies if found.unsure],
        decision=decision,
        entries=list(shared.values()),
    )
    with JournalWriter(out, run) as writer:
        for name, turn in _turns(board, entries):
            writer.append(redactor.reply(turn, shared[name]))
    return writer.path


def _turns(board: Board, entries: Mapping[str, Entry]) -> Iterator[tuple[str, Reply]]:
    """Each with its entry's name: those on the board's episodes, and then those on their text twins."""
    for name, tries in board.journal.replies(entries, set(board.scope.positions)):
        for turn in FairTryCheck(board.journal, entries[name], board.scope).judged_turns(tries):
            yield name, turn
    for twins in board.twin_replies:
        for turn in FairTryCheck(twins.journal, twins.entry, twins.scope).judged_turns(twins.tries()):
            yield twins.scans.name, turn
