"""What each chart of the report draws. Positions are shares of the plot, from the left and from the bottom."""

from math import ceil, floor, log10
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from clerkbench.leaderboards.board import Board, TableRow, records
from clerkbench.leaderboards.tables import ranked_values
from clerkbench.tasks import get_task

COLOURS = 10  # As many as styles/base.css has.
SIZE_BANDS = 8
EPISODES_PER_BAND = 10


def with_badges(rows: list[TableRow]) -> list[TableRow]:
    """A letter and a colour stand for an entry in every chart; a number would be taken for its rank."""
    coloured = [row["model"] for row in rows if row["kind"] == "model"] or [row["model"] for row in rows]
    badged = []
    for place, row in enumerate(rows):
        turn, letter = divmod(place, len(ascii_uppercase))
        colour = f"c{coloured.index(row['model']) % COLOURS}" if row["model"] in coloured else "reference"
        badged.append(row | {"badge": ascii_uppercase[letter] + (str(turn + 1) if turn else ""), "colour": colour})
    return badged


class TaskScore(NamedTuple):
    mean: float
    low: float
    high: float


class TaskScores(NamedTuple):
    names: list[str]
    results: dict[tuple[str, str], TaskScore]  # By entry and task, in the board's metric. Absent where a reply is.


def task_scores(board: Board) -> TaskScores:
    scope, values = board.scope, ranked_values(board.scorecards)
    names = list(dict.fromkeys(task for task, _ in scope.cell_names))
    results = {}
    for task in names:
        inside = np.array([episode.task == task for episode in scope.episodes])
        estimates = np.round(scope.design(scope.metric, inside).estimate(values[:, inside]), 9).T.tolist()
        for card, figures in zip(board.scorecards, estimates, strict=True):
            if not np.isnan(figures[0]):
                results[card.name, task] = TaskScore(*figures)
    return TaskScores(names, results)


class HeatMap(NamedTuple):
    tiers: dict[str, list[str]]  # By task.
    cells: dict[tuple[str, str, str], TableRow]  # By entry, task and difficulty.


def heat_map(board: Board) -> HeatMap:
    tiers: dict[str, list[str]] = {}
    for task, difficulty in board.scope.cell_names:
        tiers.setdefault(task, []).append(difficulty)
    return HeatMap(tiers, {(row["model"], row["task"], row["difficulty"]): row for row in records(board.by_task)})


class CostChart(NamedTuple):
    points: list[TableRow]  # Cheapest first, with `price`, `x`, `y` and `frontier`.
    ticks: list[tuple[float, str]]
    left_out: list[str]
    bottom: float = 0  # The scores that the plot spans.
    top: float = 1


def cost_chart(rows: list[TableRow], metric: str) -> CostChart:
    """Dollars for 1,000 episodes, so that entries with different repeats compare, on a logarithmic axis."""
    scored = [row for row in rows if row["score"] is not None and not row["model_id"].startswith("baseline/")]
    points: list[TableRow] = [
        row | {"price": row["cost_per_1000"], "y": TaskScore(row[metric], row[f"{metric}_low"], row[f"{metric}_high"])}
        for row in scored
        if row["cost_per_1000"]
    ]
    points.sort(key=lambda point: (point["price"], -point[metric]))
    left_out = [row["model"] for row in scored if not row["cost_per_1000"]]
    if not points:
        return CostChart([], [], left_out)
    low, high = log10(points[0]["price"]) - 0.2, log10(points[-1]["price"]) + 0.2
    best = -1.0
    for point in points:
        point["x"], point["frontier"] = (log10(point["price"]) - low) / (high - low), point[metric] > best
        best = max(best, point[metric])
    steps = (1,) if high - low > 3 else (1, 3) if high - low > 1.5 else (1, 2, 5)
    prices = [step * 10.0**power for power in range(floor(low), ceil(high)) for step in steps]
    ticks = [((log10(price) - low) / (high - low), f"${price:,g}") for price in prices if low <= log10(price) <= high]
    bottom, top = floor(5 * min(p["y"].low for p in points)), ceil(5 * max(p["y"].high for p in points))
    return CostChart(points, ticks, left_out, bottom / 5, top / 5)


class SizeChart(NamedTuple):
    task: str
    bands: list[tuple[str, int]]  # A range of sizes, and how many episodes lie in it.
    pass_rates: dict[str, list[float]]  # By entry.


def size_charts(board: Board) -> list[SizeChart]:
    found = []
    for task in dict.fromkeys(task for task, _ in board.scope.cell_names if get_task(task).kind == "search"):
        sizes = np.array([episode.size or 0 if episode.task == task else 0 for episode in board.scope.episodes])
        if np.count_nonzero(sizes) < 2 * EPISODES_PER_BAND:
            continue
        # Bands hold about as many episodes each, and never split a size.
        count = min(SIZE_BANDS, max(3, int(np.count_nonzero(sizes)) // EPISODES_PER_BAND))
        tops = np.unique(np.quantile(sizes[sizes > 0], np.arange(1, count + 1) / count, method="inverted_cdf"))
        bands = [(sizes > bottom) & (sizes <= top) for bottom, top in zip([0, *tops], tops, strict=False)]
        labels = ["–".join(dict.fromkeys(map(str, (sizes[band].min(), sizes[band].max())))) for band in bands]
        rates = {s.name: [float(s.passes[band].mean()) for band in bands] for s in board.scorecards if s.complete}
        found.append(SizeChart(task, [(label, int(b.sum())) for label, b in zip(labels, bands, strict=True)], rates))
    return found
