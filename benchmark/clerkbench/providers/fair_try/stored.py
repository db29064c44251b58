"""The watcher's verdict on replies that are already in the journal."""

from collections.abc import Collection

from clerkbench.journal.reading import read_replies
from clerkbench.journal.records import Entry
from clerkbench.journal.standing import Journal
from clerkbench.providers.fair_try.observation import Fault
from clerkbench.providers.fair_try.watcher import Watcher


def stored_faults(watcher: Watcher, journal: Journal, entry: Entry, episode_ids: Collection[str]) -> list[Fault]:
    """The watcher has seen the replies to these episodes. The entry's others are read too before a server is blamed."""
    if not watcher.faults():
        return []
    standing = journal.standing([entry])[entry.id]
    for stored in read_replies(ref for slot, ref in standing.items() if slot.episode_id not in episode_ids):
        watcher.see_try(stored, None)
    return watcher.faults()
