"""From a journal to every file of its board."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from clerkbench.journal.standing import Journal
from clerkbench.leaderboards import tables
from clerkbench.leaderboards.board import Board, make_board
from clerkbench.leaderboards.decision import decision_json
from clerkbench.leaderboards.files import csv_bytes, slug, write_files, writing_to
from clerkbench.leaderboards.report.page import report_page
from clerkbench.leaderboards.scope import Scope, board_dataset, require_runs, scope_of_latest_run
from clerkbench.leaderboards.summary import markdown

__all__ = ["Board", "board_files", "build_board"]

OCCASIONAL_FILES = {"decision.json"}  # Not every board has them, and one from an earlier board would mislead.


def build_board(
    out: Path, scope: Scope | None = None, models: Sequence[str] = (), include_private: bool = False
) -> Board:
    """Grades the stored replies and writes the files. The scope defaults to the latest run's."""
    require_runs(out)
    scope = scope or scope_of_latest_run(out, board_dataset(out))
    dataset = scope.dataset
    special = [*filter(None, [scope.rank_by, scope.decision and "until decided"]), *models]
    # Shards finish together. Taking turns leaves the board of the one that read the journal last.
    with writing_to(out / "boards"), FileLock(out / "boards" / ".lock"):
        board = make_board(Journal(out, dataset), scope, models)
        files = board_files(board, include_private)
        write_files(out, files)
        for name in OCCASIONAL_FILES - files.keys():
            (out / name).unlink(missing_ok=True)
        write_files(out / "boards" / slug(" ".join([dataset.manifest.label, str(scope.selection), *special])), files)
    return board


def board_files(board: Board, include_private: bool = False) -> dict[str, bytes]:
    frames = {
        "leaderboard.csv": board.leaderboard,
        "by_task.csv": board.by_task,
        "by_tag.csv": board.by_tag,
        "pairs.csv": board.pairs,
        "episodes.csv": tables.episodes(board.scorecards),
    }
    pages = {"leaderboard.md": markdown(board).encode(), "report.html": report_page(board.in_brief, include_private)}
    if board.decision:
        pages["decision.json"] = decision_json(board.decision)
    return {name: csv_bytes(frame) for name, frame in frames.items()} | pages
