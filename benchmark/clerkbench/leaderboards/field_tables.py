"""The tables of extraction episodes: each field's accuracy, what can go through unchecked, and doubts about the key."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clerkbench.episodes.fields import FieldVerdict, has_fields
from clerkbench.leaderboards.readings import NO_ANSWER, Dispute
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import Scorecard
from clerkbench.leaderboards.statistics import exact_share
from clerkbench.leaderboards.tables import rounded, with_interval

FAULTS = (FieldVerdict.WRONG, FieldVerdict.LEFT_BLANK, FieldVerdict.INVENTED, NO_ANSWER)
RULE_COLUMNS = ["model", "other", "rule", "documents", "accepted_documents", "silent_errors", "cost_per_1000"]
SUSPECT_COLUMNS = ["source", "episode_id", "field", "key", "agreed", "entries", "models"]


def by_field(scorecards: Sequence[Scorecard], scope: Scope) -> pd.DataFrame:
    """Complete entries. The document is the unit, so tries and a list's rows are averaged first."""
    rows = [
        (card.name, field, *(counts.get(verdict, 0) / card.entry.repeats for verdict in (FieldVerdict.RIGHT, *FAULTS)))
        for card in scorecards
        if card.complete and card.readings
        for field, counts in sorted(card.readings.verdicts.items())
    ]
    sums = np.array([row[2:] for row in rows], float).reshape(-1, 1 + len(FAULTS)).round(9)
    documents = sums.sum(axis=1).round(6)
    table = pd.DataFrame([row[:2] for row in rows], columns=["model", "field"], dtype="str")
    table = table.assign(documents=documents.round().astype(int))
    table = table.assign(**with_interval("accuracy", exact_share(sums[:, 0], documents, scope.alpha)))
    return rounded(table.assign(**{f"{fault}_rate": sums[:, at] / documents for at, fault in enumerate(FAULTS, 1)}))


def straight_through(scorecards: Sequence[Scorecard], scope: Scope) -> pd.DataFrame:
    """Double keying: a document needs no person if all its readings hold an answer and agree on every field."""
    table = pd.DataFrame(_rules(scorecards, scope), columns=RULE_COLUMNS)
    table = table.astype(dict.fromkeys(RULE_COLUMNS[3:6], int) | {"cost_per_1000": float})
    errors = exact_share(
        table["silent_errors"].to_numpy(float), table["accepted_documents"].to_numpy(float), scope.alpha
    )
    table.insert(4, "accepted", table["accepted_documents"] / table["documents"])
    table.insert(7, "silent_error_rate", errors.mean)
    table.insert(8, "silent_error_rate_high", errors.high)
    return rounded(table)


def _rules(scorecards: Sequence[Scorecard], scope: Scope) -> Iterator[tuple[Any, ...]]:
    """An entry alone or in a pair gives its first try, so that each document is one trial."""
    inside = np.array([has_fields(episode) for episode in scope.episodes])
    cards = [card for card in scorecards if card.complete and card.readings]
    grids = {card.name: _grids(card)[:, inside] for card in cards}
    costs = {card.name: card.cost_per_1000_of(inside) for card in cards}

    def figures(names: list[str], tries: int) -> tuple[Any, ...]:
        read, misread, passed = np.concatenate([grids[name][:, :, :tries] for name in names], axis=2)
        accepted = (read == read[:, :1]).all(axis=1) & (read[:, 0] != 0)
        wrong = accepted & (misread.any(axis=1) | ~passed.any(axis=1))
        return len(read), accepted.sum(), wrong.sum(), tries * sum(costs[name] for name in names)

    for card in cards:
        yield card.name, "", "alone", *figures([card.name], 1)
        if card.entry.repeats > 1:
            yield card.name, "", "repeats", *figures([card.name], card.entry.repeats)
    for pair in combinations((card.name for card in cards if card.kind == "model"), 2):
        yield *pair, "pair", *figures(list(pair), 1)


def _grids(card: Scorecard) -> NDArray[np.uint64]:
    """Each is episodes by tries: the answer's digest, or 0 for none; whether a field is wrong; whether it passed."""
    grids = np.zeros((3, *card.passes.shape), np.uint64)
    for position, repeat, digest, has_wrong_field in card.readings.documents() if card.readings else ():
        grids[0, position, repeat], grids[1, position, repeat] = int(digest, 16), has_wrong_field
    grids[2] = card.passes
    return grids


def key_suspects(scorecards: Sequence[Scorecard], scope: Scope) -> pd.DataFrame:
    """The cells of an imported key that two or more models read alike, and otherwise. The most agreed come first."""
    agreeing: defaultdict[tuple[int, str, str], dict[str, Dispute]] = defaultdict(dict)
    for card in sorted(scorecards, key=lambda card: card.name):
        if card.kind == "model" and card.readings:
            for dispute in card.readings.disputes():
                agreeing[dispute[:3]][card.name] = dispute
    rows = []
    for _, models in sorted(agreeing.items(), key=lambda item: (-len(item[1]), item[0])):
        if len(models) > 1:
            first = next(iter(models.values()))
            episode = scope.episodes[first.position]
            rows.append(
                (episode.source, episode.id, first.where, first.key, first.given, len(models), "; ".join(models))
            )
    return pd.DataFrame(rows, columns=SUSPECT_COLUMNS)
