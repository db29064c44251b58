"""One model's calls, from the queue through batches to the journal."""

import asyncio
import re
import secrets
import sys
from collections import deque
from collections.abc import Callable
from contextlib import aclosing
from datetime import UTC, datetime
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from tqdm import tqdm

from clerkbench.core.terminal import count, say
from clerkbench.journal.records import Batch, JournalRecord
from clerkbench.providers import prices
from clerkbench.providers.batches.opening import open_service
from clerkbench.providers.batches.results import RowResult, not_run
from clerkbench.providers.batches.rows import http_call, read_result, row_line
from clerkbench.providers.batches.service import Status, results_in
from clerkbench.providers.completion import Completion
from clerkbench.providers.errors import CallError
from clerkbench.providers.tokens import request_tokens
from clerkbench.providers.transport import Transport
from clerkbench.runner.batches.orders import PASSING, BatchOrder, BatchOrders, patiently
from clerkbench.runner.budget import Budget, Meter, OverBudgetError
from clerkbench.runner.calls import Call, EntryPlan
from clerkbench.runner.scheduler import Scheduler

MOST_ROUNDS = 3  # The batches that one row may fail in.
FIRST_POLL_S, LONGEST_POLL_S = 2.0, 60.0
TRIES_AT_FIRST_CONTACT = 4
_TOO_LARGE = re.compile(r"token_limit_exceeded|enqueued token limit|^HTTP 413", re.IGNORECASE)


