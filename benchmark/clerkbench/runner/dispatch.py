"""All models' calls side by side, under one progress bar, until they are done or interrupted."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import partial
from threading import Event
from typing import Never

from tqdm import tqdm

from clerkbench.core.terminal import count, printable, say
from clerkbench.providers import event_loop
from clerkbench.providers.target import Target
from clerkbench.runner.lane import Lane, Transport

GRACE_S = 5  # For calls in flight after an interruption: they are paid for.


def dispatch(lanes: list[Lane], deadline: float, while_idle: Callable[[], object]) -> None:
    """`while_idle` is called once, if there comes a moment when only the last replies are awaited."""
    if any(lane.job.target.route != "direct" for lane in lanes):
        import clerkbench.providers.via_litellm  # noqa: F401 - here, Ctrl-C can interrupt its slow import.
    ended = Event()
    calls = event_loop.submit(_run(lanes, deadline, ended))
    try:
        with _progress_bar(lanes) as bar:
            idled = False
            while not ended.wait(0.2):
                _show(bar, lanes)
                if not idled and (idled := all(lane.stopped or not lane.queue for lane in lanes)):
                    while_idle()
            _show(bar, lanes)
        calls.result()
    except KeyboardInterrupt:
        with suppress(KeyboardInterrupt):
            _wind_down(lanes, ended)
        raise
    except ExceptionGroup as group:
        raise _first(group) from None
    finally:
        calls.cancel()
        ended.wait(GRACE_S)  # Nothing may write to the journal once we return.


async def _run(lanes: list[Lane], deadline: float, ended: Event) -> None:
    async def run_lane(lane: Lane) -> None:
        async with aclosing(_transport(lane.job.target, deadline)) as transport:
            await lane.run(transport)

    try:
        async with asyncio.TaskGroup() as group:
            for lane in lanes:
                group.create_task(run_lane(lane))
    finally:
        ended.set()


def _transport(target: Target, deadline: float) -> Transport:
    if target.route == "direct":
        from clerkbench.providers.direct import DirectTransport

        return DirectTransport(target)
    from clerkbench.providers.via_litellm import LitellmTransport

    return LitellmTransport(target, deadline)


def _wind_down(lanes: list[Lane], ended: Event) -> None:
    for lane in lanes:
        event_loop.call_soon(partial(lane.stop, "Interrupted."))
    if in_flight := sum(lane.pacer.in_flight for lane in lanes):
        say(f"Stopping. Waiting up to {GRACE_S} s for {count(in_flight, 'call')} in flight; Ctrl-C again drops them.")
    ended.wait(GRACE_S)


def _first(error: Exception) -> Exception:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


def _progress_bar(lanes: list[Lane]) -> "tqdm[Never]":
    total = sum(len(lane.job.calls) for lane in lanes)
    interval = 0.1 if sys.stderr.isatty() else 10  # A log file keeps every redraw.
    # A smoothed rate leaves out the redraws that brought no reply, and so flatters a slow model.
    return tqdm(
        total=total, unit="call", miniters=0, mininterval=interval, maxinterval=60, dynamic_ncols=True, smoothing=0
    )


def _show(bar: "tqdm[Never]", lanes: list[Lane]) -> None:
    figures = {
        "in flight": sum(lane.pacer.in_flight for lane in lanes),
        "retried": sum(lane.retries for lane in lanes),
        "failed": sum(lane.errors.total() for lane in lanes),
    }
    notes = [f"{number} {name}" for name, number in figures.items() if number]
    notes += [f"{lane.job.target.entry.name} stopped" for lane in lanes if lane.stopped]
    bar.set_postfix_str(printable(", ".join(notes)), refresh=False)
    bar.update(sum(lane.answered for lane in lanes) - bar.n)
