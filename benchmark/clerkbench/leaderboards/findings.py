"""A board's answers in plain sentences, for the terminal, Markdown and the report. They quote no document."""

from clerkbench.core.terminal import count, dollars
from clerkbench.leaderboards.board import Board, TableRow, records
from clerkbench.leaderboards.statistics import ALPHA
from clerkbench.leaderboards.text import listed, one_line, percent, score_text

WEAKEST_FIELDS = 3


def own_documents(board: Board) -> list[str]:
    """For imported documents: a paragraph on each model, in the board's order, and one on the key."""
    if not board.scope.imported:
        return []
    models = [row for row in board.in_brief.rows if row["kind"] == "model" and row["coverage"] == 1]
    fields, rules = records(board.by_field), records(board.straight_through)
    paragraphs = []
    for row in models:
        name = row["model"]
        sentences = [
            _wholly_right(row, board.scope.fields),
            _weakest([field for field in fields if field["model"] == name]),
            _cost(row),
            *_unchecked(name, [rule for rule in rules if name in (rule["model"], rule["other"])]),
        ]
        paragraphs.append(" ".join(sentences))
    if suspects := len(board.key_suspects):
        paragraphs.append(
            f"Two or more models agree against your key in {count(suspects, 'place')}. "
            "Check key_suspects.csv: the key may be wrong."
        )
    return paragraphs


def scan_costs(board: Board) -> list[str]:
    """For each model that has also answered the scans' text twins: what it loses by having to read."""
    rows, sentences = records(board.twins), []
    for name in (card.name for card in board.in_brief.scorecards if card.kind == "model"):
        if own := [row for row in rows if row["model"] == name]:
            sentences.append(_scan_cost(own[0], own[1:], board))
    return sentences


def _scan_cost(overall: TableRow, tasks: list[TableRow], board: Board) -> str:
    figures = f"{score_text(overall['scan'])} on {count(overall['episodes'], 'scan')} and {score_text(overall['text'])}"
    interval = f"95% interval {overall['difference_low']:+.3f} to {overall['difference_high']:+.3f}"
    verb = "scores" if board.scope.metric == "score" else "has a pass rate of"
    sentences = [f"{overall['model']} {verb} {figures} on the same cases as text."]
    verdict = "" if overall["p_value"] < ALPHA else ", which may be chance"
    sentences.append(f"The difference is {overall['difference']:+.3f} ({interval}){verdict}.")
    losses = [task for task in tasks if task["difference"] < 0 and task["p_value"] < ALPHA]
    if losses and len(tasks) > 1:
        worst = min(losses, key=lambda task: task["difference"])
        sentences.append(f"It loses most on {worst['task']} ({worst['difference']:+.3f}).")
    return " ".join(filter(None, [*sentences, overall["note"]]))


def _wholly_right(row: TableRow, fields: tuple[str, ...]) -> str:
    right = f"right in {listed(list(fields))}" if fields else "wholly right"
    interval = f"95% interval {percent(row['pass_rate_low'])} to {percent(row['pass_rate_high'])}"
    return (
        f"{row['model']} gets {percent(row['pass_rate'])} of {count(row['episodes'], 'document')} {right} ({interval})."
    )


def _weakest(fields: list[TableRow]) -> str:
    weakest = sorted((field for field in fields if field["accuracy"] < 1), key=lambda field: field["accuracy"])
    named = [f"{one_line(field['field'])} ({percent(field['accuracy'])} right)" for field in weakest[:WEAKEST_FIELDS]]
    if not named:
        return "It read every field rightly."
    return f"Its weakest {'fields are' if len(named) > 1 else 'field is'} {', '.join(named)}."


def _cost(row: TableRow) -> str:
    cost = row["cost_per_1000"]
    return "Its cost is not known." if cost is None else f"It costs {dollars(cost)} per 1,000 documents."


def _unchecked(name: str, rules: list[TableRow]) -> list[str]:
    """Alone, and with the second reading whose error rate has the lowest upper bound."""
    sentences = [f"With no check, {_goes_through(rule)}." for rule in rules if rule["rule"] == "alone"]
    checks = [rule for rule in rules if rule["rule"] != "alone"]
    if not checks:
        return [*sentences, "Run a second model, or --repeats 2, to see what a second reading would catch."]
    best = min(checks, key=lambda rule: rule["silent_error_rate_high"] or 2)
    partner = best["other"] if best["model"] == name else best["model"]
    check = f"{partner} must agree with it" if partner else "all its tries must agree"
    cost = "" if best["cost_per_1000"] is None else f", for {dollars(best['cost_per_1000'])} per 1,000"
    return [*sentences, f"If {check}, {_goes_through(best)}{cost}."]


def _goes_through(rule: TableRow) -> str:
    if not rule["accepted"]:
        return "no document goes through without a person"
    wrong = (
        f"{percent(rule['silent_error_rate'])} of those are wrong (at most {percent(rule['silent_error_rate_high'])})"
    )
    return f"{percent(rule['accepted'])} go through with no person, and {wrong}"
