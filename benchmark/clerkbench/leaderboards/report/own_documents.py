"""The tables that only a user's own documents have."""

from typing import NamedTuple

from clerkbench.leaderboards.board import Board, records
from clerkbench.leaderboards.report.charts import Row

MOST_RULES = 15
MOST_SUSPECTS = 50


class OwnTables(NamedTuple):
    fields: dict[str, dict[str, Row]]  # Field, entry: its row of by_field.csv. The weakest field comes first.
    rules: list[Row]  # From straight_through.csv, the lowest bound on errors first.
    rule_count: int
    suspects: list[Row]  # From key_suspects.csv. None of them, where private values are withheld.
    suspect_count: int


def own_tables(board: Board, withheld: bool) -> OwnTables:
    models = {card.name for card in board.scorecards if card.kind == "model"}
    fields: dict[str, dict[str, Row]] = {}
    for row in records(board.by_field):
        if row["model"] in models:
            fields.setdefault(row["field"], {})[row["model"]] = row
    weakest_first = sorted(fields, key=lambda field: sum(row["accuracy"] for row in fields[field].values()))
    rules = records(board.straight_through.sort_values("silent_error_rate_high", kind="stable"))
    rules = [rule for rule in rules if {rule["model"], rule["other"] or rule["model"]} <= models]
    suspects = [] if withheld else records(board.key_suspects[:MOST_SUSPECTS])
    return OwnTables(
        {field: fields[field] for field in weakest_first},
        rules[:MOST_RULES],
        len(rules),
        suspects,
        len(board.key_suspects),
    )
