"""How every listed episode went for every entry, in a few bytes a reply, for the page's list and filters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clerkbench.core.episode import Episode
from clerkbench.core.task import TRAP_TAG
from clerkbench.core.terminal import printable
from clerkbench.leaderboards.board import Board
from clerkbench.leaderboards.scorecards import Scorecard
from clerkbench.leaderboards.text import score_text


def failure_kinds(scorecard: Scorecard) -> NDArray[np.object_]:
    """For each reply, its kinds of mistake with spaces between. An outcome such as truncated counts as one."""
    outcomes = scorecard.replies["outcome"].to_numpy(object)
    mistakes = scorecard.replies["mistakes"].to_numpy(object, na_value="")
    kinds: NDArray[np.object_] = np.where(
        (outcomes == "graded") | (outcomes == mistakes), mistakes, outcomes + " " + mistakes
    )
    return kinds


def results(board: Board, episodes: Sequence[Episode]) -> dict[str, Any]:
    """An entry's `results` has a number for each episode and try. It points into `verdicts`; 0 is no reply."""
    places = {episode.id: place for place, episode in enumerate(episodes)}
    verdicts: dict[tuple[float, bool, str], int] = {}
    entries = []
    for card in board.own:
        replies, tries = card.replies, card.entry.repeats
        scores, passes = replies["score"].to_numpy(float, na_value=-1), replies["passed"].to_numpy(bool, na_value=False)
        rounded = np.where((scores > 0) & (scores < 1), scores.round(3).clip(0.001, 0.999), scores)
        numbers = [0] * len(episodes) * tries
        slots = zip(replies["episode_id"].tolist(), replies["repeat"].tolist(), strict=True)
        found = zip(rounded.tolist(), passes.tolist(), failure_kinds(card), strict=True)
        for (episode_id, repeat), verdict in zip(slots, found, strict=True):
            if episode_id in places:
                numbers[places[episode_id] * tries + repeat] = verdicts.setdefault(verdict, len(verdicts) + 1)
        entries.append({"name": card.name, "tries": tries, "results": numbers})
    traps: dict[str, int] = {}
    rows = []
    for episode in episodes:
        source = printable(episode.source or "") if board.scope.imported else ""
        its_traps = [traps.setdefault(trap, len(traps)) for trap in _traps(episode)]
        rows.append([printable(episode.id), source, episode.task, episode.difficulty, its_traps])
    return {
        "episodes": rows,
        "traps": list(traps),
        "entries": entries,
        "verdicts": [[None, None, []], *(_verdict(*verdict) for verdict in verdicts)],
    }


def _verdict(score: float, passed: bool, kinds: str) -> list[Any]:
    return [None, None, kinds.split()] if score < 0 else [score_text(score), passed, kinds.split()]


def _traps(episode: Episode) -> list[str]:
    return [tag.removeprefix(TRAP_TAG) for tag in episode.tags if tag.startswith(TRAP_TAG)]
