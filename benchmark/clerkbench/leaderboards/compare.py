"""Two entries, episode by episode."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from clerkbench.core.errors import InputError
from clerkbench.journal.reading import read_runs
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.names import display_names, find_name, matching, named_entries
from clerkbench.leaderboards.reference_rows import published_entries, published_scorecards
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import Scorecard, score_entries
from clerkbench.leaderboards.statistics import Design, holm
from clerkbench.leaderboards.tables import episode_means, rounded, warnings_about, with_interval

ALL_TASKS = "all tasks"


@dataclass(frozen=True)
class Comparison:
    base: str  # The two entries' names on the board.
    new: str
    tasks: pd.DataFrame  # ALL_TASKS first. A difference is the new entry's score less the base's.
    flips: pd.DataFrame  # The episodes whose pass rate changed, losses first.

    def holds_margin(self, margin: float) -> bool:
        """Whether the interval rules out a drop of more than `margin`."""
        return bool(self.tasks["difference_low"][0] >= -margin)


def score_pair(out: Path, scope: Scope, base: str, new: str) -> tuple[Scorecard, Scorecard]:
    before, after = _named_scorecards(Journal(out, scope.dataset), scope, [base, new])
    if before is after:
        raise InputError(f"{base!r} and {new!r} are one entry. Give each measurement its own --label.")
    return before, after


def _named_scorecards(journal: Journal, scope: Scope, wanted: list[str]) -> list[Scorecard]:
    """A name means the user's own entry where there is one, else a published one."""
    own = named_entries(journal, scope.selection)
    published = published_entries(scope.dataset, journal)
    everyone = own | {name: found.entry for name, found in published.items()}
    names = []
    for given in wanted:
        if not matching(given, everyone):
            _refuse_other_dataset(given, journal.out, scope)
        names.append(find_name(given, own if matching(given, own) else everyone))
    graded = [
        *score_entries(journal, {name: own[name] for name in names if name in own}, scope),
        *published_scorecards({name: published[name] for name in names if name in published}, scope),
    ]
    return [next(scorecard for scorecard in graded if scorecard.name == name) for name in names]


def _refuse_other_dataset(given: str, out: Path, scope: Scope) -> None:
    for run in reversed(read_runs(out)):
        if matching(given, display_names(run.entries)):
            raise InputError(
                f"{given!r} was run on another dataset (digest {run.dataset[:8]}) than {scope.dataset.manifest.label}, "
                "and scores compare only on the same episodes. Run both on one dataset, and name it with --dataset."
            )


def compare(base: Scorecard, new: Scorecard) -> Comparison:
    for scorecard in (base, new):
        if not scorecard.complete:
            raise InputError(f"{scorecard.name} cannot be compared. {' '.join(warnings_about(scorecard))}")
    scope = base.scope
    scores, passes = episode_means([base, new])
    task_of = np.array([episode.task for episode in scope.episodes])
    groups = {ALL_TASKS: np.full(len(task_of), True)} | {task: task_of == task for task, _ in scope.cell_names}
    rows = []
    for task, inside in groups.items():
        design = Design(scope.cells[inside])
        before, after = design.mean(scores[:, inside])
        sides = scores[1:, inside], scores[:1, inside]
        row = {"task": task, "episodes": inside.sum(), "base": before, "new": after}
        row |= with_interval("difference", design.difference(*sides))
        rows.append(pd.DataFrame(row | {"p_value": design.p_value(*sides)}))
    tasks = pd.concat(rows, ignore_index=True)
    tasks.loc[1:, "p_value"] = holm(tasks["p_value"].to_numpy()[1:])
    change = passes[1] - passes[0]
    flips = pd.DataFrame({"episode_id": list(scope.positions), "change": change, "base": scores[0], "new": scores[1]})
    return Comparison(base.name, new.name, rounded(tasks), flips[change != 0].sort_values("change", kind="stable"))
