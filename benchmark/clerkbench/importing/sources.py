"""The two things that can be imported, a table and a folder of e-invoices, as entries with their documents."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from clerkbench.core.errors import InputError
from clerkbench.core.terminal import count
from clerkbench.episodes.stored import case_of
from clerkbench.importing import einvoices
from clerkbench.importing.documents import PICTURES, Document, Reading, document_from_cell, hash_of_file, read_files
from clerkbench.importing.entries import TableEntry, entries_of, is_totals_row, named_rows
from clerkbench.importing.headings import LINE_ITEMS, SOURCE_COLUMNS
from clerkbench.importing.options import ImportOptions
from clerkbench.importing.problems import Problems
from clerkbench.importing.settings import Earlier, Settings, find_column
from clerkbench.importing.table_files import is_blank, read_sound_rows

UNREAD = Document("")  # Stands in where a document has a problem, so that its row's cells are still checked.


class Source(NamedTuple):
    entries: list[TableEntry]
    documents: list[Document]  # One for each entry.
    settings: Settings
    left_out: list[str]


def read_table_source(problems: Problems, options: ImportOptions, earlier: Earlier, scratch: Path) -> Source:
    rows = named_rows(read_sound_rows(problems, [SOURCE_COLUMNS], options.sheet))
    left_out = [f"row {rows.pop().number}: totals"] if len(rows) > 1 and is_totals_row(rows[-1]) else []
    before, names = earlier.settings, [name for name in rows[0].cells if name not in SOURCE_COLUMNS]

    def named(flags: list[str]) -> set[str]:
        return {name for flag in flags if (name := _column_or_none(flag, names))}

    tags = {*before.tags, *named(list(options.tags))}
    skip = {*before.skip, *named(list(options.skip))} - named([*options.types, *options.descriptions, *options.tags])
    lines = {find_column(name, names) for name in options.line_columns}
    lines |= {name for name in names if f"{LINE_ITEMS}.{name}" in before.types and name not in {*before.types, *tags}}
    entries = entries_of(rows, lines, {*before.types, *tags} - lines, skip, problems)
    settings = before.with_column_options(options, column_names(entries))
    documents = _documents(entries, problems, Reading(settings.send, scratch), earlier)
    return Source(entries, documents, settings, left_out)


def read_einvoice_source(problems: Problems, options: ImportOptions, earlier: Earlier, scratch: Path) -> Source:
    folder, left_out = problems.source, []
    files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    files = {name: path for name, path in files.items() if "/." not in f"/{name}"}
    names = [name for name in files if name.lower().endswith(".pdf")]
    if not names:
        raise InputError(f"{folder} holds no PDF. Name a folder of ZUGFeRD or Factur-X invoices, or a table.")
    if options.sheet or options.line_columns:
        raise InputError("--sheet and --line are for tables, not for a folder of e-invoices.")
    if others := sorted(files.keys() - set(names)):
        left_out.append(f"{count(len(others), 'file')} other than PDFs, such as {others[0]}")
    problems.name_row = names.__getitem__
    read = read_files([files[name] for name in names], Reading(earlier.settings.send, scratch, with_xml=True))
    entries, documents = [], []
    for number, (name, outcome) in enumerate(zip(names, read.values(), strict=True)):
        with problems.noted(number):
            document = _or_raise(outcome)
            entries.append(einvoices.einvoice_entry(number, name, document))
            documents.append(_as_before(document._replace(xml=()), earlier))
    problems.raise_any()
    settings = earlier.settings
    if not settings.types:
        settings = settings.model_copy(update={"descriptions": einvoices.DESCRIPTIONS})
    settings = settings.with_column_options(options, [*einvoices.TYPES, LINE_ITEMS])
    unshown = sorted(einvoices.TYPES.keys() - _with_a_key(entries) - settings.types.keys() - {*settings.tags})
    left_out += [f"{name}: no invoice both holds and prints it" for name in unshown if name not in settings.skip]
    for entry in entries:
        for cells in (entry.cells, *(row.cells for row in entry.lists[LINE_ITEMS] or ())):
            for name in unshown:
                cells.pop(name, None)
    settings = settings.model_copy(update={"types": einvoices.TYPES | settings.types})
    return Source(entries, documents, settings, left_out)


def column_names(entries: list[TableEntry]) -> list[str]:
    """Every field, list and column of a list."""
    names = dict.fromkeys(name for name in entries[0].cells if name not in SOURCE_COLUMNS)
    for entry in entries:
        for name, rows in entry.lists.items():
            names |= dict.fromkeys([name, *(column for row in rows or () for column in row.cells)])
    return list(names)


def _with_a_key(entries: list[TableEntry]) -> set[str]:
    lines = [row.cells for entry in entries for row in entry.lists[LINE_ITEMS] or ()]
    return {name for cells in (*(entry.cells for entry in entries), *lines) for name, key in cells.items() if key}


def _column_or_none(flag: str, names: list[str]) -> str | None:
    """None for a list's column, which has no name yet."""
    with suppress(InputError):
        return find_column(flag, names)
    return None


def _documents(entries: list[TableEntry], problems: Problems, reading: Reading, earlier: Earlier) -> list[Document]:
    folder = problems.source.parent
    paths = [folder / entry.file if entry.file and is_blank(entry.cells.get("text")) else None for entry in entries]
    wanted = dict.fromkeys(filter(None, paths))
    kept = {path: picture for path in wanted if (picture := _unchanged_picture(path, earlier))}
    files = kept | read_files([path for path in wanted if path not in kept], reading)
    documents = []
    for entry, path in zip(entries, paths, strict=True):
        document = UNREAD
        with problems.noted(entry.row):
            if path:
                document = _as_before(_or_raise(files[path]), earlier)
            elif not is_blank(entry.cells.get("text")):
                document = document_from_cell(entry.cells["text"])
        documents.append(document)
    return documents


def _or_raise(outcome: Document | InputError) -> Document:
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _unchanged_picture(path: Path, earlier: Earlier) -> Document | None:
    """It need not be decoded again."""
    if earlier.settings.files and path.suffix.lower() in PICTURES and path.is_file():
        with suppress(OSError):
            if (digest := hash_of_file(path)) in earlier.settings.files:
                return Document("", sha256=digest)
    return None


def _as_before(document: Document, earlier: Earlier) -> Document:
    """An unchanged file keeps its text or pages, though a newer library might read it otherwise."""
    if document.sha256 not in earlier.settings.files:
        return document
    episode_id, reason = earlier.settings.files[document.sha256]
    episode = earlier.episodes[episode_id]
    text = document.text if episode.pages else case_of(episode).paper.text
    return document._replace(text=text, pages=episode.pages, reason=reason)
