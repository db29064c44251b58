"""The tables that only a user's own documents have."""

from itertools import islice
from typing import NamedTuple

import pandas as pd

from clerkbench.leaderboards.board import Board, TableRow, records

MOST_RULES = 15
MOST_SUSPECTS = 50
MOST_TAGS = 40


class OwnTables(NamedTuple):
    fields: dict[str, dict[str, TableRow]]  # Field, entry: its row of by_field.csv. The weakest field comes first.
    tags: dict[str, dict[str, TableRow]]  # The same from by_tag.csv, the commonest first. They are private too.
    rules: list[TableRow]  # From straight_through.csv, the lowest bound on errors first.
    rule_count: int
    suspects: list[TableRow]  # From key_suspects.csv. None of them, where private values are withheld.
    suspect_count: int


def own_tables(board: Board, withheld: bool) -> OwnTables:
    models = {card.name for card in board.scorecards if card.kind == "model"}
    fields = _grouped(board.by_field, "field", models)
    tags = (
        {}
        if withheld
        else _grouped(board.by_tag.sort_values("episodes", ascending=False, kind="stable"), "tag", models)
    )
    rules = records(board.straight_through.sort_values("silent_error_rate_high", kind="stable"))
    rules = [rule for rule in rules if {rule["model"], rule["other"] or rule["model"]} <= models]
    return OwnTables(
        fields=dict(sorted(fields.items(), key=lambda item: sum(row["accuracy"] for row in item[1].values()))),
        tags=dict(islice(tags.items(), MOST_TAGS)),
        rules=rules[:MOST_RULES],
        rule_count=len(rules),
        suspects=[] if withheld else records(board.key_suspects[:MOST_SUSPECTS]),
        suspect_count=len(board.key_suspects),
    )


def _grouped(table: pd.DataFrame, column: str, models: set[str]) -> dict[str, dict[str, TableRow]]:
    groups: dict[str, dict[str, TableRow]] = {}
    for row in records(table):
        if row["model"] in models:
            groups.setdefault(row[column], {})[row["model"]] = row
    return groups
