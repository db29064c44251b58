"""One episode, with what each entry was asked and what it replied."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from mimetypes import guess_extension
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.messages import Message
from clerkbench.dataset.loading import Dataset, open_release
from clerkbench.dataset.releases import RELEASES, release_with_digest
from clerkbench.dataset.shots import Shots
from clerkbench.dataset.twins import twin_release
from clerkbench.episodes.render import OwnPrompts, render
from clerkbench.journal.reading import read_runs
from clerkbench.journal.records import Entry, Try
from clerkbench.journal.standing import PUBLISHED_JOURNAL, Journal
from clerkbench.leaderboards.files import slug, write_files
from clerkbench.leaderboards.graded_reply import GradedReply, grade_reply
from clerkbench.leaderboards.names import find_name, matching, named_entries
from clerkbench.leaderboards.reference_rows import published_entries
from clerkbench.leaderboards.scope import board_dataset, dataset_of

TEMPLATES_GONE = "This entry's own templates are not at hand, so this is the dataset's prompt, not the one sent."


class Attempt(NamedTuple):
    name: str
    entry: Entry
    reply: Try
    graded: GradedReply


def find_episode(out: Path, episode_id: str, source: str | None, track: str | None) -> tuple[Dataset, Episode]:
    """In the dataset that is named. Else in the latest run's, then the other runs', then the shipped releases."""
    first = board_dataset(out, source, track)
    searched = set()
    for dataset in chain([first], () if source or track else _other_datasets(out)):
        if dataset.manifest.digest not in searched:
            searched.add(dataset.manifest.digest)
            # An id mostly starts with its task and difficulty, which spares reading the other files.
            parts = dataset.manifest.parts
            likely = [part for part in parts if episode_id.startswith(f"{part.task}-{part.difficulty}")]
            for part in likely if dataset.shipped and (likely or dataset is not first) else parts:
                if episode := next((found for found in dataset.read(part) if found.id == episode_id), None):
                    return dataset, episode
    example = first.read(first.manifest.parts[0])[0].id
    raise InputError(
        f"The dataset {first.manifest.label} has no episode {episode_id!r}. Its ids look like {example}, and "
        "episodes.csv lists those of a run. For a dataset that was not run here, give --dataset."
    )


def _other_datasets(out: Path) -> Iterator[Dataset]:
    for run in {run.dataset: run for run in reversed(read_runs(out))}.values():
        with suppress(InputError):
            yield dataset_of(run, out)
    yield from (open_release(digest) for release in reversed(RELEASES) if (digest := release.digest))


def write_pages(journal: Journal, episode: Episode) -> list[Path]:
    """Beside the user's own runs. A published folder is meant to be shared, so it never gets them."""
    if not episode.pages:
        return []
    own_runs = any(not file.path.name.startswith(PUBLISHED_JOURNAL) for file in journal.all_files)
    folder = (journal.out / "pages" if own_runs else Path(mkdtemp(prefix="clerkbench-"))) / slug(episode.id)
    files = {f"page-{n}{guess_extension(page.media_type)}": page.read() for n, page in enumerate(episode.pages, 1)}
    write_files(folder, files)
    for stale in folder.glob("page-*"):  # An earlier import of the document may have had more.
        if stale.name not in files:
            stale.unlink()
    return [folder / name for name in files]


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


def attempts_as_twin(out: Path, dataset: Dataset, episode: Episode, model: str | None) -> Iterator[Attempt]:
    """The replies to a text episode that runs on the scan track got with --twins."""
    for run in {run.dataset: run for run in read_runs(out) if release_with_digest(run.dataset)}.values():
        scans = open_release(run.dataset)
        if (release := twin_release(scans)) and release.manifest.digest == dataset.manifest.digest:
            journal = Journal(out, scans)
            if model is None or matching(model, named_entries(journal)):
                yield from attempts(journal, scans, episode, model)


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
