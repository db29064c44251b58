"""From a journal to every file of its board."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.selection import Selection
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards import tables
from clerkbench.leaderboards.board import Board, make_board
from clerkbench.leaderboards.files import csv_bytes, slug, write_files, writing_to
from clerkbench.leaderboards.report.page import report_page
from clerkbench.leaderboards.scope import Scope, board_dataset, board_selection, require_runs
from clerkbench.leaderboards.summary import markdown

__all__ = ["Board", "board_files", "build_board"]


def build_board(
    out: Path,
    dataset: Dataset | None = None,
    selection: Selection | None = None,
    models: Sequence[str] = (),
    include_private: bool = False,
) -> Board:
    """Grades the stored replies and writes the files. Dataset and selection default to the latest run's."""
    require_runs(out)
    dataset = dataset or board_dataset(out)
    scope = Scope(dataset, selection or board_selection(out, dataset))
    # Shards finish together. Taking turns leaves the board of the one that read the journal last.
    with writing_to(out / "boards"), FileLock(out / "boards" / ".lock"):
        board = make_board(Journal(out, dataset), scope, models)
        files = board_files(board, include_private)
        write_files(out, files)
        write_files(out / "boards" / slug(" ".join([dataset.manifest.label, str(scope.selection), *models])), files)
    return board


def board_files(board: Board, include_private: bool = False) -> dict[str, bytes]:
    frames = {
        "leaderboard.csv": board.leaderboard,
        "by_task.csv": board.by_task,
        "by_tag.csv": board.by_tag,
        "pairs.csv": board.pairs,
        "episodes.csv": tables.episodes(board.scorecards),
    }
    pages = {"leaderboard.md": markdown(board).encode(), "report.html": report_page(board, include_private)}
    return {name: csv_bytes(frame) for name, frame in frames.items()} | pages
