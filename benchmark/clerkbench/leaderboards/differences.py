"""Two sets of results on the same episodes: their paired difference, overall and by task."""

import numpy as np
import pandas as pd

from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.statistics import Floats, holm
from clerkbench.leaderboards.tables import rounded, with_interval

ALL_TASKS = "all tasks"


def differences_by_task(values: Floats, scope: Scope) -> pd.DataFrame:
    """`values` has the base's row, then the new one's. Episodes that either lacks are left out."""
    task_of = np.array([episode.task for episode in scope.episodes])
    paired = ~np.isnan(values[0] + values[1])
    groups = {ALL_TASKS: paired} | {
        task: paired & (task_of == task) for task in dict.fromkeys(task_of[paired].tolist())
    }
    rows = []
    for task, inside in groups.items():
        design = scope.design(scope.metric, inside)
        before, after = design.mean(values[:, inside])
        sides = values[1:, inside], values[:1, inside]
        row = {"task": task, "episodes": inside.sum(), "base": before, "new": after}
        row |= with_interval("difference", design.difference(*sides))
        rows.append(pd.DataFrame(row | {"p_value": np.minimum(design.p_value(*sides) * scope.tests_made, 1)}))
    tasks = pd.concat(rows, ignore_index=True)
    tasks.loc[1:, "p_value"] = holm(tasks["p_value"].to_numpy()[1:])
    return rounded(tasks)
