"""How many calls one model has in flight, and how soon the next may go. It is given the time and never sleeps."""

import math
from dataclasses import dataclass

DEFAULT_CEILING = 256
FIRST_CALLS = 2  # In flight until one is answered, so that a bad key costs next to nothing.
HEADROOM = 6  # Calls in flight for each one that the server is seen to work on at once.
RAMP = 6  # Calls added per reply while there is headroom.
OPENING_CALLS = 32  # The most that the first reply lets go.
OPENING_QUEUE_S = 30  # They are no more than a server that queues them would finish in this time.
RISE = 128  # Calls beyond the most so far go out at this many in a reply's time, so that a refusal stops the rest.
MAX_ROUNDS_OF_REST = 8  # Between tries for more calls than a server has taken.
FIRST_BACKOFF_S = 0.05


def backoff(failures: int) -> float:
    return FIRST_BACKOFF_S * 2.0 ** min(failures - 1, 9)


@dataclass(frozen=True, slots=True)
class Ticket:
    """How things stood when a call went out."""

    number: int
    sent: float
    in_flight: int  # Itself included.
    work_done: float
    tokens: int


class Pacer:
    """Two signals bound the calls in flight.

    A server that refuses has said how many it takes: we stay there, and now and then try for more.
    A server that queues says nothing, so we compare the work that it finished during a call with its pace when it had
    next to nothing else to do. That is how many calls it really serves at once, and we keep a few times that.
    """

    def __init__(self, ceiling: int | None, rpm: float | None, tpm: float | None, deadline: float) -> None:
        self.in_flight = 0
        self.failed_rounds = 0  # Since the last reply. Calls that were out together fail as one round.
        self.failing_since = 0.0
        self._ceiling = ceiling or DEFAULT_CEILING
        self._deadline = deadline
        self._gap_per_call = 60 / rpm if rpm else 0
        self._gap_per_token = 60 / tpm if tpm else 0
        self._useful: float = FIRST_CALLS
        self._accepted = math.inf
        self._replies_since_refusal = 0
        self._no_probe_before = 0.0
        self._last_taken = math.inf
        self._rounds_of_rest = 0
        self._paused_until = self._next_by_calls = self._next_by_tokens = 0.0
        self._sent = self._round_began = 0
        self._work_done = 0.0
        self._idle_pace = 0.0  # Seconds per unit of work.
        self._idle_samples = 0
        self._most_in_flight = 0
        self._gap_per_rise = 0.0

    @property
    def limit(self) -> int:
        return int(min(self._ceiling, self._useful, self._accepted))

    def wait(self, now: float) -> float:
        """Seconds until the next call may go: infinite while one must come back first."""
        if self.in_flight >= self.limit:
            return math.inf
        return max(0, max(self._paused_until, self._next_by_calls, self._next_by_tokens) - now)

    def send(self, now: float, tokens: int) -> Ticket:
        self.in_flight += 1
        self._sent += 1
        rising = self.in_flight > self._most_in_flight
        self._most_in_flight = max(self._most_in_flight, self.in_flight)
        self._next_by_calls = now + max(self._gap_per_call, self._gap_per_rise if rising else 0)
        self._next_by_tokens = now + tokens * self._gap_per_token
        if self.failed_rounds >= 3:  # It looks like an outage: send single calls until one is answered.
            self._pause(now + backoff(self.failed_rounds))
        return Ticket(self._sent, now, self.in_flight, self._work_done, tokens)

    def was_alone(self, ticket: Ticket) -> bool:
        return ticket.in_flight == 1 and ticket.number == self._sent

    def answered(self, ticket: Ticket, now: float, input_tokens: int | None, output_tokens: int | None) -> None:
        self.released()
        self.failed_rounds = 0
        if input_tokens is not None and output_tokens is not None:
            self._next_by_tokens += (input_tokens + output_tokens - ticket.tokens) * self._gap_per_token
        # Reading a token takes far less than writing one, and every call has some fixed cost.
        self._follow_throughput(ticket, now, work=10 + (input_tokens or 0) / 50 + (output_tokens or 0))
        if now >= self._no_probe_before and self._accepted < self._ceiling:
            # After any rest: one call more for a clean round, two more for the next, and so on.
            self._replies_since_refusal += 1
            rounds = self._replies_since_refusal // self._accepted - self._rounds_of_rest
            self._accepted += max(0, 1 + rounds) / self._accepted

    def released(self) -> None:
        """For a call whose end says nothing about the server's load."""
        self.in_flight -= 1

    def failed(self, ticket: Ticket, now: float, overloaded: bool, retry_after: float | None) -> None:
        self.released()
        if overloaded:
            timed_out = now - ticket.sent >= self._deadline
            taken = max(0 if timed_out else self.in_flight, ticket.in_flight // 2, 1)
            # A try for one call more that fails where the last did shows a fixed limit. Anything else may be a stray.
            same = taken == self._last_taken == ticket.in_flight - 1
            self._rounds_of_rest = min(self._rounds_of_rest + 1, MAX_ROUNDS_OF_REST) if same else 0
            self._accepted = self._last_taken = min(self._accepted, taken)
            self._replies_since_refusal = 0
        if retry_after:
            self._pause(now + retry_after)
            self._no_probe_before = now + retry_after + min(10 * retry_after, 30)  # Here a refusal idles every call.
        if ticket.number > self._round_began:
            self.failing_since = self.failing_since if self.failed_rounds else now
            self.failed_rounds += 1
            self._round_began = self._sent
            if self.failed_rounds >= 3:
                self._pause(now + backoff(self.failed_rounds))

    def _pause(self, until: float) -> None:
        self._paused_until = max(self._paused_until, until)

    def _follow_throughput(self, ticket: Ticket, now: float, work: float) -> None:
        latency = max(now - ticket.sent, 1e-6)
        self._work_done += work
        self._gap_per_rise = latency / RISE
        if not self._idle_samples:
            self._useful = min(OPENING_CALLS, min(OPENING_QUEUE_S, self._deadline / 4) / latency)
        if ticket.in_flight <= FIRST_CALLS or not self._idle_samples:
            self._idle_samples = min(self._idle_samples + 1, 5)
            self._idle_pace += (latency / work - self._idle_pace) / self._idle_samples
        at_once = self._idle_pace * (self._work_done - ticket.work_done) / latency
        # Were all the extra calls to queue, they should still be back in half the deadline.
        unqueued = self._idle_pace * work
        headroom = min(HEADROOM, self._deadline / 2 / unqueued)
        # A model that is slow by nature leaves no such margin. It gets more calls as long as they don't slow it.
        headroom = max(headroom, 1.5 if latency < 1.2 * unqueued else 1)
        wanted = max(FIRST_CALLS, min(at_once * headroom, self._ceiling))
        self._useful = max(self._useful - 1, min(self._useful + RAMP, wanted))
