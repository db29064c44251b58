"""How replies that were made elsewhere join a journal."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from clerkbench.journal.reading import Slot, read_replies
from clerkbench.journal.records import Entry
from clerkbench.journal.standing import Journal


class Addition(NamedTuple):
    entry: Entry
    texts: Mapping[Slot, str]  # Those that its measurement does not hold yet.
    replaces_earlier: bool


def addition(journal: Journal, entry: Entry, texts: Mapping[Slot, str]) -> Addition:
    """They add to the entry's newest measurement, unless one contradicts it: then they are a measurement alone."""
    known = next((known for known in journal.entries() if known.id == entry.id), None)
    if known is None:
        return Addition(entry, texts, replaces_earlier=False)

    standing = journal.standing([known])[known.id]
    given_again = read_replies(ref for slot, ref in standing.items() if slot in texts)
    if any(reply.text != texts[Slot(reply.episode_id, reply.repeat)] for reply in given_again):
        fresh = entry.model_copy(update={"measurement": datetime.now(UTC).isoformat()})
        return Addition(fresh, texts, replaces_earlier=True)

    extended = entry.model_copy(update={"measurement": known.measurement, "repeats": max(entry.repeats, known.repeats)})
    new_texts = {slot: text for slot, text in texts.items() if slot not in standing}
    return Addition(extended, new_texts, replaces_earlier=False)
