"""From scorecards to the tables of a board."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.terminal import count
from clerkbench.episodes.grade import grader_version
from clerkbench.leaderboards.graded_reply import RATED_OUTCOMES
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.scorecards import AGENT_COLUMNS, REPLY_COLUMNS, REPLY_DECIMALS, Scorecard
from clerkbench.leaderboards.statistics import ALPHA, Floats, Interval, holm, pass_every_try
from clerkbench.leaderboards.text import one_line, score_text
from clerkbench.tasks import get_task

TASK_KINDS = ("reading", "search")
PAIR_COLUMNS = ["model", "other", "difference", "difference_low", "difference_high", "p_value", "ranked"]
CUT_OFF_LIMIT = 0.02  # Above this share of replies, a score says more about the limits set than about the model.
_REMEDIES = {
    "truncated": "raise the cap (--param max_tokens=N), or the server's and then --redo truncated",
    "context_exceeded": "serve it with a longer context, then --redo context_exceeded",
}


def episode_means(scorecards: Sequence[Scorecard]) -> tuple[Floats, Floats]:
    """Scores and pass rates, entries by episodes. Tries are averaged first, because the episode is the unit."""
    scores, passes = (
        [getattr(scorecard, grid).mean(axis=1) for scorecard in scorecards] for grid in ("scores", "passes")
    )
    return np.array(scores), np.array(passes)


def ranked_values(scorecards: Sequence[Scorecard]) -> Floats:
    """Those of the two that the board ranks by."""
    scores, passes = episode_means(scorecards)
    return passes if scorecards and scorecards[0].scope.metric == "pass_rate" else scores


def rounded(frame: pd.DataFrame, decimals: int = 6) -> pd.DataFrame:
    """Twice, so that noise in the last bit cannot tip a half either way on another machine. Adding 0 ends -0.0."""
    numbers = frame.select_dtypes("float").round(12)
    return frame.assign(**{c: numbers[c].round(12 if c.startswith("p_") else decimals) + 0.0 for c in numbers.columns})


def with_interval(name: str, estimate: Interval) -> dict[str, Floats]:
    return {name: estimate.mean, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def leaderboard(scorecards: Sequence[Scorecard], scope: Scope, pairs: pd.DataFrame) -> pd.DataFrame:
    scores, passes = episode_means(scorecards)
    scores[[not scorecard.complete for scorecard in scorecards]] = np.nan
    pooled = scope.design("pass_rate")
    best_ranks, worst_ranks = _ranks(scorecards, pairs)
    columns: dict[str, Any] = {
        "rank": best_ranks,
        "model": [scorecard.name for scorecard in scorecards],
        "kind": [scorecard.kind for scorecard in scorecards],
        **with_interval("score", scope.design().estimate(scores)),
        **with_interval("pass_rate", pooled.estimate(passes)),
    }
    columns["rank_worst"] = worst_ranks
    for group in (*DIFFICULTIES, *TASK_KINDS):
        inside = np.array([group in (tier, get_task(task).kind) for task, tier in scope.cell_names])[scope.cells]
        absent = Interval(*np.full((3, len(scorecards)), np.nan))
        columns |= with_interval(
            group, scope.design(inside=inside).estimate(scores[:, inside]) if inside.any() else absent
        )
    for k in _tries_to_report(scorecards):
        unknown = np.full(len(scope.episodes), np.nan)
        rows = [pass_every_try(s.passes, k) if s.complete and s.entry.repeats >= k else unknown for s in scorecards]
        columns |= with_interval(f"pass^{k}", pooled.estimate(np.array(rows)))
    facts = pd.DataFrame(
        [
            _outcomes(scorecard) | _agent_figures(scorecard) | _spending(scorecard) | _provenance(scorecard)
            for scorecard in scorecards
        ]
    )
    counts = dict.fromkeys(("input_tokens", "output_tokens", "reasoning_tokens"), "Int64")
    frame = rounded(pd.DataFrame(columns).join(facts.astype(counts)))
    order = frame.sort_values([scope.metric, "score", "coverage", "model"], ascending=[False, False, False, True]).index
    return frame.loc[order].reset_index(drop=True)


def _ranks(scorecards: Sequence[Scorecard], pairs: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The highest and the lowest rank that the data allows. Only complete models have one."""
    names = pd.Series([card.name if card.kind == "model" and card.complete else None for card in scorecards])
    shown = pairs[pairs["ranked"] & pairs["significant"]]
    better, worse = (names.map(Counter(shown[side]), na_action="ignore").astype("Int64") for side in ("other", "model"))
    return 1 + better, names.count() - worse


