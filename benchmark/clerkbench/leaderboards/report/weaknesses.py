"""Each entry's traps and commonest mistakes."""

from collections import Counter
from typing import NamedTuple

from clerkbench.core.task import TRAP_TAG
from clerkbench.leaderboards.board import Board, TableRow, records
from clerkbench.leaderboards.report.results import failure_kinds
from clerkbench.leaderboards.scorecards import Scorecard

MOST_NAMED = 4


class Weaknesses(NamedTuple):
    by_task: dict[str, dict[str, dict[str, TableRow]]]  # Task, trap, entry: its row of by_tag.csv.
    traps: dict[str, list[TableRow]]  # By entry: those that lower its pass rate significantly, the largest drop first.
    mistakes: dict[str, list[tuple[str, int]]]  # By entry: the commonest kinds, and in how many replies.


def weaknesses(board: Board) -> Weaknesses:
    by_task: dict[str, dict[str, dict[str, TableRow]]] = {}
    costly: dict[str, list[TableRow]] = {scorecard.name: [] for scorecard in board.scorecards}
    # Imported documents have no traps. Their tags are their owner's, whatever they are called.
    for row in [] if board.scope.imported else records(board.by_tag):
        if row["tag"].startswith(TRAP_TAG):
            row["trap"] = row["tag"].removeprefix(TRAP_TAG)
            by_task.setdefault(row["task"], {}).setdefault(row["trap"], {})[row["model"]] = row
            if row["significant"]:
                costly[row["model"]].append(row)
    traps = {name: sorted(rows, key=_drop, reverse=True)[:MOST_NAMED] for name, rows in costly.items()}
    return Weaknesses(by_task, traps, {card.name: _commonest_mistakes(card) for card in board.scorecards})


def _drop(row: TableRow) -> float:
    return float(row["pass_rate_without"] - row["pass_rate_with"])


def _commonest_mistakes(scorecard: Scorecard) -> list[tuple[str, int]]:
    failed = ~scorecard.replies["passed"].to_numpy(bool, na_value=True)
    kinds = " ".join(failure_kinds(scorecard)[failed]).split()
    return Counter(kinds).most_common(MOST_NAMED)
