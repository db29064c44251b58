"""What entries are called on a board, and which one a user means."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from clerkbench.core.errors import InputError, one_of
from clerkbench.dataset.selection import Selection
from clerkbench.journal.keys import made_elsewhere_id
from clerkbench.journal.records import Entry
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.text import one_line


def named_entries(journal: Journal, selection: Selection | None = None) -> dict[str, Entry]:
    """The journal's standing measurements, by their names on a board."""
    return display_names(journal.entries(selection))


def display_names(entries: Sequence[Entry]) -> dict[str, Entry]:
    """Other prompts always add a suffix. Entries that would share a name also say what differs between them."""
    groups: dict[tuple[str, str | None], list[Entry]] = {}
    for entry in entries:
        groups.setdefault((one_line(entry.name), entry.prompts), []).append(entry)
    named: dict[str, Entry] = {}
    for entry in entries:
        prompts = [f"prompts {entry.prompts[:8]}"] if entry.prompts else []
        suffix = ", ".join(prompts + _differences(entry, groups[one_line(entry.name), entry.prompts]))
        named[unused(one_line(f"{entry.name} [{suffix}]" if suffix else entry.name), named)] = entry
    return named


def unused(name: str, taken: Mapping[str, object]) -> str:
    numbered = (name if number == 1 else f"{name} #{number}" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in numbered if candidate not in taken)


def _differences(entry: Entry, namesakes: list[Entry]) -> list[str]:
    shared = Counter(trait for namesake in namesakes for trait in _traits(namesake))
    return [trait for trait in _traits(entry) if shared[trait] < len(namesakes)]


def _traits(entry: Entry) -> list[str]:
    traits = [entry.model, *([f"@{entry.label}"] if entry.label else [])]
    for key, value in sorted(entry.params.items()):
        traits.append(f"{key}={json.dumps(value, ensure_ascii=False, sort_keys=True)}")
    if entry.id == made_elsewhere_id(entry.name):
        traits.append("made elsewhere")
    if entry.endpoint and not entry.label:
        traits.append(f"at {urlsplit(entry.endpoint).netloc}")  # The path may hold a token.
    return traits


def matching(given: str, named: Mapping[str, Entry]) -> list[str]:
    """The board names that `given` may mean: itself, else those with that id, name or model."""
    if one_line(given) in named:
        return [one_line(given)]
    wanted = one_line(given).casefold()
    return [
        name
        for name, entry in named.items()
        if wanted in (one_line(text).casefold() for text in (name, entry.id, entry.name, entry.model))
    ]


def find_name(given: str, named: Mapping[str, Entry]) -> str:
    if not named:
        raise InputError(f"Unknown entry {given!r}: nothing was run on this dataset. Check --out and --dataset.")
    names = matching(given, named)
    if len(names) > 1:
        raise InputError(f"{given!r} may mean several entries. Choose from: {', '.join(map(repr, names))}.")
    return names[0] if names else one_of("entry", given, named)
