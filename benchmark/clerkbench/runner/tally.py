"""How far one model's part of a run has come, in calls and in tries."""

from collections.abc import Sequence

from clerkbench.episodes.conversation import reference_turns
from clerkbench.journal.reading import Slot
from clerkbench.runner.calls import Call


class Tally:
    def __init__(self, calls: Sequence[Call]) -> None:
        self._reference_turns: dict[str, int] = {}
        self.answered = 0  # Calls. Each turn of a conversation is one.
        self.expected = sum(map(self._calls_left, calls))  # Calls in all, if what is left goes as the reference does.
        self._unfinished = {call.slot for call in calls}
        self._under_way: set[Slot] = set()
        self._withdrawn: set[Slot] = set()

    @property
    def missing(self) -> int:
        """The tries that have not ended, or whose reply, from this run or an earlier one, was spoilt."""
        return len(self._unfinished) + len(self._withdrawn - self._under_way)

    def answer(self, call: Call, following: Call | None) -> None:
        self.answered += 1
        self.expected += 1 - self._calls_left(call)
        if following:
            self.expected += self._calls_left(following)
            self._under_way.add(call.slot)
        else:
            self._unfinished.discard(call.slot)
            self._under_way.discard(call.slot)

    def take_back(self, call: Call) -> None:
        """This last call of a try is to be made again."""
        self.answered -= 1
        self.expected += self._calls_left(call) - 1
        self._unfinished.add(call.slot)

    def withdraw(self, slot: Slot) -> bool:
        """False if another turn of this try was withdrawn before."""
        is_new = slot not in self._withdrawn
        self._withdrawn.add(slot)
        return is_new

    def _calls_left(self, call: Call) -> int:
        if not call.request.tools:
            return 1
        if call.episode.id not in self._reference_turns:
            self._reference_turns[call.episode.id] = len(reference_turns(call.episode))
        return max(1, self._reference_turns[call.episode.id] - call.turn)
