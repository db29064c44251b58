"""When `--until-decided` drops an entry, and when it stops. docs/statistics.md explains the rule."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clerkbench.journal.records import Verdict
from clerkbench.leaderboards.statistics import ALPHA, Design, Floats

FIRST_STAGE = 48


class Look(NamedTuple):
    """What one stage shows. The numbers are rows of the scores that were looked at."""

    leader: int
    kept: list[int]
    close: list[int]  # The kept that are shown to be within the margin of every other kept one.

    @property
    def verdict(self) -> Verdict:
        if len(self.kept) == 1:
            return "decided"
        return "within_margin" if self.close == self.kept else "undecided"


@dataclass(frozen=True)
class StoppingRule:
    episodes: int  # In the whole selection.
    entries: int  # At the start.
    margin: float

    @property
    def stages(self) -> list[int]:
        """The episodes run by the end of each stage. They double, and no look is spent just short of the end."""
        doubled = (FIRST_STAGE << step for step in range(self.episodes.bit_length()))
        return [*(size for size in doubled if size <= 0.7 * self.episodes), self.episodes]

    @property
    def level(self) -> float:
        """For one test. Every stage tests every entry against every other, and together they may err 5% of the time."""
        return ALPHA / (len(self.stages) * self.entries * (self.entries - 1))

    def look(self, design: Design, scores: Floats) -> Look:
        """`scores` has a row for each entry that is still in, and a column for each episode so far."""
        beaten = [self._shown_ahead(design, scores, row, self.margin).any() for row in scores]
        kept = np.flatnonzero(np.logical_not(beaten)).tolist()
        close = [
            number
            for number in kept
            if self._shown_ahead(design, scores[number], scores[[n for n in kept if n != number]], -self.margin).all()
        ]
        return Look(int(design.mean(scores).argmax()), kept, close)

    def _shown_ahead(self, design: Design, first: Floats, second: Floats, by: float) -> np.ndarray:
        return design.p_ahead(first, second, by) < self.level
