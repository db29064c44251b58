"""Carrying out a plan: the lock, the journal's file, the calls, and an account of what is missing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from clerkbench.core.errors import InputError
from clerkbench.core.terminal import count, dollars, say
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.selection import Selection
from clerkbench.journal.records import Entry, Finished, Run
from clerkbench.journal.writing import JournalError, JournalWriter, lock_entries, mark_reported
from clerkbench.runner.budget import Budget
from clerkbench.runner.live import run_live
from clerkbench.runner.plan import Plan, replan
from clerkbench.runner.scheduler import Scheduler

RESUME = "Every reply so far is stored. Run the same command again to finish."


class UnfinishedError(RuntimeError):
    """The run began, and then its journal or its board could not be written."""


@dataclass(frozen=True)
class EndedRun:
    """What is left of a run once its calls have ended. It holds no episode: the board loads its own."""

    out: Path
    dataset: Dataset
    selection: Selection
    shard: str | None
    entries: tuple[Entry, ...]
    missing: dict[str, str]  # An account of each entry that still lacks replies, by its id.
    journal_path: Path

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Give the scores in this block. Until it has ended well, the same command reuses every reply."""
        with _saying_how_to_resume(self.out):
            yield
            mark_reported(self.journal_path)


def execute(plan: Plan, while_idle: Callable[[], object] = lambda: None) -> EndedRun:
    """Make the calls and store their replies."""
    entries = tuple(planned.model.entry for planned in plan.entries)
    with lock_entries(plan.out, entries, plan.shard):
        plan = replan(plan)
        with JournalWriter(plan.out, _header(plan)) as journal, _saying_how_to_resume(plan.out):
            announce(plan)
            missing = _make_calls(plan, journal, while_idle)
            for entry in entries:
                if entry.id not in missing:
                    journal.append(Finished(entry=entry.id, report_follows=True))
    return EndedRun(plan.out, plan.dataset, plan.selection, plan.shard, entries, missing, journal.path)


def announce(plan: Plan) -> None:
    for planned in plan.entries:
        name, params = planned.model.entry.name, planned.model.params
        if planned.reused and not planned.model.known_reply:
            first, last = min(planned.reused).date(), max(planned.reused).date()
            dates = f"{first}" if first == last else f"{first} to {last}"
            say(f"{name}: reusing {count(len(planned.reused), 'stored reply', 'stored replies')} of {dates}.")
        if planned.model.route == "openrouter" and "provider" not in params | params.get("extra_body", {}):
            pin = '{"order": ["NAME"], "allow_fallbacks": false}'
            say(f"{name}: OpenRouter mixes back ends, whose scores differ. Pin one with the parameter provider={pin}.")


@contextmanager
def _saying_how_to_resume(out: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say(f"Interrupted. {RESUME}")
        raise
    except InputError as error:  # By now it is not the arguments that are wrong.
        raise UnfinishedError(f"{error} {RESUME}") from None
    except OSError as error:
        raise UnfinishedError(f"{JournalError(out, error)} {RESUME}") from None


def _make_calls(plan: Plan, journal: JournalWriter, while_idle: Callable[[], object]) -> dict[str, str]:
    for planned in plan.entries:
        for reply in planned.known:
            journal.append(reply)
    budget, timeout = Budget(plan.options.max_cost), plan.options.timeout
    schedulers = [Scheduler(planned, timeout, budget, journal.append) for planned in plan.entries if planned.calls]
    if schedulers:
        run_live(schedulers, timeout, while_idle)
    if budget.spent:
        say(f"The calls with a known price cost at most {dollars(budget.spent)}.")
    return {scheduler.model.entry.id: scheduler.account() for scheduler in schedulers if scheduler.missing}


def _header(plan: Plan) -> Run:
    uses_litellm = any(planned.model.uses_litellm for planned in plan.entries)
    return Run(
        version=version("clerkbench"),
        litellm=version("litellm") if uses_litellm else None,
        started=datetime.now(UTC),
        dataset=plan.dataset.manifest.digest,
        source=plan.dataset.source,
        selection=plan.selection,
        shard=plan.shard,
        redo=list(plan.redo.outcomes) if plan.redo else [],
        redo_before=plan.redo.before if plan.redo else None,
        entries=[planned.model.entry for planned in plan.entries],
    )
