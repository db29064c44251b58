"""One model's calls, from the queue to the journal. This is the only layer that retries."""

import asyncio
import math
import random
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from clerkbench.core.messages import Request, text_of
from clerkbench.core.terminal import count
from clerkbench.journal.reading import Slot
from clerkbench.journal.records import Reply
from clerkbench.providers import prices
from clerkbench.providers.completion import Completion
from clerkbench.providers.endings import NO_FINISH_REASON
from clerkbench.providers.errors import CallError, UnfairError, as_call_error
from clerkbench.providers.fair_try.probe import Probe
from clerkbench.providers.fair_try.watcher import Watcher
from clerkbench.providers.model import PLACEHOLDER_KEY
from clerkbench.providers.tokens import request_tokens
from clerkbench.providers.transport import Transport
from clerkbench.runner.budget import Budget, Meter, OverBudgetError, Reservation
from clerkbench.runner.calls import Call, EntryPlan
from clerkbench.runner.pacing import Pacer, Ticket, backoff
from clerkbench.runner.tally import Tally

MAX_FAILURES = 10  # Of one call. Being throttled is not the call's fault, and does not count.
MAX_TIMEOUTS = 2

# A model is stopped after so many failed rounds in a row, if they also lasted so many seconds.
_PATIENCE = {"fatal": (3, 0), "timeout": (4, 0), "throttled": (8, 600), "transient": (8, 120), "unreachable": (8, 120)}
_PATIENCE_BEFORE_A_REPLY = _PATIENCE | {"fatal": (1, 0), "transient": (8, 20), "unreachable": (3, 0)}
MAX_REJECTED_BEFORE_A_REPLY = 3


