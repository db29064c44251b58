"""All models' calls side by side, under one progress bar, until they are done or interrupted."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import partial
from threading import Event

from tqdm import tqdm

from clerkbench.core.terminal import agrees, count, printable, say
from clerkbench.providers import event_loop
from clerkbench.providers.transport import open_transport
from clerkbench.providers.workers import Workers, forked_workers
from clerkbench.runner.budget import Budget
from clerkbench.runner.scheduler import Scheduler

GRACE_S = 5  # For calls in flight after an interruption: they are paid for.


def run_live(schedulers: list[Scheduler], timeout: float, while_idle: Callable[[], object]) -> None:
    """`while_idle` is called once, if there comes a moment when only the last replies are awaited."""
    through_litellm = [scheduler for scheduler in schedulers if scheduler.model.uses_litellm]
    if through_litellm:
        import clerkbench.providers.via_litellm  # noqa: F401 - here, Ctrl-C can interrupt its slow import.
    calls = sum(scheduler.tally.expected for scheduler in through_litellm)
    with forked_workers([scheduler.model for scheduler in through_litellm], timeout, calls) as workers:
        _watch(schedulers, timeout, workers, while_idle)


def _watch(schedulers: list[Scheduler], timeout: float, workers: Workers, while_idle: Callable[[], object]) -> None:
    ended = Event()
    calls = event_loop.submit(_run(schedulers, timeout, workers, ended))
    try:
        with _progress_bar(schedulers) as bar:
            idled = False
            while not ended.wait(0.2):
                _show(bar, schedulers)
                _ask_to_go_on(schedulers[0].budget)
                if not idled and all(scheduler.stopped or not scheduler.queue for scheduler in schedulers):
                    idled = True
                    while_idle()
            _show(bar, schedulers)
        calls.result()
    except KeyboardInterrupt:
        with suppress(KeyboardInterrupt):
            _wind_down(schedulers, ended)
        raise
    except ExceptionGroup as group:
        raise _first(group) from None
    finally:
        calls.cancel()
        ended.wait(GRACE_S)  # Nothing may write to the journal once we return.


async def _run(schedulers: list[Scheduler], timeout: float, workers: Workers, ended: Event) -> None:
    async def run_scheduler(scheduler: Scheduler) -> None:
        async with aclosing(open_transport(scheduler.model, timeout)) as transport:
            await scheduler.run(workers.helping(scheduler.model, transport))

    try:
        async with workers.connected(), asyncio.TaskGroup() as group:
            for scheduler in schedulers:
                group.create_task(run_scheduler(scheduler))
    finally:
        ended.set()


def _ask_to_go_on(budget: Budget) -> None:
    """Calls in flight still land while the user thinks."""
    if budget.take_question():
        with tqdm.external_write_mode(file=sys.stderr):
            agreed = agrees(budget.warning())
        event_loop.call_soon(partial(budget.answer, agreed))


def _wind_down(schedulers: list[Scheduler], ended: Event) -> None:
    for scheduler in schedulers:
        event_loop.call_soon(partial(scheduler.stop, "Interrupted."))
    if in_flight := sum(scheduler.pacer.in_flight for scheduler in schedulers):
        say(f"Stopping. Waiting up to {GRACE_S} s for {count(in_flight, 'call')} in flight; Ctrl-C again drops them.")
    ended.wait(GRACE_S)


def _first(error: Exception) -> Exception:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # We redraw it ourselves. tqdm's thread for that would stay, and forbid grading in forks.


def _progress_bar(schedulers: list[Scheduler]) -> _Bar:
    total = sum(scheduler.tally.expected for scheduler in schedulers)
    interval = 0.1 if sys.stderr.isatty() else 10  # A log file keeps every redraw.
    # A smoothed rate leaves out the redraws that brought no reply, and so flatters a slow model.
    return _Bar(total=total, unit="call", miniters=0, mininterval=interval, dynamic_ncols=True, smoothing=0)


def _show(bar: _Bar, schedulers: list[Scheduler]) -> None:
    figures = {
        "in flight": sum(scheduler.pacer.in_flight for scheduler in schedulers),
        "retried": sum(scheduler.retries for scheduler in schedulers),
        "failed": sum(scheduler.errors.total() for scheduler in schedulers),
    }
    notes = [f"{number} {name}" for name, number in figures.items() if number]
    notes += [f"{scheduler.model.entry.name} stopped" for scheduler in schedulers if scheduler.stopped]
    bar.set_postfix_str(printable(", ".join(notes)), refresh=False)
    bar.total = sum(scheduler.tally.expected for scheduler in schedulers)
    bar.update(sum(scheduler.tally.answered for scheduler in schedulers) - bar.n)
