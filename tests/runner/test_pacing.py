"""The concurrency control against simulated servers, on a simulated clock."""

import heapq
import math
import random
from collections import deque
from dataclasses import dataclass, field
from itertools import count

import pytest

from clerkbench.runner.pacing import Pacer

ROUND_TRIP = 0.01


@dataclass
class Server:
    slots: int
    queues: bool = False  # Or else it refuses calls beyond its slots.
    mean: float = 1
    sigma: float = 0.5
    rpm: int | None = None
    retry_after: float | None = None
    flaky: float = 0  # The share of calls that it refuses for no reason.
    ends: list = field(default_factory=list)
    starts: deque = field(default_factory=deque)

    def take(self, now, chance):
        """When it answers, or None if it refuses."""
        while self.ends and self.ends[0] <= now:
            heapq.heappop(self.ends)
        while self.starts and self.starts[0] <= now - 60:
            self.starts.popleft()
        full = len(self.ends) >= self.slots
        if (full and not self.queues) or len(self.starts) == self.rpm or chance.random() < self.flaky:
            return None
        start = heapq.heappop(self.ends) if full else now
        end = start + chance.lognormvariate(math.log(self.mean) - self.sigma**2 / 2, self.sigma)
        heapq.heappush(self.ends, end)
        self.starts.append(now)
        return end


def simulate(server, calls, seed, deadline=1800):
    """The run's length, the share of requests refused, and the longest wait for a reply."""
    chance, pacer, order = random.Random(seed), Pacer(None, None, None, deadline), count()
    now, waiting, refused, longest, events = 0, calls, 0, 0, []
    while waiting or events:
        wait = pacer.wait(now) if waiting else math.inf
        if events and events[0][0] <= now + wait:
            now, _, ticket, answered = heapq.heappop(events)
            if answered:
                pacer.answered(ticket, now, 1000, 100)
                longest = max(longest, now - ticket.sent)
            else:
                pacer.failed(ticket, now, True, server.retry_after)
                waiting, refused = waiting + 1, refused + 1
        else:
            now, waiting = now + wait, waiting - 1
            end = server.take(now, chance)
            heapq.heappush(events, ((end or now) + ROUND_TRIP, next(order), pacer.send(now, 0), end is not None))
    return now, refused / (calls + refused), longest


pytestmark = pytest.mark.parametrize("seed", range(5))


@pytest.mark.parametrize(("retry_after", "slack"), [(None, 1.25), (1, 1.5)])
def test_it_settles_just_under_a_servers_limit(seed, retry_after, slack):
    seconds, refused, _ = simulate(Server(32, retry_after=retry_after), 900, seed)
    assert seconds < slack * 900 / 32
    assert refused < 0.1


def test_the_first_reply_lets_many_calls_go_unless_they_could_queue_for_long(seed):
    assert simulate(Server(1000, sigma=0.1), 24, seed)[0] < 2.6
    assert simulate(Server(1, queues=True, mean=20, sigma=0.1), 30, seed, deadline=100)[2] < 100


def test_it_seldom_tries_a_fixed_limit_again_and_still_finds_it_raised(seed):
    assert simulate(Server(4), 300, seed)[1] < 0.06

    class Raised(Server):
        def take(self, now, chance):
            self.slots = 4 if now < 100 else 32
            return super().take(now, chance)

    assert simulate(Raised(4), 400 + 3200, seed)[0] < 1.15 * 200


@pytest.mark.parametrize(("slots", "deadline"), [(1, 1800), (1, 100), (4, 100)])
def test_a_server_that_queues_is_kept_busy_and_never_swamped(seed, slots, deadline):
    seconds, _, longest = simulate(Server(slots, queues=True, mean=20, sigma=0.2), 300, seed, deadline)
    assert seconds < 1.1 * 300 * 20 / slots
    assert longest < min(deadline, 500)


def test_a_slow_model_with_room_is_still_called_side_by_side(seed):
    seconds, _, _ = simulate(Server(1000, mean=1200, sigma=0.1), 2400, seed)
    assert seconds < 30 * 1200


def test_a_limit_per_minute_is_waited_out(seed):
    seconds, refused, _ = simulate(Server(1000, rpm=300, mean=5), 1500, seed)
    assert seconds < 1.5 * 5 * 60
    assert refused < 0.25


def test_stray_refusals_do_not_choke_it(seed):
    seconds, _, _ = simulate(Server(1000, flaky=0.05), 900, seed)
    assert seconds < 900 / 12