class BatchScheduler(Scheduler):
    """It collects the rows that earlier runs left out, and buys the other calls: in batches if the plan says so."""

    def __init__(
        self,
        planned: EntryPlan,
        timeout: float,
        budget: Budget,
        store: Callable[[JournalRecord], None],
        known_ids: set[str],
    ) -> None:
        """The run's models share `known_ids`, so that none takes another's batch for one that it has lost."""
        super().__init__(planned, timeout, budget, store)
        self._open_orders = partial(BatchOrders, store=store, known_ids=known_ids)
        self._batch_meter = Meter(self.model.batch_pricing, budget)
        self._out = [
            BatchOrder(out.batch, out.batch_id, dict(calls), len(calls) == len(out.rows))
            for out, calls in planned.batches
        ]
        self.queue = deque(planned.to_buy)
        self._trying_one = self._in_batches = self._one_at_a_time = False
        self._most_rows: int | None = None  # Once the service has turned a batch away for its size.
        self._halted: str | None = None  # Why nothing more is bought. What is out is still collected.

    async def run(self, transport: Transport) -> None:
        try:
            first = self.planned.calls[0]
            async with aclosing(open_service(await http_call(transport, first.request))) as service:
                self._orders = self._open_orders(service)
                await self._make_contact(transport)
                await self._run_batches(transport)
        except CallError as error:
            self.stop(self._explained(error))
        finally:
            if rows := sum(len(order.calls) for order in self._out):
                self._say(f"batches with {count(rows, 'row')} stay out. `clerkbench batches` lists and cancels them.")
        if self._halted and self.missing > self.errors.total():
            self.stop(self._halted)
        if not self.planned.in_batches:
            await super().run(transport)
        self._withdraw_spoilt(more_to_come=False)

    async def _make_contact(self, transport: Transport) -> None:
        """A batch takes hours to show a bad parameter, or pages that are dropped. One live call shows them at once."""
        for order in self._out:
            self._say(
                f"collecting {count(len(order.calls), 'row')} from a batch of {order.batch.at:%Y-%m-%d %H:%M} UTC."
            )
            if order.batch_id:
                self._orders.identify(order, order.batch_id)
        if self._out or not self.queue:
            return
        try:
            await patiently(self._orders.service.check, TRIES_AT_FIRST_CONTACT)
        except CallError as error:
            if error.status not in (200, 404, 405, 501):
                raise
            raise CallError("fatal", f"The server has no batch API, so run without --batch. ({error})") from None
        if with_pages := next((call for call in self.queue if self._probe.is_due(call.request)), None):
            self.queue.remove(with_pages)
            self.queue.appendleft(with_pages)
        if with_pages or not self._has_worked():
            self._trying_one = True
            await super().run(transport)
            self._trying_one = False

    def _goes_on(self) -> bool:
        return super()._goes_on() and not (self._trying_one and self.tally.answered)

    def _awaits_first_reply(self) -> bool:
        return bool(self.pacer.in_flight) if self._trying_one else super()._awaits_first_reply()

    async def _run_batches(self, transport: Transport) -> None:
        self._in_batches, wait = True, FIRST_POLL_S
        while self._goes_on() and (self._out or self._may_buy()):
            self._changed.clear()
            if await self._buy(transport):
                wait = FIRST_POLL_S
                continue
            over = [await self._ask_after(order, transport) for order in list(self._out) if not self.stopped]
            if not (any(over) or self.stopped) and (self._out or self._may_buy()):
                await self._until_changed(wait)
                wait = min(wait * 1.5, LONGEST_POLL_S)
        self._in_batches = False

    def _may_buy(self) -> bool:
        return self.planned.in_batches and not self._halted

    async def _buy(self, transport: Transport) -> bool:
        """Send one batch from the head of the queue. False if none went."""
        if not (self._may_buy() and self.queue) or (self._one_at_a_time and self._out):
            return False
        batch = Batch(name=secrets.token_hex(8), entry=self.model.entry.id, at=datetime.now(UTC), keys=[])
        order = BatchOrder(batch, None, {}, seen_running=True)
        with TemporaryFile() as rows:
            try:
                await self._fill(order, rows, transport)
                if self.stopped or not order.calls:
                    self._put_back(order)
                    return False
                self._out.append(order)
                await self._orders.place(order, rows)
            except CallError as error:
                self._out = [other for other in self._out if other is not order]
                self._turned_away(order, error)
                await self._until_changed(error.retry_after or FIRST_POLL_S)
                return False
        if order.error:
            self._say(f"looking for a batch that may have been made. {self._explained(order.error)}")
        else:
            self._say(f"sent {count(len(order.calls), 'row')} in the batch {order.batch.name}. It may take 24 hours.")
        return True

    async def _fill(self, order: BatchOrder, rows: IO[bytes], transport: Transport) -> None:
        """Rows go to the file one at a time, each with its sum set aside, until a limit or the budget is reached."""
        service = self._orders.service
        while self.queue and len(order.calls) < (self._most_rows or service.most_rows) and not self.stopped:
            call, custom_id = self.queue[0], order.batch.custom_id(len(order.calls))
            line = row_line(custom_id, await http_call(transport, call.request, call.repeat)) + b"\n"
            if order.calls and rows.tell() + len(line) > service.most_bytes:
                return
            try:
                reservation = self._batch_meter.reserve(
                    request_tokens(call.request, self.model.entry.model), self._changed
                )
            except OverBudgetError as error:
                self._halted = None if order.calls or self._out else str(error)
                return
            if reservation is None:
                if order.calls and not self._one_at_a_time:
                    self._one_at_a_time = True
                    self._say("the budget holds only part of its calls at once. With a max_tokens, more would fit.")
                return
            rows.write(line)
            order.batch.keys.append(call.key)
            order.calls[custom_id], order.reservations[custom_id] = self.queue.popleft(), reservation
            await asyncio.sleep(0)  # Other models' calls, and Ctrl-C, get their turn.

    async def _ask_after(self, order: BatchOrder, transport: Transport) -> bool:
        """True once the batch is over, and its rows are stored or queued again."""
        try:
            status = await self._orders.status(order)
            if status and status.state == "running":
                order.seen_running |= bool(order.batch_id) and not status.cancelled
                return False
            if status and status.state == "ended":
                await self._collect(order, status, transport)
        except CallError as error:
            if error.status != 404:
                raise
            remedy = f"Use the key that sent it, or give it up with `clerkbench batches --forget {order.batch.name}`."
            raise CallError("fatal", f"A batch or its results cannot be found. {remedy} ({error})") from None

        self._out.remove(order)
        if status is None:
            self._turned_away(order, order.error or CallError("transient", "The batch was never made."))
        elif status.state == "rejected":
            self._turned_away(order, CallError("transient", f"The batch failed as a whole. {status.error}"))
        elif status.cancelled and order.seen_running and self.planned.in_batches:
            self._halted = "Its batch was cancelled."
        if order.whole or status is None or status.state == "rejected":
            await self._orders.close(order)
        return True

    async def _collect(self, order: BatchOrder, status: Status, transport: Transport) -> None:
        costs: dict[str, float | None] = {}
        with TemporaryFile() as output:
            await patiently(partial(self._orders.service.download, status, output))
            for result in results_in(output):
                if result.custom_id in order.calls:
                    costs[result.custom_id] = await self._take(order, result, transport)
        for custom_id in list(order.calls):
            costs[custom_id] = await self._take(
                order, not_run(custom_id, "The batch ended without this row."), transport
            )
        for custom_id, reservation in order.reservations.items():  # All at once, or others would send tiny batches.
            self._batch_meter.answered(reservation, costs[custom_id])

    async def _take(self, order: BatchOrder, result: RowResult, transport: Transport) -> float | None:
        """Store a row, even a failed one, so that later runs know it is back. Gives its cost, if that is known."""
        call, pricing = order.calls[result.custom_id], self.model.batch_pricing
        record = partial(self._record, call, None, batch_row=result.custom_id)
        cost: float | None = 0.0  # A row that failed is not billed.
        try:
            completion = await read_result(transport, call.request, call.repeat, result)
        except CallError as error:
            message = self._explained(error)
            if error.kind in ("context_exceeded", "refused"):
                record(Completion(error.kind), error=message, cost_usd=0.0 if pricing else None)
            else:
                record(Completion("provider_error"), error=message)
                self._another_round(call, error)
            cost = None if error.may_be_billed else cost
        else:
            record(completion, cost_usd=(cost := prices.cost_of(completion, pricing)))
        del order.calls[result.custom_id]
        return cost

    def _turned_away(self, order: BatchOrder, error: CallError) -> None:
        """No row of it was run."""
        too_large = _TOO_LARGE.search(str(error))
        if too_large and len(order.calls) > 1:
            self._most_rows, self._one_at_a_time = len(order.calls) // 2, True
            self._say(f"trying batches of {count(self._most_rows, 'row')}, one at a time. {self._explained(error)}")
            self._put_back(order)
        elif too_large or error.kind not in PASSING:
            self._halted = self._explained(error)
            self._put_back(order)
        else:
            self._release(order)
            for call in order.calls.values():
                self._another_round(call, error)

    def _put_back(self, order: BatchOrder) -> None:
        self._release(order)
        self.queue.extendleft(reversed(order.calls.values()))

    def _release(self, order: BatchOrder) -> None:
        while order.reservations:
            self._batch_meter.answered(order.reservations.popitem()[1], 0)

    def _another_round(self, call: Call, error: CallError) -> None:
        self._failures[call] += 1
        if error.kind in ("fatal", "no_credit"):
            self._halted = self._explained(error)
        if error.kind == "rejected":
            self.errors[self._explained(error)] += 1
        else:
            self._retry(call, error)

    def _retry(self, call: Call, error: CallError) -> None:
        if not self._in_batches:
            super()._retry(call, error)
        elif self._failures[call] >= MOST_ROUNDS:
            self.errors[self._explained(error)] += 1
        else:
            self.retries += 1
            self.queue.append(call)

    def _say(self, message: str) -> None:
        with tqdm.external_write_mode(file=sys.stderr):
            say(f"{self.model.entry.name}: {message}")
