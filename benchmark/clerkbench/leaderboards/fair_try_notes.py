"""The watcher's verdict on an entry, for its scorecard."""

from collections.abc import Iterable, Iterator

from clerkbench.dataset.shots import Shots
from clerkbench.journal.reading import Slot
from clerkbench.journal.records import Entry, Reply, Try
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.scope import Scope
from clerkbench.leaderboards.text import clipped, one_line
from clerkbench.providers.fair_try.old_requests import notes_on_old_requests
from clerkbench.providers.fair_try.stored import stored_faults
from clerkbench.providers.fair_try.watcher import Watcher

MODELS_NAMED = 4


class FairTryCheck:
    def __init__(self, journal: Journal, entry: Entry, scope: Scope) -> None:
        self._journal, self._entry, self._scope = journal, entry, scope
        self._watcher = Watcher(entry, Shots(scope.dataset))
        self._causes: set[str] = set()

    def watching(self, tries: Iterable[Try]) -> Iterator[Try]:
        """The same tries, each seen on its way to the grader."""
        for stored in tries:
            self._watcher.see_try(stored, self._scope.episodes[self._scope.positions[stored.episode_id]])
            if stored.spoilt:
                self._causes.add(stored.spoilt)
            yield stored

    def verdict(self) -> tuple[dict[Slot, str], list[str]]:
        """The spoilt tries that no run has withdrawn, each with its cause, and the notes for the board."""
        notes = [*self._other_models(), *notes_on_old_requests(self._entry)]
        episode_ids = self._scope.positions
        faults = [] if self._journal.judged else stored_faults(self._watcher, self._journal, self._entry, episode_ids)
        spoilt: dict[Slot, str] = {}
        for fault in faults:
            if slots := {Slot(o.episode_id, o.repeat) for o in fault.spoilt if o.episode_id in episode_ids}:
                spoilt = dict.fromkeys(slots, fault.message) | spoilt
                self._causes.add(fault.message)
        return spoilt, [*map(one_line, sorted(self._causes)), *notes]

    def judged_turns(self, tries: Iterable[Try]) -> Iterator[Reply]:
        """The turns of these tries. A spoilt try ends in a withdrawal, as if a run had found it out."""
        seen = list(self.watching(tries))
        spoilt, _ = self.verdict()
        for stored in seen:
            *earlier, last = stored.turns
            yield from earlier
            cause = spoilt.get(Slot(stored.episode_id, stored.repeat))
            yield last.model_copy(update={"ending": "provider_error", "spoilt": cause}) if cause else last

    def _other_models(self) -> Iterator[str]:
        served = self._watcher.served_models()
        if len(served) > 1:
            commonest = sorted(served.items(), key=lambda item: (-item[1], item[0]))[:MODELS_NAMED]
            names = ", ".join(f"{one_line(clipped(name, 80))} ({replies:,})" for name, replies in commonest)
            yield f"Its replies name {len(served):,} different models, so the score may mix them: {names}."
