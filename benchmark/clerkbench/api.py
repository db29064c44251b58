"""`run`, `leaderboard`, `replies` and `compare`, as Python users call them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from clerkbench.core.errors import InputError
from clerkbench.core.paths import expand_home
from clerkbench.core.terminal import say
from clerkbench.dataset.selection import Names
from clerkbench.runner.config import resolve_options
from clerkbench.runner.consent import obstacles, with_consent
from clerkbench.runner.estimate import CostEstimate, estimate, summary
from clerkbench.runner.execute import EndedRun, announce, execute
from clerkbench.runner.keywords import check_keywords, with_run_keywords
from clerkbench.runner.options import RunOptions
from clerkbench.runner.plan import make_plan

if TYPE_CHECKING:
    import pandas as pd

    from clerkbench.leaderboards.board import Board
    from clerkbench.leaderboards.compare import Comparison
    from clerkbench.leaderboards.filters import Filters
    from clerkbench.leaderboards.scope import Scope

GivenModel = str | Mapping[str, Any]


@dataclass(frozen=True)
class Result:
    board: "Board"
    account: str  # Of what this run's entries lack; empty if nothing.
    outdated: list[str]  # The ids of those that got no reply, so that the board keeps an earlier measurement.


@with_run_keywords
def run(models: GivenModel | Iterable[GivenModel] | None = None, **keywords: Any) -> "pd.DataFrame":
    """Run the benchmark and return the leaderboard, or with `dry_run` the estimate for each model.

    A model is a name, or a dict like an item of a config's `models`. The options are the flags of `clerkbench run`;
    one that takes a list also takes a single name. An entry that lacks replies has a blank score, and stderr says why.
    """
    check_keywords(keywords)
    options = resolve_options({"models": models, **keywords})
    if options.dry_run:
        import pandas as pd

        estimates = preview(options)
        say(summary(estimates))
        return pd.DataFrame(map(asdict, estimates))
    result = measure(options)
    if result.account:
        say(result.account)
    if result.board.decision:
        from clerkbench.leaderboards.decision import decision_in_words

        say(decision_in_words(result.board.decision))
    return _blanked(result.board.leaderboard, result.outdated)


def _blanked(leaderboard: "pd.DataFrame", outdated: list[str]) -> "pd.DataFrame":
    """A loop over checkpoints must not take the last one's figures for this one's."""
    blanks: dict[str, Any] = dict.fromkeys(leaderboard.select_dtypes("number").columns.drop(["episodes", "repeats"]))
    blanks |= {"coverage": 0.0, "first_reply": "", "last_reply": "", "note": "No score: no reply came."}
    rows = leaderboard["entry"].isin(outdated)
    return leaderboard.assign(**{column: leaderboard[column].mask(rows, blank) for column, blank in blanks.items()})


def preview(options: RunOptions) -> list[CostEstimate]:
    plan = make_plan(options)
    announce(plan)
    for obstacle in obstacles(plan):
        say(obstacle)
    return [estimate(planned) for planned in plan.entries]


def _execute(options: RunOptions) -> EndedRun:
    plan = make_plan(options)
    if found := obstacles(plan):
        raise InputError("\n".join(found))
    if not options.until_decided:
        # pandas is slow to import, so that happens while the last replies are awaited.
        return execute(with_consent(plan), while_idle=lambda: import_module("clerkbench.leaderboards.build"))
    from clerkbench.deciding import Contest

    contest = Contest(with_consent(plan))
    return execute(contest.first_stage(), next_stage=contest.next_stage)


def measure(options: RunOptions) -> Result:
    ended = _execute(options)
    with ended.reporting():
        from clerkbench.leaderboards.build import build_board
        from clerkbench.leaderboards.scope import Scope, scope_of_latest_run

        scope = Scope(ended.dataset, ended.selection, options.rank_by)
        if options.until_decided and not ended.missing:
            scope = scope_of_latest_run(ended.out, ended.dataset, options.rank_by)
        board = build_board(ended.out, scope)

    outdated = _outdated(ended, board)
    lines = list(ended.missing.values())
    lines += [f"{name} got no reply, so the board still shows its earlier measurement." for name in outdated.values()]
    if lines:
        lines.append("The run is incomplete. The same command makes the missing calls.")
    if lines and options.until_decided:
        return Result(board, "\n".join(lines), list(outdated))
    if lines:
        finished = [entry.name for entry in ended.entries if entry.may_change and entry.id not in ended.missing]
        lines += [f"{name} is finished and has no --label, so it would be measured afresh." for name in finished]
    if ended.shard:
        say(f"This was shard {ended.shard}. An entry is scored once every shard's journal is in one folder.")
    else:
        lines += [
            f"{entry.name} has all its replies, but some could not be graded. Its note on the board says why."
            for entry in ended.entries
            if entry.id in board.incomplete and entry.id not in ended.missing
        ]
    return Result(board, "\n".join(lines), list(outdated))


def _outdated(ended: EndedRun, board: "Board") -> dict[str, str]:
    """The names, by id, of the entries that got no reply, and for which the board has an earlier measurement."""
    asked = {entry.id: entry.measurement for entry in ended.entries if entry.id in ended.missing}
    return {
        card.entry.id: card.name
        for card in board.scorecards
        if card.kind == "model" and card.entry.id in asked and card.entry.measurement != asked[card.entry.id]
    }


def leaderboard(out: str | Path = "results", *, model: Names = None, **filters: "Unpack[Filters]") -> "pd.DataFrame":
    """Grade the stored replies again, write the board's files and return the leaderboard. No model is called.

    The filters are `task`, `difficulty`, `split`, `limit`, `dataset`, `track`, `rank_by` and `field`.
    """
    from clerkbench.leaderboards.build import build_board

    folder, scope = _open(out, filters)
    return build_board(folder, scope, _names(model)).leaderboard


def replies(out: str | Path = "results", *, model: Names = None, **filters: "Unpack[Filters]") -> "pd.DataFrame":
    """One row for each reply that counts, with its `text`, `score` and `mistakes`. It takes `leaderboard`'s filters."""
    from clerkbench.journal.standing import Journal
    from clerkbench.leaderboards.replies import reply_table

    folder, scope = _open(out, filters)
    return reply_table(Journal(folder, scope.dataset), scope, _names(model))


def compare(base: str, new: str, *, out: str | Path = "results", **filters: "Unpack[Filters]") -> "Comparison":
    """Two entries on the same episodes: the difference overall and by task, and the episodes that flipped."""
    from clerkbench.leaderboards import compare as paired

    return paired.compare(*paired.score_pair(expand_home(out), filters, base, new))


def _open(out: str | Path, filters: "Filters") -> "tuple[Path, Scope]":
    from clerkbench.leaderboards.filters import open_scope
    from clerkbench.leaderboards.scope import require_runs

    folder = expand_home(out)
    require_runs(folder)
    return folder, open_scope(folder, filters)


def _names(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())
