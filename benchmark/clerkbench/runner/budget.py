"""Keeping what a run spends under its cap."""

import asyncio
import math

CONSENT_FROM_USD = 5
HOW_TO_AGREE = "Agree with --yes, or set a cap with --max-cost (in Python: yes=True, max_cost=)."


class Budget:
    """--max-cost. A call's worst case is set aside before it goes out, and its real cost is booked when it ends."""

    def __init__(self, cap: float | None) -> None:
        self.cap = math.inf if cap is None else cap
        self.spent = 0.0
        self._set_aside = 0.0
        self._waiting: set[asyncio.Event] = set()

    def could_afford(self, worst: float) -> bool:
        """If the calls in flight turned out free."""
        return worst == 0 or self.spent + worst <= self.cap

    def set_aside(self, worst: float, on_change: asyncio.Event) -> bool:
        if worst and not self.could_afford(worst + self._set_aside):
            self._waiting.add(on_change)
            return False
        self._set_aside += worst
        return True

    def book(self, worst: float, cost: float) -> None:
        left = self._set_aside - worst
        self._set_aside = left if left > 1e-12 else 0.0  # Rounding must not leave a crumb to wait for.
        self.spent += cost
        while self._waiting:
            self._waiting.pop().set()