def _tries_to_report(scorecards: Sequence[Scorecard]) -> list[int]:
    repeats = {scorecard.entry.repeats for scorecard in scorecards}
    return sorted((repeats | set(range(2, min(max(repeats), 8)))) - {1})


def _outcomes(scorecard: Scorecard) -> dict[str, Any]:
    """Shares of the replies that the selection asks for, so that an error never shrinks a denominator."""
    counts, design = Counter(scorecard.replies["outcome"].tolist()), scorecard.scope.design()
    bounds = design.mean(np.array([np.nan_to_num(scorecard.scores, nan=fill).mean(axis=1) for fill in (0, 1)]))
    return {
        "episodes": len(scorecard.scope.episodes),
        "repeats": scorecard.entry.repeats,
        "coverage": scorecard.coverage if scorecard.complete else min(scorecard.coverage, 0.999999),
        "worst_case": np.nan if scorecard.complete else bounds[0],
        "best_case": np.nan if scorecard.complete else bounds[1],
        **{f"{outcome}_rate": counts.get(outcome, 0) / scorecard.scores.size for outcome in RATED_OUTCOMES},
        **{f"{flag}_rate": scorecard.replies[flag].sum() / scorecard.scores.size for flag in ("bare_json", "redone")},
    }


def _agent_figures(scorecard: Scorecard) -> dict[str, float]:
    """Each is a mean over the episodes of the tasks that count it."""
    if not scorecard.scope.has_agents:
        return {}
    means = scorecard.replies[list(AGENT_COLUMNS)].astype(float).mean()
    return {f"{name}_per_episode": mean if scorecard.complete else np.nan for name, mean in means.items()}


def _spending(scorecard: Scorecard) -> dict[str, Any]:
    latencies = scorecard.replies["latency_s"].to_numpy(float, na_value=np.nan)
    latencies = latencies[(scorecard.replies["outcome"].to_numpy(str) != "provider_error") & ~np.isnan(latencies)]
    median, p95 = np.quantile(latencies, [0.5, 0.95]) if len(latencies) else (np.nan, np.nan)
    return scorecard.totals | {
        "cost_per_1000": scorecard.cost_per_1000,
        "cost_per_1000_right": scorecard.cost_per_1000 / (scorecard.passes.mean() or np.nan),
        "latency_median_s": median,
        "latency_p95_s": p95,
    }


def _provenance(scorecard: Scorecard) -> dict[str, Any]:
    entry = scorecard.entry
    times = scorecard.replies["replied_at"].to_numpy()[scorecard.replies["outcome"].to_numpy() != "provider_error"]
    return {
        "dataset": scorecard.scope.dataset.manifest.label,
        "selection": scorecard.scope.chosen,
        "prompts": entry.prompting,
        "grader": grader_version(task for task, _ in scorecard.scope.cell_names),
        "model_id": one_line(entry.model),
        "params": json.dumps(entry.params, sort_keys=True),
        "first_reply": times.min()[:10] if len(times) else "",
        "last_reply": times.max()[:10] if len(times) else "",
        "entry": entry.id,
        "note": " ".join(warnings_about(scorecard)),
    }


