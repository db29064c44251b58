"""Carrying out a plan: the lock, the journal's file, the calls, and an account of what is missing."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from clerkbench.core.errors import InputError
from clerkbench.core.terminal import at_terminal, count, dollars, say
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.selection import Selection
from clerkbench.journal.locks import lock_entries
from clerkbench.journal.records import Entry, Finished, Run
from clerkbench.journal.standing import Journal
from clerkbench.journal.writing import JournalError, JournalWriter, mark_reported
from clerkbench.providers.model import Model
from clerkbench.runner.budget import Budget
from clerkbench.runner.calls import EntryPlan
from clerkbench.runner.live import run_live
from clerkbench.runner.plan import Plan, replan
from clerkbench.runner.scheduler import Scheduler

RESUME = "Every reply so far is stored. Run the same command again to finish."
MOST_PASSES = 3  # A server whose name for its model changes more often than this leaves the run incomplete.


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
    journal_paths: list[Path]
    lock: ExitStack  # Held until the scores are given, so that a run that waits does not take this one for unfinished.

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Give the scores in this block. Until it has ended well, the same command reuses every reply."""
        with self.lock, _saying_how_to_resume(self.out):
            yield
            for path in self.journal_paths:
                mark_reported(path)


def execute(
    plan: Plan,
    while_idle: Callable[[], object] = lambda: None,
    next_stage: Callable[[Plan], Plan | None] = lambda done: None,
) -> EndedRun:
    """Make the calls and store their replies. The lock is held until the result's `reporting` block has ended.

    Once a plan lacks no reply, `next_stage` may give another, which runs under the same lock and budget.
    """
    budget = Budget(plan.options.max_cost, plan.options.yes, at_terminal())
    entries = {planned.model.entry.id: planned.model.entry for planned in plan.entries}
    paths: list[Path] = []
    with ExitStack() as lock:
        episodes = plan.dataset.manifest.digest, plan.selection
        lock.enter_context(lock_entries(plan.out, list(entries.values()), episodes, plan.shard))
        stage: Plan | None = plan
        while stage:
            measured, missing = _run_stage(stage, budget, while_idle, paths.append)
            entries |= measured
            stage = None if missing else next_stage(stage)
        if budget.spent:
            say(f"The calls with a known price cost about {dollars(budget.spent)}.")
        about = plan.out, plan.dataset, plan.selection, plan.shard
        return EndedRun(*about, tuple(entries.values()), missing, paths, lock.pop_all())


def _run_stage(
    plan: Plan, budget: Budget, while_idle: Callable[[], object], opened: Callable[[Path], None]
) -> tuple[dict[str, Entry], dict[str, str]]:
    """By entry id: the measurements that took the replies, and an account of each one that still lacks some."""
    models = [planned.model for planned in plan.entries]
    entries: dict[str, Entry] = {}
    missing: dict[str, str] = {}
    for earlier_passes in range(MOST_PASSES):
        plan = replan(plan, models)
        with JournalWriter(plan.out, _header(plan)) as journal, _saying_how_to_resume(plan.out):
            opened(journal.path)
            if not earlier_passes:  # All that a later pass reuses was bought by this run.
                announce(plan)
            missing = {key: text for key, text in missing.items() if all(m.entry.id != key for m in models)}
            missing |= _make_calls(plan, journal, budget, while_idle)
            entries |= {planned.model.entry.id: planned.model.entry for planned in plan.entries}
            models = _with_other_weights(plan, journal.path)
            for entry in (model.entry for model in models):
                entries[entry.id] = entry
                missing[entry.id] = f"{entry.name}: the server keeps changing its model's name. Give a --label."
                say(f"{entry.name}: the server names another model than before, so this is a new measurement.")
            undecided = plan.options.until_decided and not plan.decision  # A later stage may want more of any entry.
            for planned in plan.entries:
                if planned.model.entry.id not in missing and not undecided:
                    journal.append(Finished(entry=planned.model.entry.id, report_follows=True))
        if not models:
            break
    return entries, missing


def _with_other_weights(plan: Plan, path: Path) -> list[Model]:
    """The models whose new replies have shown that the stored ones, which the plan counted on, are not theirs."""
    resumed = [planned.model for planned in plan.entries if planned.model.entry.may_change and planned.calls]
    if not resumed:
        return []
    journal = Journal(plan.out, plan.dataset)
    return [
        replace(model, entry=newest.entry)
        for model in resumed
        if (newest := journal.newest(model.entry.id))
        and newest.files[-1].path == path
        and newest.entry.measurement != model.entry.measurement
    ]


def announce(plan: Plan) -> None:
    for planned in plan.entries:
        name, params = planned.model.entry.name, planned.model.params
        if planned.reused and not planned.model.known_reply:
            first, last = min(planned.reused).date(), max(planned.reused).date()
            dates = f"{first}" if first == last else f"{first} to {last}"
            say(f"{name}: reusing {count(len(planned.reused), 'stored reply', 'stored replies')} of {dates}.")
        if planned.model.retirement:
            say(f"{name}: {planned.model.retirement}")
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


def _make_calls(plan: Plan, journal: JournalWriter, budget: Budget, while_idle: Callable[[], object]) -> dict[str, str]:
    for planned in plan.entries:
        for reply in planned.known:
            journal.append(reply)
    timeout = plan.options.timeout
    batch_ids: set[str] = set()
    schedulers = [_scheduler(p, timeout, budget, journal, batch_ids) for p in plan.entries if p.calls]
    if schedulers:
        run_live(schedulers, timeout, while_idle)
    return {scheduler.model.entry.id: scheduler.account() for scheduler in schedulers if scheduler.missing}


def _scheduler(
    planned: EntryPlan, timeout: float, budget: Budget, journal: JournalWriter, batch_ids: set[str]
) -> Scheduler:
    if not (planned.in_batches or planned.batches):
        return Scheduler(planned, timeout, budget, journal.append)
    from clerkbench.runner.batches.scheduler import BatchScheduler

    return BatchScheduler(planned, timeout, budget, journal.append, batch_ids)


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
        decision=plan.decision,
        entries=[planned.model.entry for planned in plan.entries],
    )
