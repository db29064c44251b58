"""From a journal to every file of its board."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from clerkbench.journal.standing import Journal
from clerkbench.leaderboards import tables
from clerkbench.leaderboards.board import Board, make_board
from clerkbench.leaderboards.decision import decision_json
from clerkbench.leaderboards.files import Content, csv_bytes, slug, write_files, writing_to
from clerkbench.leaderboards.mistakes_csv import MistakesCsv
from clerkbench.leaderboards.report.page import report_page
from clerkbench.leaderboards.scope import Scope, board_dataset, require_runs, scope_of_latest_run
from clerkbench.leaderboards.summary import markdown

__all__ = ["Board", "board_files", "build_board"]

# Not every board has them, and one from an earlier board would mislead.
OCCASIONAL_FILES = {"decision.json", "by_field.csv", "straight_through.csv", "key_suspects.csv", "twins.csv"}


def build_board(
    out: Path, scope: Scope | None = None, models: Sequence[str] = (), include_private: bool = False
) -> Board:
    """Grades the stored replies and writes the files. The scope defaults to the latest run's."""
    require_runs(out)
    scope = scope or scope_of_latest_run(out, board_dataset(out))
    dataset = scope.dataset
    special = [*filter(None, [scope.rank_by, "until decided" if scope.decision else None]), *models]
    # Shards finish together. Taking turns leaves the board of the one that read the journal last.
    with writing_to(out / "boards"), FileLock(out / "boards" / ".lock"):
        board = make_board(Journal(out, dataset), scope, models)
        files = board_files(board, include_private)
        for folder in (out, out / "boards" / slug(" ".join([dataset.manifest.label, scope.chosen, *special]))):
            write_files(folder, files)
            for name in OCCASIONAL_FILES - files.keys():
                (folder / name).unlink(missing_ok=True)
    return board


def board_files(board: Board, include_private: bool = False) -> dict[str, Content]:
    frames = {
        "leaderboard.csv": board.leaderboard,
        "by_task.csv": board.by_task,
        "by_tag.csv": board.by_tag,
        "pairs.csv": board.pairs,
        "episodes.csv": tables.episodes(board.scorecards),
    }
    occasional = {
        "by_field.csv": board.by_field,
        "straight_through.csv": board.straight_through,
        "twins.csv": board.twins,
    }
    frames |= {name: frame for name, frame in occasional.items() if len(frame)}
    if board.scope.imported:
        frames["key_suspects.csv"] = board.key_suspects
    pages: dict[str, Content] = {
        "leaderboard.md": markdown(board).encode(),
        "report.html": report_page(board.in_brief, include_private),
    }
    pages["mistakes.csv"] = MistakesCsv({card.name: card.packed_mistakes for card in board.own})
    if board.decision:
        pages["decision.json"] = decision_json(board.decision)
    return {name: csv_bytes(frame) for name, frame in frames.items()} | pages
