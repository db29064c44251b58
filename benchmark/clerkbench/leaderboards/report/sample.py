"""Which episodes the page lists, and which of them it holds whole, within a fixed size."""

import json
import shlex
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from clerkbench.core.episode import Episode
from clerkbench.core.terminal import printable
from clerkbench.dataset.selection import round_robin
from clerkbench.leaderboards.board import Board
from clerkbench.leaderboards.report.results import results
from clerkbench.leaderboards.report.side_by_side import SideBySide
from clerkbench.leaderboards.scorecards import Scorecard

MOST_BYTES = 8_000_000
MOST_PUBLISHED_BYTES = 1_500_000  # Published folders ship with ClerkBench.
HELD_EPISODES = 100
HELD_FOR_BASELINES = 24
HELD_REPLIES = 800  # Each is read and graded again.
AGENT_WEIGHT = 5  # An agent's reply must be played again, so the page holds as many times fewer.
LISTED_EPISODES = 5000
LISTED_REPLIES = 100_000
MOST_MISFITS = 8  # Episodes passed over as too large, before the page counts as full.


class Sample(NamedTuple):
    listed: int
    held: int
    pages: int
    json: list[bytes]  # In pieces, and safe inside a script element. As text it would take far more memory.


def sample(board: Board) -> Sample:
    scorecards = board.own
    width = sum(card.entry.repeats for card in scorecards)
    models = [card for card in scorecards if card.kind == "model"]
    wanted = min(HELD_EPISODES if models else HELD_FOR_BASELINES, HELD_REPLIES // width)
    wanted = max(wanted // AGENT_WEIGHT if board.scope.has_agents else wanted, 1)
    order = _by_interest(board, models or scorecards, min(LISTED_EPISODES, max(LISTED_REPLIES // width, wanted)))
    index = encoded(results(board, order) | {"command": _show_options(board)})

    room = (MOST_PUBLISHED_BYTES if board.journal.published else MOST_BYTES) - len(index)
    held, texts = _fill(SideBySide(board, order[:wanted]), order[:wanted], room)
    pieces = [b'{"index":', index, b',"texts":{', b",".join(texts), b'},"held":[', b",".join(held.values()), b"]}"]
    return Sample(len(order), len(held), sum(len(episode.pages) for episode in order if episode.id in held), pieces)


def _by_interest(board: Board, scorecards: Sequence[Scorecard], most: int) -> list[Episode]:
    """From every cell in turn, and from every entry's failures in turn, so that a strong model's few come early."""
    even = round_robin(board.scope.episodes)
    positions = [board.scope.positions[episode.id] for episode in even]
    failures = [np.flatnonzero((card.passes[positions] == 0).any(axis=1))[:most].tolist() for card in scorecards]
    turns = chain.from_iterable(zip_longest(range(min(len(even), most)), *failures))
    return [even[turn] for turn in islice((turn for turn in dict.fromkeys(turns) if turn is not None), most)]


def _fill(side_by_side: SideBySide, episodes: Sequence[Episode], room: int) -> tuple[dict[str, bytes], list[bytes]]:
    """The episodes that fit, by id, and the texts that they point at."""
    held: dict[str, bytes] = {}
    texts: dict[int, bytes] = {}
    misfits = 0
    for episode in episodes:
        view, its_texts = side_by_side.view(episode)
        item = encoded(view)
        unseen = (number for number in its_texts if number not in texts)
        new = {number: b'"%d":%b' % (number, encoded(printable(its_texts[number]))) for number in unseen}
        size = len(item) + sum(map(len, new.values()))
        if size <= room:
            held[episode.id], room = item, room - size
            texts |= new
        elif (misfits := misfits + 1) == MOST_MISFITS:
            break
    return held, list(texts.values())


def _show_options(board: Board) -> str:
    """What follows `clerkbench show EPISODE`. It names the dataset, since a later run may be on another."""
    if board.journal.published:
        return "--out ."
    dataset = board.scope.dataset
    return printable(
        shlex.join(["--out", str(board.out.absolute()), "--dataset", dataset.source or dataset.manifest.name])
    )


def encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c").encode()
