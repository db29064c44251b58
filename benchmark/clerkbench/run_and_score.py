"""A whole run, from its options to its board. The command and `clerkbench.run` both come here."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from clerkbench.core.collector import long_lived_objects
from clerkbench.core.errors import InputError
from clerkbench.core.terminal import say
from clerkbench.runner.consent import obstacles, with_consent
from clerkbench.runner.estimate import CostEstimate, estimate
from clerkbench.runner.execute import EndedRun, announce, execute
from clerkbench.runner.options import RunOptions
from clerkbench.runner.plan import make_plan

if TYPE_CHECKING:
    from clerkbench.leaderboards.board import Board


@dataclass(frozen=True)
class RunResult:
    board: "Board"
    account: str  # Of what this run's entries lack; empty if nothing.
    outdated: list[str]  # The ids of those that got no reply, so that the board keeps an earlier measurement.


def preview(options: RunOptions) -> list[CostEstimate]:
    plan = make_plan(options)
    announce(plan)
    for obstacle in obstacles(plan):
        say(obstacle)
    return [estimate(planned) for planned in plan.entries]


def _import_leaderboards() -> None:
    """pandas is slow to import, so that happens while the last replies are awaited."""
    with long_lived_objects():
        import_module("clerkbench.leaderboards.build")


def _execute(options: RunOptions) -> EndedRun:
    plan = make_plan(options)
    if found := obstacles(plan):
        raise InputError("\n".join(found))
    if not options.until_decided:
        return execute(with_consent(plan), while_idle=_import_leaderboards)
    from clerkbench.deciding import Contest

    contest = Contest(with_consent(plan))
    return execute(contest.first_stage(), next_stage=contest.next_stage)


def run_and_score(options: RunOptions) -> RunResult:
    ended = _execute(options)
    with ended.reporting():
        from clerkbench.leaderboards.build import build_board
        from clerkbench.leaderboards.scope import Scope, scope_of_latest_run

        scope = Scope(ended.dataset, ended.selection, options.rank_by)
        if options.until_decided and not ended.missing:
            scope = scope_of_latest_run(ended.out, ended.dataset, options.rank_by)
        board = build_board(ended.out, scope)

    if ended.shard:
        say(f"This was shard {ended.shard}. An entry is scored once every shard's journal is in one folder.")
    outdated = _outdated(ended, board)
    return RunResult(board, "\n".join(_what_is_lacking(ended, board, outdated, options)), list(outdated))


def _what_is_lacking(ended: EndedRun, board: "Board", outdated: dict[str, str], options: RunOptions) -> Iterator[str]:
    whole = [entry for entry in ended.entries if entry.id not in ended.missing]
    if options.until_decided and not ended.missing and not board.scope.decision:
        yield "Nothing is decided, because an entry lacks a score in the last stage. The same command carries on."
        return
    if ended.missing:
        yield from ended.missing.values()
        for name in outdated.values():
            yield f"{name} got no reply, so the board still shows its earlier measurement."
        yield "The run is incomplete. The same command makes the missing calls."
        if options.until_decided:
            return  # No entry is finished before the decision.
        for entry in whole:
            if entry.may_change:
                yield f"{entry.name} is finished and has no --label, so it would be measured afresh."
    for entry in whole:
        if entry.id in board.incomplete and not ended.shard:
            yield f"{entry.name} has all its replies, but some could not be graded. Its note on the board says why."


def _outdated(ended: EndedRun, board: "Board") -> dict[str, str]:
    """The names, by id, of the entries that got no reply, and for which the board has an earlier measurement."""
    asked = {entry.id: entry.measurement for entry in ended.entries if entry.id in ended.missing}
    return {
        card.entry.id: card.name
        for card in board.scorecards
        if card.kind == "model" and card.entry.id in asked and card.entry.measurement != asked[card.entry.id]
    }
