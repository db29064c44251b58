"""From mark sheets to the tables of a board."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.terminal import count
from clerkbench.episodes.grade import GRADER_VERSION
from clerkbench.leaderboards.marking import MODEL_FAILURES, REPLY_COLUMNS, REPLY_DECIMALS, UNSCORED, Sheet
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.statistics import ALPHA, Design, Estimate, Floats, Integers, holm, pass_every_try
from clerkbench.leaderboards.text import one_line
from clerkbench.tasks import get_task

TASK_KINDS = ("reading", "search")
PAIR_COLUMNS = ["model", "other", "difference", "difference_low", "difference_high", "p_value", "ranked"]
TAG_COLUMNS = ["model", "task", "tag", "episodes", "compared", "others", "score", "pass_rate"]
TAG_COLUMNS += ["pass_rate_with", "pass_rate_without"]
CUT_OFF_LIMIT = 0.02  # Above this share of replies, a score says more about the limits set than about the model.
_REMEDIES = {
    "truncated": "raise the cap (--param max_tokens=N), or the server's and then --redo truncated",
    "context_exceeded": "serve it with a longer context, then --redo context_exceeded",
}


def episode_means(sheets: Sequence[Sheet]) -> tuple[Floats, Floats]:
    """Scores and pass rates, entries by episodes. Tries are averaged first, because the episode is the unit."""
    scores, passes = ([getattr(sheet, grid).mean(axis=1) for sheet in sheets] for grid in ("scores", "passes"))
    return np.array(scores), np.array(passes)


def rounded(frame: pd.DataFrame, decimals: int = 6) -> pd.DataFrame:
    """Twice, so that noise in the last bit cannot tip a half either way on another machine. Adding 0 ends -0.0."""
    numbers = frame.select_dtypes("float").round(12)
    return frame.assign(**{c: numbers[c].round(12 if c.startswith("p_") else decimals) + 0.0 for c in numbers.columns})


def with_interval(name: str, estimate: Estimate) -> dict[str, Floats]:
    return {name: estimate.mean, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def leaderboard(sheets: Sequence[Sheet], scope: Scope, pairs: pd.DataFrame) -> pd.DataFrame:
    scores, passes = episode_means(sheets)
    scores[[not sheet.complete for sheet in sheets]] = np.nan
    pooled = Design(scope.cells, pooled=True)
    columns: dict[str, Any] = {
        "rank": pd.array([_rank(sheet, pairs) for sheet in sheets], dtype="Int64"),
        "model": [sheet.name for sheet in sheets],
        "kind": [sheet.kind for sheet in sheets],
        **with_interval("score", Design(scope.cells).estimate(scores)),
        **with_interval("pass_rate", pooled.estimate(passes)),
    }
    for group in (*DIFFICULTIES, *TASK_KINDS):
        inside = np.array([group in (tier, get_task(task).kind) for task, tier in scope.cell_names])[scope.cells]
        absent = Estimate(*np.full((3, len(sheets)), np.nan))
        columns |= with_interval(
            group, Design(scope.cells[inside]).estimate(scores[:, inside]) if inside.any() else absent
        )
    for k in _tries_to_report(sheets):
        unknown = np.full(len(scope.episodes), np.nan)
        rows = [pass_every_try(s.passes, k) if s.complete and s.entry.repeats >= k else unknown for s in sheets]
        columns |= with_interval(f"pass^{k}", pooled.estimate(np.array(rows)))
    facts = pd.DataFrame([_outcomes(sheet) | _spending(sheet) | _provenance(sheet) for sheet in sheets])
    counts = dict.fromkeys(("input_tokens", "output_tokens", "reasoning_tokens"), "Int64")
    frame = rounded(pd.DataFrame(columns).join(facts.astype(counts)))
    order = frame.sort_values(["score", "coverage", "model"], ascending=[False, False, True]).index
    return frame.loc[order].reset_index(drop=True)


def _rank(sheet: Sheet, pairs: pd.DataFrame) -> int | None:
    if sheet.kind != "model" or not sheet.complete:
        return None
    return 1 + int((pairs["ranked"] & pairs["significant"] & (pairs["other"] == sheet.name)).sum())


def _tries_to_report(sheets: Sequence[Sheet]) -> list[int]:
    repeats = {sheet.entry.repeats for sheet in sheets}
    return sorted((repeats | set(range(2, min(max(repeats), 8)))) - {1})


def _outcomes(sheet: Sheet) -> dict[str, Any]:
    """Shares of the replies that the selection asks for, so that an error never shrinks a denominator."""
    counts, design = sheet.replies["outcome"].value_counts(), Design(sheet.scope.cells)
    bounds = design.mean(np.array([np.nan_to_num(sheet.scores, nan=fill).mean(axis=1) for fill in (0, 1)]))
    return {
        "episodes": len(sheet.scope.episodes),
        "repeats": sheet.entry.repeats,
        "coverage": sheet.coverage if sheet.complete else min(sheet.coverage, 0.999999),
        "worst_case": np.nan if sheet.complete else bounds[0],
        "best_case": np.nan if sheet.complete else bounds[1],
        **{f"{outcome}_rate": counts.get(outcome, 0) / sheet.scores.size for outcome in (*MODEL_FAILURES, *UNSCORED)},
        **{f"{flag}_rate": sheet.replies[flag].sum() / sheet.scores.size for flag in ("bare_json", "redone")},
    }


def _spending(sheet: Sheet) -> dict[str, Any]:
    replies = sheet.replies[sheet.replies["outcome"] != "provider_error"]
    # A request that the provider turned away reports no usage and costs nothing. Any other gap hides part of a total.
    turned_away = replies["outcome"].isin(["refused", "context_exceeded"]) & replies["input_tokens"].isna()
    totals = replies.loc[~turned_away, ["input_tokens", "output_tokens", "reasoning_tokens", "cost_usd"]]
    return {
        **{column: totals[column].astype(float).sum(skipna=False, min_count=1) for column in totals.columns},
        "latency_median_s": replies["latency_s"].quantile(0.5),
        "latency_p95_s": replies["latency_s"].quantile(0.95),
    }


def _provenance(sheet: Sheet) -> dict[str, Any]:
    entry, times = sheet.entry, sheet.replies.loc[sheet.replies["outcome"] != "provider_error", "replied_at"]
    return {
        "dataset": sheet.scope.dataset.manifest.label,
        "selection": str(sheet.scope.selection),
        "prompts": entry.prompts[:8] if entry.prompts else "dataset",
        "grader": GRADER_VERSION,
        "model_id": one_line(entry.model),
        "params": json.dumps(entry.params, sort_keys=True),
        "first_reply": times.min()[:10] if len(times) else "",
        "last_reply": times.max()[:10] if len(times) else "",
        "entry": entry.id,
        "note": " ".join(warnings_about(sheet)),
    }


def warnings_about(sheet: Sheet) -> Iterator[str]:
    counts, asked = sheet.replies["outcome"].value_counts(), sheet.scores.size
    errors = counts.get("provider_error", 0)
    if absent := asked - len(sheet.replies) + errors:
        why = f" ({count(errors, 'provider error')}); the same run command calls again" if errors else ""
        yield f"No score: it lacks {absent:,} of {count(asked, 'reply', 'replies')}{why}."
    if errors := counts.get("grader_error", 0):
        yield f"No score: the grader failed on {count(errors, 'reply', 'replies')}, a fault in ClerkBench."
    if sum(counts.get(outcome, 0) for outcome in _REMEDIES) / asked > CUT_OFF_LIMIT:
        for outcome, remedy in _REMEDIES.items():
            if outcome in counts:
                yield f"{counts[outcome] / asked:.1%} of replies scored 0 as {outcome}: {remedy}."
    if redone := sheet.replies["redone"].sum():
        yield f"{redone:,} of its {count(asked, 'reply', 'replies')} came from --redo, after a try that scored 0."


def pairs(sheets: Sequence[Sheet], scope: Scope) -> pd.DataFrame:
    """Every two of the user's complete entries, the higher first. Pairs with a baseline are corrected apart."""
    design = Design(scope.cells)
    scored = [sheet for sheet in sheets if sheet.complete and sheet.kind != "published"]
    scored.sort(key=lambda sheet: (-round(design.mean(episode_means([sheet])[0])[0], 12), sheet.name))
    scores, _ = episode_means(scored)
    rows = []
    for place, sheet in enumerate(scored[:-1], 1):
        sides = scores[place - 1], scores[place:]
        for other, *figures in zip(scored[place:], *design.difference(*sides), design.p_value(*sides), strict=True):
            rows.append((sheet.name, other.name, *figures, sheet.kind == other.kind == "model"))
    frame = pd.DataFrame(rows, columns=PAIR_COLUMNS).astype({"p_value": float, "ranked": bool})
    corrected = frame.groupby("ranked")["p_value"].transform(lambda family: holm(family.to_numpy()))
    frame.insert(len(PAIR_COLUMNS) - 1, "p_corrected", corrected)
    frame["significant"] = corrected.round(12) < ALPHA
    for column in ("p_value", "p_corrected"):
        frame[column] = [float(f"{max(round(p, 12), 1e-12):.4g}") for p in frame[column]]
    return rounded(frame)


