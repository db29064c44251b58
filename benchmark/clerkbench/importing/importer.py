"""A user's documents and right values become a dataset."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory

from clerkbench.core.episode import Episode
from clerkbench.core.paths import expand_home
from clerkbench.dataset.manifest import Manifest
from clerkbench.dataset.writing import write_dataset
from clerkbench.episodes.generate import make_episode
from clerkbench.grading.values import NO_LOCALE
from clerkbench.importing.columns import Column, table_convention
from clerkbench.importing.documents import Document
from clerkbench.importing.keys import DocumentKey, read_keys, tags_of
from clerkbench.importing.options import ImportOptions
from clerkbench.importing.preview import write_preview
from clerkbench.importing.printed import Printed, locale_shown
from clerkbench.importing.problems import Problems
from clerkbench.importing.settings import Earlier, earlier_import
from clerkbench.importing.sources import UNREAD, Source, read_einvoice_source, read_table_source
from clerkbench.tasks.invoices.extraction.case import ExtractionCase
from clerkbench.tasks.invoices.extraction.own import OwnDocument, accepted
from clerkbench.tasks.invoices.extraction.task import TASK

DIFFICULTY = "easy"  # Every episode has one, and this is the one that the environment plays unless told.


@dataclass
class Imported:
    """What an import did, for its owner to check."""

    columns: list[Column]
    left_out: list[str]
    manifest: Manifest | None = None  # None for a preview.
    values: Counter[str] = field(default_factory=Counter)  # By column.
    checked: Counter[str] = field(default_factory=Counter)  # Of those, the ones whose document has text.
    seen: Counter[str] = field(default_factory=Counter)  # Of those, the ones that it prints.
    sent: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # By the reason for pages, or "".
    mismatched: list[str] = field(default_factory=list)  # Rows whose document prints none of their values.
    new_prompts: int | None = None  # Over an earlier import.


def import_documents(path: Path, out: Path | None, options: ImportOptions, preview: Path | None = None) -> Imported:
    """`path` is a table, or a folder of e-invoices. With `preview`, `out` is only read for its earlier import."""
    path, out = expand_home(path), out and expand_home(out)
    earlier = earlier_import(out)
    earlier = earlier._replace(settings=earlier.settings.with_run_options(options))
    problems = Problems(path)
    with TemporaryDirectory(prefix="clerkbench-pages-") as scratch:
        read_source = read_einvoice_source if path.is_dir() else read_table_source
        source = read_source(problems, options, earlier, Path(scratch))
        columns, keys = read_keys(source, problems)
        places = _distinct(source, keys, problems)
        problems.raise_any()
        maker = _EpisodeMaker(source, Imported(columns, source.left_out), problems, earlier)
        episodes = maker.episodes(places, keys)
        if preview:
            write_preview(expand_home(preview), episodes)
        elif out:
            manifest = write_dataset(out, source.settings.name, "imported", (("test", each) for each in episodes))
            types = {column.name: column.kind for column in columns}
            settled = {"types": types, "digest": manifest.digest, "files": maker.files}
            source.settings.model_copy(update=settled).save(out)
            maker.report.manifest = manifest
    return maker.report


def _distinct(source: Source, keys: Sequence[DocumentKey], problems: Problems) -> list[int]:
    """Each document's first place in the source: a repeated one would count twice in the score."""
    places: dict[object, int] = {}
    broken = problems.rows()
    for at, (entry, document, key) in enumerate(zip(source.entries, source.documents, keys, strict=True)):
        if document is UNREAD or entry.row in broken:
            continue
        if not any(any(accepted(value)) for _, _, value in key.cells()):
            problems.add(entry.row, "there is no right value at all. Fill the row in, or remove it.")
        first = places.setdefault(document.pages or document.text, at)
        if first == at:
            continue
        here, there = (problems.name_row(source.entries[place].row) for place in (at, first))
        if key == keys[first]:
            source.left_out.append(f"{here}: the same as {there}")
            continue
        pairs = zip(key.fields, keys[first].fields, strict=True)
        name = next((mine[0] for mine, theirs in pairs if mine != theirs), "list of line items")
        mend = "Keep one row for each invoice, or name each column of its line items with --line."
        problems.add(entry.row, f"the same invoice as in {there}, with another {name}. {mend}")
    return list(places.values())


class _EpisodeMaker:
    def __init__(self, source: Source, report: Imported, problems: Problems, earlier: Earlier) -> None:
        self.source, self.report, self.name_row = source, report, problems.name_row
        self.files: dict[str, tuple[str, str]] = {}
        self.earlier_prompts = set(map(_prompt, earlier.episodes.values()))
        self.report.new_prompts = 0 if self.earlier_prompts else None
        asked = {name for column in report.columns for name in (column.name, column.name.partition(".")[0])}
        self.descriptions = {name: text for name, text in sorted(source.settings.descriptions.items()) if name in asked}
        self.locale_of_pictures = source.settings.table_locale or table_convention(report.columns)

    def episodes(self, places: Sequence[int], keys: Sequence[DocumentKey]) -> Iterator[Episode]:
        for number, at in enumerate(places, 1):
            entry, document, key = self.source.entries[at], self.source.documents[at], keys[at]
            row, source = self.name_row(entry.row), entry.file and _without_home(entry.file)
            shown = self._check(document, key, row if source in (None, row) else f"{row} ({source})")
            paper = OwnDocument(
                text="" if document.pages else document.text,
                fields=key.fields,
                locale=self.source.settings.locale or shown,
                lists=key.lists,
                descriptions=self.descriptions,
                source=source,
            )
            tags = tags_of(entry.cells, self.source.settings.tags)
            episode = make_episode(f"{TASK.name}-own-{number:04}", TASK, DIFFICULTY, ExtractionCase(paper=paper), tags)
            episode = replace(episode, pages=document.pages) if document.pages else episode
            self.report.sent[document.reason].append(source or row)
            if self.report.new_prompts is not None:
                self.report.new_prompts += _prompt(episode) not in self.earlier_prompts
            if document.sha256:
                self.files[document.sha256] = episode.id, document.reason
            yield episode

    def _check(self, document: Document, key: DocumentKey, name: str) -> str:
        """Count the values that the document prints. Gives the locale in which it prints them."""
        cells = [(column, kind, values) for column, kind, each in key.cells() if any(values := accepted(each))]
        self.report.values.update(column for column, _, _ in cells)
        if not document.text:
            return self.locale_of_pictures or NO_LOCALE
        printed, figures, seen = Printed(document.text), [], []
        for column, kind, values in cells:
            if kind in ("amount", "date"):
                figures += (locales := [printed.locales_showing(kind, value) for value in values if value])
                is_seen = any(locales)
            else:
                is_seen = any(printed.shows(kind, value) for value in values if value)
            seen += [column] * is_seen
        self.report.checked.update(column for column, _, _ in cells)
        self.report.seen.update(seen)
        # A currency is on most documents, and so does not show that this is the right one.
        telling = [column in seen for column, kind, _ in cells if kind not in ("currency", "boolean")]
        if telling and not any(telling) and not document.pages:
            self.report.mismatched.append(name)
        return locale_shown(figures)


def _prompt(episode: Episode) -> object:
    return episode.instructions, episode.documents, episode.pages


def _without_home(file: str) -> str:
    """A whole path would tell where its owner keeps things."""
    return PurePosixPath(file).name if file.startswith("/") or PureWindowsPath(file).drive else file
