"""A board: every entry scored on the same episodes, and the tables that follow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from clerkbench.core.errors import InputError
from clerkbench.journal.records import Decision, Entry
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards import field_tables, tables
from clerkbench.leaderboards.by_tag import by_tag
from clerkbench.leaderboards.cache import cached_scorecards
from clerkbench.leaderboards.names import find_name, named_entries
from clerkbench.leaderboards.reference_rows import published_entries, published_scorecards
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import Scorecard
from clerkbench.leaderboards.twins import TwinReplies, find_twin_replies, twins_table

EARLIER_SHOWN = 5

TableRow = dict[str, Any]  # Of any of a board's tables, by column.


@dataclass(frozen=True)
class Board:
    journal: Journal
    scope: Scope
    scorecards: list[Scorecard]  # In the leaderboard's order.
    leaderboard: pd.DataFrame
    pairs: pd.DataFrame
    chosen: bool  # The user named its entries.
    left_out: int = 0  # Earlier measurements that are in the CSV files only.

    @property
    def out(self) -> Path:
        return self.journal.out

    @property
    def incomplete(self) -> list[str]:
        """The ids of the entries that lack a score. An earlier measurement, which none can finish, must be named."""
        lacking = [scorecard.entry for scorecard in self.scorecards if not (scorecard.complete or scorecard.dropped)]
        return [entry.id for entry in lacking if self.chosen or not entry.measured]

    @cached_property
    def decision(self) -> Decision | None:
        """With names in the place of ids. None unless all its entries are on this board."""
        decision, names = self.scope.decision, {scorecard.entry.id: scorecard.name for scorecard in self.scorecards}
        return decision.renamed(names) if decision and names.keys() >= {*decision.kept, *decision.dropped} else None

    @cached_property
    def in_brief(self) -> "Board":
        """For people to read: of the earlier measurements, only the newest few that have a score."""
        earlier = {card.name: card.entry.measured for card in self.scorecards if card.entry.measured}
        scored = [card.name for card in self.scorecards if card.name in earlier and card.complete]
        left_out = earlier.keys() - sorted(scored, key=earlier.__getitem__)[-EARLIER_SHOWN:]
        shown = [card for card in self.scorecards if card.name not in left_out]
        if self.chosen or not left_out or all(card.kind == "published" for card in shown):
            return self
        rows = self.leaderboard[~self.leaderboard["model"].isin(left_out)].reset_index(drop=True)
        return replace(self, scorecards=shown, leaderboard=rows, left_out=len(left_out))

    @cached_property
    def by_task(self) -> pd.DataFrame:
        return tables.by_task(self.scorecards, self.scope)

    @cached_property
    def by_tag(self) -> pd.DataFrame:
        return by_tag(self.scorecards, self.scope)

    @property
    def own(self) -> list[Scorecard]:
        """Those of the user's entries, which come from this journal."""
        return [scorecard for scorecard in self.scorecards if scorecard.kind != "published"]

    @cached_property
    def by_field(self) -> pd.DataFrame:
        return field_tables.by_field(self.own, self.scope)

    @cached_property
    def straight_through(self) -> pd.DataFrame:
        return field_tables.straight_through(self.own, self.scope)

    @cached_property
    def key_suspects(self) -> pd.DataFrame:
        return field_tables.key_suspects(self.own, self.scope)

    @cached_property
    def twin_replies(self) -> list[TwinReplies]:
        return find_twin_replies(self.journal, self.own, self.scope)

    @cached_property
    def twins(self) -> pd.DataFrame:
        return twins_table(self.twin_replies, self.scope)

    @cached_property
    def rows(self) -> list[TableRow]:
        return records(self.leaderboard)


def records(frame: pd.DataFrame) -> list[TableRow]:
    """Plain rows, with None for a blank."""
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    columns = frame.columns.tolist()
    return [dict(zip(columns, row, strict=True)) for row in cells]


def make_board(journal: Journal, scope: Scope, models: Sequence[str] = ()) -> Board:
    """Grades the journal, or only the entries that `models` names. Writes nothing."""
    entries = chosen_entries(journal, scope, models)
    references = published_scorecards(published_entries(scope.dataset, journal, scope.positions), scope)
    scorecards = [
        *cached_scorecards(journal, entries, scope),
        *(scorecard for scorecard in references if scorecard.complete),
    ]
    pairs = tables.pairs(scorecards, scope)
    leaderboard = tables.leaderboard(scorecards, scope, pairs)
    by_name = {scorecard.name: scorecard for scorecard in scorecards}
    return Board(journal, scope, [by_name[name] for name in leaderboard["model"]], leaderboard, pairs, bool(models))


def chosen_entries(journal: Journal, scope: Scope, models: Sequence[str]) -> dict[str, Entry]:
    """The entries that `models` names, or else all, by their names on the board."""
    entries = named_entries(journal, scope.selection)
    if not entries:
        raise InputError(f"{journal.out} holds no run on the dataset {scope.dataset.manifest.label}.")
    chosen = {find_name(model, entries) for model in models}
    return {name: entry for name, entry in entries.items() if name in chosen or not models}
