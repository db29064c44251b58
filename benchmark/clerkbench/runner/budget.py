"""Keeping what a run spends under --max-cost, or under the sum that needs a yes."""

import asyncio
import math
from dataclasses import dataclass

from clerkbench.core.terminal import dollars
from clerkbench.providers.errors import CallError
from clerkbench.providers.prices import Pricing
from clerkbench.providers.tokens import Tokens

CONSENT_FROM_USD = 5
HOW_TO_AGREE = "Agree with --yes, or set a cap with --max-cost (in Python: yes=True, max_cost=)."
USUAL_OUTPUT_TOKENS = 2_000  # Until a model's first reply shows what its calls cost.


class OverBudgetError(Exception):
    """A model's next call does not fit in what is left. The message says what to do."""


class Budget:
    """All models' money. A sum is set aside before a call goes out, and the real cost is booked when it ends."""

    def __init__(self, max_cost: float | None, agreed: bool = True, can_ask: bool = False) -> None:
        self.strict = max_cost is not None
        self.limit = max_cost if max_cost is not None else math.inf if agreed else CONSENT_FROM_USD
        self.spent = 0.0
        self._needs_answer = self._asked = False
        self._can_ask = can_ask and not self.strict
        self._set_aside = 0.0
        self._waiting: set[asyncio.Event] = set()

    def set_aside(self, amount: float, on_change: asyncio.Event) -> bool:
        """False if the call must wait for `on_change`."""
        if amount and self.spent + amount > self.limit:
            if not self._can_ask:
                raise OverBudgetError(self._refusal(amount))
            self._needs_answer = True
        if amount and self.spent + self._set_aside + amount > self.limit:
            self._waiting.add(on_change)
            return False
        self._set_aside += amount
        return True

    def top_up(self, amount: float) -> None:
        """For a call that is already out."""
        self._set_aside += amount

    def book(self, set_aside: float, cost: float) -> None:
        left = self._set_aside - set_aside
        self._set_aside = left if left > 1e-12 else 0.0  # Rounding must not leave a crumb to wait for.
        self.spent += cost
        self._wake()

    def take_question(self) -> bool:
        """True once, when calls are held back until the user's `answer`."""
        due = self._needs_answer and not self._asked
        self._asked |= due
        return due

    def answer(self, agreed: bool) -> None:
        """The user's word on spending past the sum that needs a yes."""
        self.limit = math.inf if agreed else self.limit
        self._can_ask = False
        self._wake()

    def warning(self) -> str:
        return f"This run has cost up to {dollars(self.spent)}, and may pass {dollars(self.limit)}."

    def _refusal(self, amount: float) -> str:
        if not self.strict:
            return f"{self.warning()} {HOW_TO_AGREE}"
        return (
            f"Its next call could cost {dollars(amount)}, and {dollars(max(0, self.limit - self.spent))} of "
            "--max-cost is left. Raise the cap, or bound each reply with --param max_tokens=N."
        )

    def _wake(self) -> None:
        while self._waiting:
            self._waiting.pop().set()


@dataclass(eq=False)
class Reservation:
    set_aside: float
    worst: float  # Of one call.


class Meter:
    """One model's use of the budget. Each HTTP call, and so each turn of an agent, has a reservation of its own."""

    def __init__(self, pricing: Pricing | None, budget: Budget) -> None:
        self._pricing = pricing
        self._budget = budget
        self._dearest = 0.0
        self._open: set[Reservation] = set()
        # Some servers leave reasoning outside the cap, or bill more than the price. One such reply ends our trust.
        self._bounded = bool(pricing and pricing.known_cap)

    def reserve(self, prompt: Tokens, on_change: asyncio.Event, calls: int = 1) -> Reservation | None:
        """None if the call must wait for `on_change`. Raises OverBudgetError if it cannot go at all."""
        worst = likely = 2 * self._dearest
        if pricing := self._pricing:
            capped = pricing.at_most(prompt.ceiling, pricing.output_cap)
            worst = capped if self._bounded else max(worst, capped)
            likely = max(likely, pricing.at_most(prompt.high, 0 if self._dearest else USUAL_OUTPUT_TOKENS))
        # One worst case can be most of the sum that needs a yes, and calls would then go one at a time.
        amount = calls * (worst if self._budget.strict else min(likely, worst))
        if not self._budget.set_aside(amount, on_change):
            return None
        self._open.add(reservation := Reservation(amount, worst))
        return reservation

    def answered(self, reservation: Reservation, cost: float | None) -> None:
        self._close(reservation, reservation.worst if cost is None else cost)
        if cost is None:
            return
        self._bounded &= cost <= reservation.worst or math.isclose(cost, reservation.worst)
        if cost > self._dearest:
            self._dearest = cost
            for other in self._open:  # They went out when less was known.
                other.worst = other.worst if self._bounded else max(other.worst, 2 * cost)
                if (more := min(2 * cost, other.worst) - other.set_aside) > 0:
                    other.set_aside += more
                    self._budget.top_up(more)

    def failed(self, reservation: Reservation, error: CallError) -> None:
        """A call that ran out of time may have run to its cap."""
        perhaps = reservation.worst if error.kind == "timeout" else min(reservation.set_aside, reservation.worst)
        self._close(reservation, perhaps if error.may_be_billed else 0)

    def _close(self, reservation: Reservation, cost: float) -> None:
        self._open.discard(reservation)
        self._budget.book(reservation.set_aside, cost)
