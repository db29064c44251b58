"""The few columns and remarks of a board that the terminal and Markdown both show."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.terminal import count, dollars
from clerkbench.episodes.grade import grader_version
from clerkbench.leaderboards.board import Board
from clerkbench.leaderboards.decision import decision_in_words
from clerkbench.leaderboards.findings import own_documents, scan_costs
from clerkbench.leaderboards.graded_reply import MODEL_FAILURES, OUT_OF_TURNS
from clerkbench.leaderboards.text import markdown_text, percent, score_text

WORTH_A_REMARK = 0.01  # The share of replies that held no answer.
RANK_RULE = "A rank such as 1-3 spans every place that the data allows (paired tests, Holm's correction)."
AGENT_FIGURES = {"Calls": ("calls", ",.1f"), "Idle": ("idle_questions", ",.1f"), "Mispaid": ("wrongly_paid", ",.2f")}
AGENT_RULE = "Per episode: tool Calls, Idle questions in an interview, and euros wrongly paid at the desk (Mispaid)."


def summary_table(board: Board) -> pd.DataFrame:
    """Text cells, without the columns in which no entry has anything to show."""
    rows = [_cells(row, bool(board.decision and row["model"] in board.decision.dropped)) for row in board.in_brief.rows]
    table = pd.DataFrame(rows)
    return table.loc[:, (table != "").any() | table.columns.isin(["Rank", "Score"])]


def rank_text(row: dict[str, Any]) -> str:
    """Empty for an entry with no rank."""
    best, worst = row["rank"], row["rank_worst"]
    return str(best or "") if best == worst else f"{best}-{worst}"


def _cells(row: dict[str, Any], dropped: bool) -> dict[str, str]:
    def figure(column: str) -> str:
        return "" if row.get(column) is None else score_text(row[column])

    def per_episode(name: str, spec: str) -> str:
        return "" if (mean := row.get(f"{name}_per_episode")) is None else format(mean, spec)

    unranked = "out" if dropped else {"model": "-", "baseline": "base", "published": "pub."}[row["kind"]]
    interval = f"{figure('score_low')}-{figure('score_high')}"
    every_try = figure(f"pass^{row['repeats']}")
    return {
        "Rank": rank_text(row) or unranked,
        "Model": row["model"] + (" !" if row["note"] else ""),
        "Score": figure("score"),
        "95% interval": interval if row["coverage"] == 1 else f"{percent(row['coverage'])} scored",
        "Pass": figure("pass_rate"),
        "Pass^k": every_try and f"{every_try} k={row['repeats']}",
        **{tier.title(): figure(tier) for tier in DIFFICULTIES},
        **{heading: per_episode(*shown) for heading, shown in AGENT_FIGURES.items()},
        "Cost": "" if row["cost_usd"] is None or row["kind"] == "baseline" else dollars(row["cost_usd"]),
    }


def remarks(board: Board) -> Iterator[str]:
    for row in board.in_brief.rows:
        if row["note"]:
            yield f"! {row['model']}: {row['note']}"
        rates = {outcome: row[f"{outcome}_rate"] for outcome in (*MODEL_FAILURES, OUT_OF_TURNS)}
        failures = [f"{percent(rate)} {outcome}" for outcome, rate in rates.items() if rate]
        if sum(rates.values()) >= WORTH_A_REMARK and row["kind"] == "model":
            yield f"{row['model']}: {', '.join(failures)}."
    if remark := left_out_remark(board):
        yield remark
    if board.leaderboard["rank"].count() > 1:
        yield RANK_RULE
    if board.scope.metric == "pass_rate":
        yield "The order and the ranks go by Pass, the share of episodes that are wholly right."
    if board.scope.has_agents:
        yield AGENT_RULE
    if board.decision:
        yield "The run could have stopped at any stage, so the intervals and tests are widened to match."
    if (board.leaderboard["kind"] != "model").any():
        yield "Baselines (base) and published entries (pub.) are for reference, and have no rank."


def left_out_remark(board: Board) -> str:
    number = board.in_brief.left_out
    remark = f"leaderboard.csv also has {count(number, 'earlier measurement')}, older or with no score here."
    return remark if number else ""


def markdown(board: Board) -> str:
    table = summary_table(board)
    rule = [":--" if column == "Model" else "--:" for column in table.columns]
    lines = [list(table.columns), rule, *(map(markdown_text, row) for row in table.to_numpy())]
    paragraphs = [
        "# ClerkBench leaderboard",
        markdown_text(f"{board.scope}. Grader version {grader_version(task for task, _ in board.scope.cell_names)}."),
        *map(markdown_text, own_documents(board)),
        "\n".join(f"| {' | '.join(cells)} |" for cells in lines),
        *map(markdown_text, [*scan_costs(board), *remarks(board)]),
        *([markdown_text(decision_in_words(board.decision))] if board.decision else []),
    ]
    return "\n\n".join(paragraphs) + "\n"