class Scheduler:
    """Decides when each call goes out, and what follows when it fails."""

    def __init__(self, planned: EntryPlan, timeout: float, budget: Budget, store: Callable[[Reply], None]) -> None:
        self.model = planned.model
        self.planned = planned
        self.tally = Tally(planned.calls)
        self.retries = 0
        self.errors: Counter[str] = Counter()  # Of the calls that were given up.
        self.stopped: str | None = None  # Why no more calls go out.
        self.queue = deque(sorted(planned.calls, key=lambda call: call.turn == 0))  # Started episodes go first.
        settings = self.model.settings
        self.pacer = Pacer(settings.concurrency, settings.rpm, settings.tpm, timeout)
        self._timeout = timeout
        self.budget = budget
        self._meter = Meter(self.model.pricing, budget)
        self._store = store
        self._failures: Counter[Call] = Counter()
        self._timeouts: Counter[Call] = Counter()
        self._changed = asyncio.Event()
        self._watcher = planned.watcher or Watcher(self.model.entry)
        self._probe = Probe()
        self._unconfirmed: dict[tuple[str, int, int], Call] = {}  # Those whose reply came with no finish reason.
        self._usual_output_tokens = prices.token_cap(self.model.params) or 1000

    @property
    def missing(self) -> int:
        return self.tally.missing

    def stop(self, reason: str) -> None:
        """Calls in flight still land."""
        self.stopped = self.stopped or reason
        self._changed.set()

    def account(self) -> str:
        """How many replies are missing, and why."""
        failed, total = self.errors.total(), len(self.planned.calls) + len(self.planned.reused)
        lines = [
            f"{self.model.entry.name} lacks {self.missing:,} of {count(total, 'reply', 'replies')}: "
            f"{failed:,} failed, {self.missing - failed:,} left waiting."
        ]
        if self.stopped:
            lines.append(f"Stopped: {self.stopped}")
        others = [(message, times) for message, times in self.errors.most_common() if message != self.stopped]
        lines += [f"{count(times, 'call')}: {message}" for message, times in others[:3]]
        if len(others) > 3:
            lines.append(f"The journal has {count(len(others) - 3, 'other error')}.")
        return "\n  ".join(lines)

    async def run(self, transport: Transport) -> None:
        async with asyncio.TaskGroup() as attempts:
            while self._goes_on():
                self._changed.clear()
                wait = self._seconds_to_next_call()
                if wait != 0 or not self._start_next(attempts, transport):
                    await self._until_changed(wait)
        self._withdraw_spoilt(more_to_come=False)  # Among those that were still in flight.

    def _goes_on(self) -> bool:
        self._withdraw_spoilt(more_to_come=self.missing > self.errors.total())
        return not self.stopped and self.missing > self.errors.total()

    def _withdraw_spoilt(self, more_to_come: bool) -> None:
        for fault in self._watcher.faults(more_to_come):
            if not fault.passing:
                self.stop(fault.with_servers_words)
            for withdrawal in self._watcher.withdraw(fault, datetime.now(UTC)):
                self._store(withdrawal)
                call = self._unconfirmed.pop((withdrawal.episode_id, withdrawal.repeat, withdrawal.turn), None)
                if call and not self.stopped and self._failures[call] + 1 < MAX_FAILURES:
                    self.tally.take_back(call)
                    self._failures[call] += 1
                    self._retry(call, CallError("transient", fault.message))
                elif self.tally.withdraw(Slot(withdrawal.episode_id, withdrawal.repeat)):
                    self.errors[fault.with_servers_words] += 1

    def _seconds_to_next_call(self) -> float:
        if not self.queue or self._awaits_first_reply():
            return math.inf
        return self.pacer.wait(time.monotonic())

    async def _until_changed(self, wait: float) -> None:
        """Sleep until a call ends or money is freed, or until the pacer's wait is over."""
        with suppress(TimeoutError):
            async with asyncio.timeout(wait if 0 < wait < math.inf else None):
                await self._changed.wait()

    def _awaits_first_reply(self) -> bool:
        """Whether the calls in flight must first show that the model works, or what it really costs."""
        if self.pacer.in_flight and self._probe.is_due(self.queue[0].request):
            return True
        if self.tally.answered or not self.pacer.in_flight:
            return False
        return self.budget.strict or self.errors.total() + self.pacer.in_flight >= MAX_REJECTED_BEFORE_A_REPLY

    def _start_next(self, attempts: asyncio.TaskGroup, transport: Transport) -> bool:
        """False if the budget holds the call back."""
        request = self.queue[0].request
        prompt = request_tokens(request, self.model.entry.model)
        calls = 2 if self._probe.is_due(request) else 1  # The probe's control may follow it.
        try:
            reservation = self._meter.reserve(prompt, self._changed, calls)
        except OverBudgetError as error:
            self.stop(str(error))
            return False
        if reservation:
            ticket = self.pacer.send(time.monotonic(), prompt.high + self._usual_output_tokens)
            attempts.create_task(self._attempt(transport, self.queue.popleft(), ticket, reservation))
        return reservation is not None

    async def _attempt(self, transport: Transport, call: Call, ticket: Ticket, reservation: Reservation) -> None:
        try:
            completion = await self._probed(transport, call, reservation)
        except CallError as raised:
            error = raised.after(time.monotonic() - ticket.sent, self._timeout)
            self._meter.failed(reservation, error)
            self._failed(call, ticket, error)
        else:
            cost = prices.cost_of(completion, self.model.pricing)
            self._meter.answered(reservation, cost)
            self._usual_output_tokens = completion.output_tokens or self._usual_output_tokens
            self.pacer.answered(ticket, time.monotonic(), completion.input_tokens, completion.output_tokens)
            self._record(call, ticket, completion, cost_usd=cost)
        self._changed.set()

    async def _probed(self, transport: Transport, call: Call, reservation: Reservation) -> Completion:
        send = partial(self._complete, transport, call.repeat)
        if not self._probe.is_due(call.request):
            return await send(call.request)

        def book(unused: Completion) -> None:
            cost = prices.cost_of(unused, self.model.pricing)
            self._meter.answered(Reservation(0, reservation.worst), cost)

        return await self._probe.complete(call.episode, call.request, send, book)

    async def _complete(self, transport: Transport, repeat: int, request: Request) -> Completion:
        try:
            async with asyncio.timeout(self._timeout):
                return await transport.complete(request, repeat)
        except TimeoutError:
            raise CallError("timeout", f"No reply within {self._timeout:g} s. Raise --timeout.") from None
        except Exception as error:
            raise as_call_error(error) from None

    def _failed(self, call: Call, ticket: Ticket, error: CallError) -> None:
        message = self._explained(error)
        if error.kind == "crowded":
            error.kind = "context_exceeded" if self.pacer.was_alone(ticket) else "throttled"
        if isinstance(error, UnfairError):
            self.pacer.released()
            self.stop(message)
            self._give_up(call, ticket, message, spoilt=None if call.redo else error.cause)  # A redo withdraws nothing.
        elif error.kind in ("context_exceeded", "refused"):
            self.pacer.released()
            cost = 0.0 if self.model.pricing else None
            self._record(call, ticket, Completion(error.kind), error=message, cost_usd=cost)
        elif error.kind == "rejected":
            self.pacer.released()
            self._give_up(call, ticket, message)
            if not self._has_worked() and self.errors.total() >= MAX_REJECTED_BEFORE_A_REPLY:
                self.stop(message)
        else:
            self.pacer.failed(ticket, time.monotonic(), error.overloaded, error.retry_after)
            self._failures[call] += error.kind != "throttled"
            self._timeouts[call] += error.kind == "timeout"
            if self._out_of_patience(error):
                self.stop(message)
            if self.stopped or self._failures[call] >= MAX_FAILURES or self._timeouts[call] >= MAX_TIMEOUTS:
                self._give_up(call, ticket, message)
            else:
                self._retry(call, error)

    def _has_worked(self) -> bool:
        """Stored replies count as proof: a resumed run starts with the very calls that were rejected before."""
        return bool(self.tally.answered or self.planned.reused) or any(call.turn for call in self.planned.calls)

    def _out_of_patience(self, error: CallError) -> bool:
        if error.kind == "no_credit":
            return True
        rounds, seconds = (_PATIENCE if self.tally.answered else _PATIENCE_BEFORE_A_REPLY)[error.kind]
        lasted = time.monotonic() - self.pacer.failing_since
        return self.pacer.failed_rounds >= rounds and lasted >= min(seconds, self._timeout)

    def _retry(self, call: Call, error: CallError) -> None:
        def requeue() -> None:
            # A call that may hang again goes last, where it holds up no other, unless its episode has begun.
            (self.queue.append if error.kind == "timeout" and call.turn == 0 else self.queue.appendleft)(call)
            self._changed.set()

        self.retries += 1
        asyncio.get_running_loop().call_later(backoff(self._failures[call] + 1) * random.uniform(0.25, 0.75), requeue)

    def _give_up(self, call: Call, ticket: Ticket, message: str, spoilt: str | None = None) -> None:
        self.errors[message] += 1
        self._record(call, ticket, Completion("provider_error"), error=message, spoilt=spoilt)

    def _explained(self, error: CallError) -> str:
        message = self.model.secrets.scrub_error(str(error))
        if error.kind == "unreachable":
            return f"Cannot reach {self.model.entry.endpoint or self.model.route}: {message}"
        if error.status in (401, 403) and self.model.api_key == PLACEHOLDER_KEY:
            return f"{message} (A custom endpoint gets a key only if you name its variable with --api-key-env.)"
        if error.status in (404, 405) and self.model.entry.endpoint:
            return f"{message} (Check the model's name, and the path of {self.model.entry.endpoint}.)"
        return message

    def _record(self, call: Call, ticket: Ticket | None, completion: Completion, **more: Any) -> None:
        episode = call.episode
        printed = (episode.answer, *map(text_of, call.request.messages))
        received = ("text", "reasoning", "finish_reason", "served_by", "served_model", "usage")
        at, message, following = datetime.now(UTC), None, None
        if call.request.tools and completion.ending != "provider_error":
            message = self.model.secrets.scrub_reply(completion.message, printed)
            following = call.after(self.model.entry.id, message, at) if completion.ending == "complete" else None
        reply = Reply(
            key=call.key,
            entry=self.model.entry.id,
            episode_id=episode.id,
            repeat=call.repeat,
            redo=call.redo,
            at=at,
            turn=call.turn,
            follows=call.follows,
            message=message,
            continues=following is not None,
            latency_s=round(time.monotonic() - ticket.sent, 3) if ticket else None,  # A batch's row has none.
            ending=completion.ending,
            input_tokens=completion.input_tokens,
            output_tokens=completion.output_tokens,
            reasoning_tokens=completion.reasoning_tokens,
            largest_cap=completion.largest_cap,
            **{name: self.model.secrets.scrub_reply(getattr(completion, name), printed) for name in received},
            **more,
        )
        self._store(reply)
        self._watcher.see(reply, episode)
        if completion.ending != "provider_error":
            self.tally.answer(call, following)
        if following:
            self.queue.appendleft(following)
            del self._failures[call], self._timeouts[call]  # They would keep each turn's request in memory.
        elif reply.finish_reason == NO_FINISH_REASON:
            self._unconfirmed[episode.id, call.repeat, reply.turn] = call
