"""How replies that were made elsewhere join a journal."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from clerkbench.journal.reading import Slot, read_replies
from clerkbench.journal.records import Entry, Try
from clerkbench.journal.standing import Journal


class Addition(NamedTuple):
    entry: Entry
    tries: list[Try]  # Those that its measurement does not hold yet.
    replaces_earlier: bool


def addition(journal: Journal, entry: Entry, tries: Mapping[Slot, Try]) -> Addition:
    """They add to the entry's newest measurement, unless one contradicts it: then they are a measurement alone."""
    known = next((known for known in journal.entries() if known.id == entry.id), None)
    if known is None:
        return Addition(entry, list(tries.values()), replaces_earlier=False)

    done = {slot: ref for slot, ref in journal.standing([known])[known.id].items() if ref.done}
    given_again = read_replies(ref for slot, ref in done.items() if slot in tries)
    if any(_contradicts(tries[Slot(stored.episode_id, stored.repeat)], stored) for stored in given_again):
        fresh = entry.model_copy(update={"measurement": datetime.now(UTC).isoformat()})
        return Addition(fresh, list(tries.values()), replaces_earlier=True)

    extended = entry.model_copy(update={"measurement": known.measurement, "repeats": max(entry.repeats, known.repeats)})
    return Addition(extended, [given for slot, given in tries.items() if slot not in done], replaces_earlier=False)


def _contradicts(given: Try, stored: Try) -> bool:
    """A figure that the file leaves out contradicts nothing."""
    figures = ("input_tokens", "output_tokens", "reasoning_tokens", "cost_usd")
    other_figures = any(getattr(given, name) not in (None, getattr(stored, name)) for name in figures)
    return other_figures or (given.to_grade, given.ending) != (stored.to_grade, stored.ending)
