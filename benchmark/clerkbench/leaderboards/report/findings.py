"""What the report opens with: sentences that claim no more than the tests, or a stopping rule, allow."""

from collections.abc import Iterator
from typing import NamedTuple

from clerkbench.core.terminal import count, dollars
from clerkbench.leaderboards.board import Board, TableRow, records
from clerkbench.leaderboards.decision import decision_in_words
from clerkbench.leaderboards.findings import own_documents, scan_costs
from clerkbench.leaderboards.report.charts import TaskScores
from clerkbench.leaderboards.tables import CUT_OFF_LIMIT
from clerkbench.leaderboards.text import percent, score_text

MOST_NAMES = 5
LARGE_GAP = 0.1  # A tie that leaves room for more than this says only that there are too few episodes.
NO_TWINS = "To see what reading the pages costs a model, run it again with --twins, which adds the same cases as text."


class Finding(NamedTuple):
    topic: str
    sentences: list[str]


class Findings(NamedTuple):
    headline: str
    found: list[Finding]


def findings(board: Board, tasks: TaskScores) -> Findings:
    models = [row for row in board.rows if row["rank"]]
    pairs = [pair for pair in records(board.pairs) if pair["ranked"]]
    ties = {p["other"]: p for p in pairs if models and p["model"] == models[0]["model"] and not p["significant"]}
    wording = _Wording(board)
    if board.decision:
        headline, topics = _verdict(board), {"The decision": [decision_in_words(board.decision)]}
    else:
        headline = _headline(board, models, ties, wording)
        topics = {
            "Who leads" if len(models) > 1 else "The result": [" ".join(_lead(models, ties, wording))],
        }
        if ties or not board.scope.imported:  # Each paragraph on a user's documents gives its model's cost.
            topics["The cheapest" if ties else "The cost"] = [" ".join(_cost(models, ties, wording))]
    topics["On your documents"] = own_documents(board)
    topics["Reading scans"] = scan_costs(board) or (
        [NO_TWINS] if models and board.scope.dataset.track == "scan" else []
    )
    topics["At work"] = [" ".join(_at_work(row)) for row in models if board.scope.has_agents]
    topics["Weakest task"] = [_weakest(row["model"], tasks, wording) for row in models if len(tasks.names) > 1]
    topics["Read with care"] = [*_unranked(board), *_cut_off(models)]
    return Findings(headline, [Finding(topic, sentences) for topic, sentences in topics.items() if any(sentences)])


class _Wording:
    """Figures in the metric that the board ranks by."""

    def __init__(self, board: Board) -> None:
        self.metric = board.scope.metric
        self.by_score = self.metric == "score"
        self.noun = "document" if board.scope.imported else "episode"
        self.episodes = count(len(board.scope.episodes), self.noun)

    def figure(self, value: float) -> str:
        return score_text(value) if self.by_score else percent(value)

    def gap(self, value: float) -> str:
        return score_text(value) if self.by_score else f"{percent(value).removesuffix('%')} points"

    def result(self, row: TableRow) -> str:
        figure = self.figure(row[self.metric])
        return f"scores {figure}" if self.by_score else f"gets {figure} of {self.noun}s wholly right"


def _verdict(board: Board) -> str:
    assert board.decision
    return {
        "decided": f"{board.decision.leader} wins",
        "within_margin": f"{len(board.decision.kept)} models are within {board.decision.margin:g} of the best",
        "undecided": "No single winner is shown",
    }[board.decision.verdict]


def _headline(board: Board, models: list[TableRow], ties: dict[str, TableRow], wording: _Wording) -> str:
    if not models:
        return "No model has a score yet" if any(row["kind"] == "model" for row in board.rows) else "The baselines"
    if len(models) == 1:
        return f"{models[0]['model']} {wording.result(models[0])}"
    if not ties:
        return f"{models[0]['model']} leads"
    if _widest(ties) > LARGE_GAP:
        return f"Too few {wording.noun}s to say which model is best"
    return f"{len(ties) + 1} models are too close to tell apart"


def _widest(ties: dict[str, TableRow]) -> float:
    return float(max(pair["difference_high"] for pair in ties.values()))


