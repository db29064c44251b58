"""What entries are called on a board, and which one a user means."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC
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
    """Other prompts and aids always add a suffix. Entries that would share a name also say how they differ."""
    groups: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        groups.setdefault((one_line(entry.name), entry.prompting), []).append(entry)
    suffixes = {}
    for namesakes in groups.values():
        traits = {entry.id: _traits(entry) for entry in namesakes}
        shared = Counter(trait for own in traits.values() for trait in own)
        dates = _dates(namesakes)
        for entry in namesakes:
            prompts = [f"prompts {entry.prompts[:8]}"] if entry.prompts else []
            differences = [trait for trait in traits[entry.id] if shared[trait] < len(namesakes)]
            suffixes[entry.id] = ", ".join(filter(None, [*prompts, *entry.aids, *differences, dates.get(entry.id)]))
    named: dict[str, Entry] = {}
    for entry in entries:
        suffix = suffixes[entry.id]
        named[unused(one_line(f"{entry.name} [{suffix}]" if suffix else entry.name), named)] = entry
    return named


def _dates(namesakes: list[Entry]) -> dict[str, str]:
    """By id, each earlier measurement's day in UTC. A day's later ones add the time, so that no name ever moves."""
    dates: dict[str, str] = {}
    for measured, entry_id in sorted((entry.measured, entry.id) for entry in namesakes if entry.measured):
        day, time = measured.astimezone(UTC).isoformat(" ", "seconds")[:19].split()
        dates[entry_id] = f"{day} {time}" if day in dates.values() else day
    return dates


def unused(name: str, taken: Mapping[str, object]) -> str:
    numbered = (name if number == 1 else f"{name} #{number}" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in numbered if candidate not in taken)


def made_elsewhere(entry: Entry) -> bool:
    return entry.id.startswith(made_elsewhere_id(entry.name))


def _traits(entry: Entry) -> list[str]:
    traits = [entry.model, *([f"@{entry.label}"] if entry.label else [])]
    for key, value in sorted(entry.params.items()):
        traits.append(f"{key}={json.dumps(value, ensure_ascii=False, sort_keys=True)}")
    if made_elsewhere(entry):
        traits.append("made elsewhere")
    if entry.endpoint and not entry.label:
        traits.append(f"at {urlsplit(entry.endpoint).netloc}")  # The path may hold a token.
    return traits


def matching(given: str, named: Mapping[str, Entry]) -> list[str]:
    """The board names that `given` may mean: itself, else the newest of those with that id, name or model."""
    if one_line(given) in named:
        return [one_line(given)]
    wanted = one_line(given).casefold()
    names = [
        name
        for name, entry in named.items()
        if wanted in (one_line(text).casefold() for text in (name, entry.id, entry.name, entry.model))
    ]
    return [name for name in names if not named[name].measured] or names


def find_name(given: str, named: Mapping[str, Entry]) -> str:
    if not named:
        raise InputError(f"Unknown entry {given!r}: nothing was run on this dataset. Check --out and --dataset.")
    names = matching(given, named)
    if len(names) > 1:
        raise InputError(f"{given!r} may mean several entries. Choose from: {', '.join(map(repr, names))}.")
    return names[0] if names else one_of("entry", given, named)
