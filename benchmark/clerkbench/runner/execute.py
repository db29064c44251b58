"""Carrying out a plan: the journal, the baselines, the calls, and an account of what is missing."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from importlib.metadata import version

from filelock import FileLock, Timeout

from clerkbench.core.errors import InputError
from clerkbench.core.terminal import count, dollars, say
from clerkbench.journal.files import JournalError, JournalWriter, runs_folder
from clerkbench.journal.records import Finished, Reply, Run
from clerkbench.providers.prices import Budget
from clerkbench.runner.dispatch import dispatch
from clerkbench.runner.lane import Lane
from clerkbench.runner.plan import Job, Plan

RESUME = "Every reply so far is stored. Run the same command again to finish."


class UnfinishedError(RuntimeError):
    """The run began, and then its journal or its board could not be written."""


@contextmanager
def execute(plan: Plan, while_idle: Callable[[], object] = lambda: None) -> Iterator[dict[str, str]]:
    """Makes the calls, and gives an account of each entry that still lacks replies, by its id.

    The run is finished only when the `with` block ends: if its reports fail, the same command still resumes.
    """
    with _sole_use(plan), JournalWriter(plan.out, _header(plan)) as journal:
        try:
            missing = _answer(plan, journal, while_idle)
            plan.release()
            yield missing
            for job in plan.jobs:
                if job.target.entry.id not in missing:
                    journal.append(Finished(entry=job.target.entry.id))
        except KeyboardInterrupt:
            say(f"Interrupted. {RESUME}")
            raise
        except InputError as error:  # By now it is not the arguments that are wrong.
            raise UnfinishedError(f"{error} {RESUME}") from None
        except OSError as error:
            raise UnfinishedError(f"{JournalError(plan.out, error)} {RESUME}") from None


def announce(plan: Plan) -> None:
    for job in plan.jobs:
        name, params = job.target.entry.name, job.target.params
        if job.reused and job.target.route != "baseline":
            first, last = min(job.reused).date(), max(job.reused).date()
            dates = f"{first}" if first == last else f"{first} to {last}"
            say(f"{name}: reusing {count(len(job.reused), 'stored reply', 'stored replies')} of {dates}.")
        if job.target.route == "openrouter" and "provider" not in params | params.get("extra_body", {}):
            pin = '{"order": ["NAME"], "allow_fallbacks": false}'
            say(f"{name}: OpenRouter mixes back ends, whose scores differ. Pin one with the parameter provider={pin}.")


def _answer(plan: Plan, journal: JournalWriter, while_idle: Callable[[], object]) -> dict[str, str]:
    announce(plan)
    budget = Budget(plan.config.max_cost)
    lanes = []
    for job in plan.jobs:
        if job.target.route == "baseline":
            _play(job, journal)
        elif job.calls:
            lanes.append(Lane(job, plan.config.timeout, budget, journal.append))
    if lanes:
        dispatch(lanes, plan.config.timeout, while_idle)
    if budget.spent:
        say(f"The calls with a known price cost at most {dollars(budget.spent)}.")
    return {lane.job.target.entry.id: _account(lane) for lane in lanes if lane.missing}


def _play(job: Job, journal: JournalWriter) -> None:
    common = {"entry": job.target.entry.id, "at": datetime.now(UTC), "ending": "complete"}
    for call in job.calls:
        own = {"key": call.key, "episode_id": call.prompt.episode.id, "text": call.text}
        journal.append(Reply.model_validate(common | own))


def _account(lane: Lane) -> str:
    failed, total = lane.errors.total(), len(lane.job.calls) + len(lane.job.reused)
    lines = [
        f"{lane.job.target.entry.name} lacks {lane.missing:,} of {count(total, 'reply', 'replies')}: "
        f"{failed:,} failed, {lane.missing - failed:,} left waiting."
    ]
    if lane.stopped:
        lines.append(f"Stopped: {lane.stopped}")
    others = [(message, times) for message, times in lane.errors.most_common() if message != lane.stopped]
    lines += [f"{count(times, 'call')}: {message}" for message, times in others[:3]]
    if len(others) > 3:
        lines.append(f"The journal has {count(len(others) - 3, 'other error')}.")
    return "\n  ".join(lines)


def _header(plan: Plan) -> Run:
    uses_litellm = any(job.target.route not in ("baseline", "direct") for job in plan.jobs)
    return Run(
        version=version("clerkbench"),
        litellm=version("litellm") if uses_litellm else None,
        started=datetime.now(UTC),
        dataset=plan.dataset.manifest.digest,
        source=plan.dataset.source,
        selection=plan.selection,
        shard=plan.shard,
        redo=plan.redo,
        redo_before=plan.redo_before,
        entries=[job.target.entry for job in plan.jobs],
    )


@contextmanager
def _sole_use(plan: Plan) -> Iterator[None]:
    """Wait for any other process that is calling one of our models for this folder, so no reply is bought twice."""
    folder = runs_folder(plan.out) / ".locks"
    entries = [job.target.entry for job in plan.jobs if job.target.route != "baseline"]
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for entry in sorted(entries, key=lambda entry: entry.id):  # One order for all, or two could deadlock.
                lock = FileLock(folder / f"{entry.id}-{(plan.shard or 'all').replace('/', 'of')}")
                try:
                    held.enter_context(lock.acquire(blocking=False))
                except Timeout:
                    say(f"Another run is calling {entry.name} for {plan.out}. Waiting for it to end.")
                    held.enter_context(lock.acquire())
        except OSError as error:
            raise JournalError(plan.out, error) from None
        plan.consult_journal()
        yield
