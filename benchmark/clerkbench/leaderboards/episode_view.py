"""One episode, with what each entry was asked and what it replied."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.messages import Message
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.shots import Shots
from clerkbench.episodes.render import OwnPrompts, render
from clerkbench.journal.records import Entry, Try
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.graded_reply import GradedReply, grade_reply
from clerkbench.leaderboards.names import find_name, matching, named_entries
from clerkbench.leaderboards.reference_rows import published_entries

TEMPLATES_GONE = "This entry's own templates are not at hand, so this is the dataset's prompt, not the one sent."


class Attempt(NamedTuple):
    name: str
    entry: Entry
    reply: Try
    graded: GradedReply


def find_episode(dataset: Dataset, episode_id: str) -> Episode:
    # An id mostly starts with its task and difficulty, which spares reading the other files.
    parts = sorted(dataset.manifest.parts, key=lambda part: not episode_id.startswith(f"{part.task}-{part.difficulty}"))
    for part in parts:
        for episode in dataset.read(part):
            if episode.id == episode_id:
                return episode
    example = dataset.read(parts[0])[0].id
    raise InputError(
        f"The dataset {dataset.manifest.label} has no episode {episode_id!r}. Its ids look like {example}, and "
        "episodes.csv lists those of a run. For another dataset, give --dataset or --track."
    )


def attempts(journal: Journal, dataset: Dataset, episode: Episode, model: str | None) -> Iterator[Attempt]:
    """The replies of the entry that `model` names, which may be a published one, or else of all the user's."""
    entries = named_entries(journal)
    if model is not None:
        published = {} if matching(model, entries) else published_entries(dataset, journal, [episode.id])
        entries |= {name: found.entry for name, found in published.items()}
        name = find_name(model, entries)
        journal, entries = published[name].journal if name in published else journal, {name: entries[name]}
    for name, replies in journal.replies(entries, {episode.id}):
        for reply in sorted(replies, key=lambda reply: reply.repeat):
            yield Attempt(name, entries[name], reply, grade_reply(episode, reply))


class SentPrompts:
    """Prints an episode as an entry saw it."""

    def __init__(self, dataset: Dataset) -> None:
        self._shots = Shots(dataset)
        self._open = cache(OwnPrompts)

    def sent(self, entry: Entry, episode: Episode) -> tuple[list[Message], str]:
        """The messages, and a warning where they are not the ones that were sent."""
        if entry.prompts is None:
            return self._printed(entry, episode, None), ""
        with suppress(InputError):
            if entry.prompts_folder and (own := self._open(entry.prompts_folder)).digest == entry.prompts:
                return self._printed(entry, episode, own), ""
        return self._printed(entry, episode, None), TEMPLATES_GONE

    def _printed(self, entry: Entry, episode: Episode, own: OwnPrompts | None) -> list[Message]:
        return self._shots.before(episode, render(episode, own), entry.shots, own)