def warnings_about(scorecard: Scorecard) -> Iterator[str]:
    counts, asked = Counter(scorecard.replies["outcome"].tolist()), scorecard.scores.size
    errors = counts.get("provider_error", 0)
    if dropped := scorecard.dropped:
        figures = f"{score_text(dropped.score)}, against the leader's {score_text(dropped.leader_score)}"
        yield f"Dropped after {count(dropped.episodes, 'episode')}, where its {scorecard.scope.metric} was {figures}."
    elif absent := asked - len(scorecard.replies) + errors:
        why = f" ({count(errors, 'provider error')})" if errors else ""
        if errors and not scorecard.entry.measured:  # No run carries on an earlier measurement.
            why += "; the same run command calls again"
        yield f"No score: it lacks {absent:,} of {count(asked, 'reply', 'replies')}{why}."
    yield from scorecard.notes
    if errors := counts.get("grader_error", 0):
        yield f"No score: the grader failed on {count(errors, 'reply', 'replies')}, a fault in ClerkBench."
    if sum(counts.get(outcome, 0) for outcome in _REMEDIES) / asked > CUT_OFF_LIMIT:
        for outcome, remedy in _REMEDIES.items():
            if outcome in counts:
                yield f"{counts[outcome] / asked:.1%} of replies scored 0 as {outcome}: {remedy}."
    if redone := scorecard.replies["redone"].sum():
        yield f"{redone:,} of its {count(asked, 'reply', 'replies')} came from --redo, after a try that scored 0."


def pairs(scorecards: Sequence[Scorecard], scope: Scope) -> pd.DataFrame:
    """Every two of the user's complete entries, the higher first. Pairs with a baseline are corrected apart."""
    design = scope.design(scope.metric)
    scored = [scorecard for scorecard in scorecards if scorecard.complete and scorecard.kind != "published"]
    scored.sort(key=lambda scorecard: (-round(design.mean(ranked_values([scorecard]))[0], 12), scorecard.name))
    scores = ranked_values(scored)
    rows = []
    for place, scorecard in enumerate(scored[:-1], 1):
        sides = scores[place - 1], scores[place:]
        for other, *figures in zip(scored[place:], *design.difference(*sides), design.p_value(*sides), strict=True):
            rows.append((scorecard.name, other.name, *figures, scorecard.kind == other.kind == "model"))
    frame = pd.DataFrame(rows, columns=PAIR_COLUMNS).astype({"p_value": float, "ranked": bool})
    corrected = frame.groupby("ranked")["p_value"].transform(lambda family: holm(family.to_numpy()))
    corrected = corrected.clip(lower=frame["p_value"] * scope.tests_made).clip(upper=1)
    frame.insert(len(PAIR_COLUMNS) - 1, "p_corrected", corrected)
    frame["significant"] = corrected.round(12) < ALPHA
    for column in ("p_value", "p_corrected"):
        frame[column] = [float(f"{max(round(p, 12), 1e-12):.4g}") for p in frame[column]]
    return rounded(frame)


def by_task(scorecards: Sequence[Scorecard], scope: Scope) -> pd.DataFrame:
    scores, passes = episode_means(scorecards)
    cells = []
    for number, (task, difficulty) in enumerate(scope.cell_names):
        inside = scope.cells == number
        design = scope.design(inside=inside)
        columns = {"model": [scorecard.name for scorecard in scorecards], "task": task, "difficulty": difficulty}
        estimates = with_interval("score", design.estimate(scores[:, inside]))
        estimates |= with_interval("pass_rate", design.estimate(passes[:, inside]))
        coverage = [np.mean(~np.isnan(scorecard.scores[inside])) for scorecard in scorecards]
        cells.append(pd.DataFrame(columns | estimates | {"episodes": inside.sum(), "coverage": coverage}))
    return rounded(pd.concat(cells).sort_index(kind="stable").reset_index(drop=True))


def episodes(scorecards: Sequence[Scorecard]) -> pd.DataFrame:
    """The user's own replies. Those of published entries stay in their own folders."""
    own = [s.replies.assign(model=s.name, entry=s.entry.id) for s in scorecards if s.kind != "published"]
    columns = [name for name in REPLY_COLUMNS if name not in AGENT_COLUMNS or scorecards[0].scope.has_agents]
    return rounded(pd.concat(own, ignore_index=True)[["model", *columns, "entry"]], REPLY_DECIMALS)