def _lead(models: list[TableRow], ties: dict[str, TableRow], wording: _Wording) -> Iterator[str]:
    if not models:
        return
    first, others = models[0], models[1:]
    low, high = (wording.figure(first[f"{wording.metric}_{end}"]) for end in ("low", "high"))
    yield f"{first['model']} {wording.result(first)} (95% interval {low} to {high})."
    if ties:
        tied = [f"{row['model']} ({wording.figure(row[wording.metric])})" for row in others if row["model"] in ties]
        yield f"On {wording.episodes}, the tests cannot tell it apart from {_joined(tied, 'or')}."
        if _widest(ties) > LARGE_GAP:
            yield f"That does not make them equal: a gap of {wording.gap(_widest(ties))} is still possible."
    if behind := [row for row in others if row["model"] not in ties]:
        nearest = f"{behind[0]['model']} ({wording.figure(behind[0][wording.metric])})"
        who = nearest if len(behind) == 1 else f"the other {len(behind)} models, of which the nearest is {nearest}"
        yield f"It is significantly better than {who}."


def _cost(models: list[TableRow], ties: dict[str, TableRow], wording: _Wording) -> Iterator[str]:
    contenders = [*models[:1], *(row for row in models if row["model"] in ties)]
    priced = [row for row in contenders if row["cost_per_1000"] is not None]
    if not priced:
        return
    first, cheapest = contenders[0], min(priced, key=lambda row: row["cost_per_1000"])
    price = f"{dollars(cheapest['cost_per_1000'])} for 1,000 {wording.noun}s"
    if len(priced) == 1:
        yield f"{cheapest['model']} costs {price}."
    elif all(row["cost_per_1000"] == cheapest["cost_per_1000"] for row in priced):
        yield f"{_joined([row['model'] for row in priced], 'and')} each cost {price}."
    else:
        yield f"Of the models that cannot be told from the leader, {cheapest['model']} costs least: {price}."
        if cheapest is not first:
            gap = wording.gap(ties[cheapest["model"]]["difference_high"])
            its_price = "" if first["cost_per_1000"] is None else f", which costs {dollars(first['cost_per_1000'])}"
            yield f"It could be up to {gap} behind {first['model']}{its_price}."
    if unknown := [row["model"] for row in contenders if row["cost_per_1000"] is None]:
        yield f"No cost is known for {_joined(unknown, 'or')}."


def _weakest(model: str, tasks: TaskScores, wording: _Wording) -> str:
    results = {task.replace("_", " "): tasks.results[model, task] for task in tasks.names}
    lowest = min(results.values())
    worst = [task for task, result in results.items() if result.mean == lowest.mean]
    figure = wording.figure(lowest.mean)
    if len(worst) == len(results):
        return f"{model} does the same on every task ({figure})."
    if len(worst) > 3:
        return f"{model} is at its lowest, {figure}, on {len(worst)} of the {len(results)} tasks."
    if len(worst) > 1:
        return f"{model} does worst on {_joined(worst, 'and')} ({figure} on each)."
    rivals = sum(result.low <= lowest.high for task, result in results.items() if task != worst[0])
    others = "any other task" if rivals == len(results) - 1 else count(rivals, "other task")
    doubt = f"though {others} may be as weak" if rivals else "clearly below every other task"
    return f"{model} does worst on {worst[0]} ({figure}), {doubt}."


def _at_work(row: TableRow) -> Iterator[str]:
    yield f"{row['model']} makes {row['calls_per_episode']:,.1f} tool calls an episode."
    if (idle := row["idle_questions_per_episode"]) is not None:
        yield f"In an interview it asks {idle:,.2f} questions that could change nothing."
    if (paid := row["wrongly_paid_per_episode"]) is not None:
        yield f"At the desk it wrongly pays €{paid:,.2f} an episode."


def _unranked(board: Board) -> Iterator[str]:
    lacking = [card.name for card in board.scorecards if card.kind == "model" and not (card.complete or card.dropped)]
    if lacking:
        yield f"The ranking leaves out {_joined(lacking, 'and')}, since some replies are missing or have no score."


def _cut_off(models: list[TableRow]) -> Iterator[str]:
    shares = {row["model"]: row["truncated_rate"] + row["context_exceeded_rate"] for row in models}
    if cut := [f"{percent(share)} for {model}" for model, share in shares.items() if share > CUT_OFF_LIMIT]:
        yield f"Some replies hit a limit of tokens, and so scored 0: {_joined(cut, 'and')}."


def _joined(names: list[str], word: str) -> str:
    if len(names) > MOST_NAMES:
        names = [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1} others"]
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else names[0]