def by_task(sheets: Sequence[Sheet], scope: Scope) -> pd.DataFrame:
    scores, passes = episode_means(sheets)
    cells = []
    for number, (task, difficulty) in enumerate(scope.cell_names):
        inside = scope.cells == number
        design = Design(scope.cells[inside])
        columns = {"model": [sheet.name for sheet in sheets], "task": task, "difficulty": difficulty}
        estimates = with_interval("score", design.estimate(scores[:, inside]))
        estimates |= with_interval("pass_rate", design.estimate(passes[:, inside]))
        coverage = [np.mean(~np.isnan(sheet.scores[inside])) for sheet in sheets]
        cells.append(pd.DataFrame(columns | estimates | {"episodes": inside.sum(), "coverage": coverage}))
    return rounded(pd.concat(cells).sort_index(kind="stable").reset_index(drop=True))


def by_tag(sheets: Sequence[Sheet], scope: Scope) -> pd.DataFrame:
    """Complete entries on the episodes with each tag, beside episodes of the same cells that lack it."""
    complete = [sheet for sheet in sheets if sheet.complete]
    tagged: dict[tuple[str, str], list[int]] = {}
    for position, episode in enumerate(scope.episodes if complete else ()):
        for tag in episode.tags:
            tagged.setdefault((episode.task, tag), []).append(position)
    scores, passes = episode_means(complete)
    rows: dict[str, list[tuple[Any, ...]]] = {sheet.name: [] for sheet in complete}
    for (task, tag), positions in sorted(tagged.items()):
        sides = _like_for_like(scope.cells, positions)
        counts = [len(positions), *map(np.count_nonzero, sides)]
        means = [values[:, positions].mean(axis=1) for values in (scores, passes)]
        means += [np.einsum("re,e->r", passes, weights) / (weights.sum() or np.nan) for weights in sides]
        for name, *figures in zip(rows, *means, strict=True):
            rows[name].append((name, task, tag, *counts, *figures))
    return rounded(pd.DataFrame([row for group in rows.values() for row in group], columns=TAG_COLUMNS))


def _like_for_like(cells: Integers, positions: list[int]) -> tuple[Floats, Floats]:
    """Weights for these episodes and for the rest, alike in each cell: traps gather in the harder tiers."""
    tagged = np.bincount(positions, minlength=len(cells)).astype(float)
    with_tag, without = np.bincount(cells, tagged)[cells], np.bincount(cells, 1 - tagged)[cells]
    return tagged * np.sign(without), (1 - tagged) * with_tag / np.maximum(without, 1)


def episodes(sheets: Sequence[Sheet]) -> pd.DataFrame:
    """The user's own replies. Those of published entries stay in their own folders."""
    own = [s.replies.assign(model=s.name, entry=s.entry.id) for s in sheets if s.kind != "published"]
    return rounded(pd.concat(own, ignore_index=True)[["model", *REPLY_COLUMNS, "entry"]], REPLY_DECIMALS)
