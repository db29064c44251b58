"""What a model gets of each document: its text, or its pages."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from hashlib import file_digest
from pathlib import Path
from typing import Literal, NamedTuple

from clerkbench.core.errors import InputError
from clerkbench.core.messages import Page
from clerkbench.core.parallel import in_parallel
from clerkbench.importing.limits import MAX_CHARACTERS, MAX_FILE_BYTES
from clerkbench.importing.table_files import SPREADSHEET_CELL_LIMIT

SendMode = Literal["auto", "text", "pages"]

PICTURES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".heic", ".heif", ".avif", ".bmp", ".gif")

_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\ud800-\udfff]")


class Document(NamedTuple):
    text: str  # Where pages are sent, it is only what the key is checked against, and may be empty.
    pages: tuple[Page, ...] = ()
    reason: str = ""  # Why it goes as pages.
    sha256: str = ""  # Of a picture's or a PDF's file.
    xml: tuple[bytes, ...] = ()  # The files embedded in a PDF, which no model gets.


class Reading(NamedTuple):
    send: SendMode
    folder: Path  # Holds the pages until the dataset is written.
    with_xml: bool = False


def document_from_cell(cell: object) -> Document:
    if not isinstance(cell, str):
        raise InputError("the 'text' cell does not hold text.")
    if len(cell) == SPREADSHEET_CELL_LIMIT:
        raise InputError("the text ends at a spreadsheet cell's limit, so it was cut off. Use a 'file' column.")
    try:
        return Document(_checked(_tidy(cell)))
    except InputError as error:
        raise InputError(f"the invoice {error}") from None


def read_files(paths: Sequence[Path], reading: Reading) -> dict[Path, Document | InputError]:
    """Pictures and PDFs are spread over the cores. A text file is read faster than it could be handed over."""
    heavy = [path for path in paths if path.suffix.lower() in (".pdf", *PICTURES)]
    read = partial(_read_file, reading)
    documents = dict(zip(heavy, in_parallel(read, heavy, len(heavy), "Reading"), strict=True))
    return {path: documents.get(path) or read(path) for path in paths}


def hash_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _read_file(reading: Reading, path: Path) -> Document | InputError:
    try:
        if not path.is_file():
            return InputError(f"there is no file {str(path)!r}. A path starts at the table's folder.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
        if path.suffix.lower() == ".pdf":
            return _read_pdf(path, reading)
        if path.suffix.lower() in PICTURES:
            return _read_picture(path, reading)
        return Document(_checked(_tidy(path.read_text(encoding="utf-8-sig"))))
    except InputError as error:
        return InputError(f"{path.name} {error}")
    except UnicodeDecodeError:
        return InputError(f"{path.name} is not UTF-8 text, a .pdf or a picture. Save it as one of those.")
    except OSError as error:
        return InputError(f"cannot read {str(path)[:200]!r}: {error.strerror}.")


def _read_picture(path: Path, reading: Reading) -> Document:
    from clerkbench.importing.pictures import picture_pages

    if reading.send == "text":
        raise InputError("is a picture, and has no text. Use --send auto, or run OCR on it first.")
    return Document("", tuple(picture_pages(path, reading.folder)), "a picture", hash_of_file(path))


def _read_pdf(path: Path, reading: Reading) -> Document:
    from clerkbench.importing.pdfs import embedded_xml, open_pdf, pdf_pages, pdf_text

    with open_pdf(path) as pdf:
        found = pdf_text(pdf)
        document = Document(
            _tidy(found.text, keep_indent=True),
            sha256=hash_of_file(path),
            xml=tuple(embedded_xml(pdf)) if reading.with_xml else (),
        )
        reason = {"auto": found.doubt, "text": None, "pages": "--send pages"}[reading.send]
        if reason:
            return document._replace(pages=tuple(pdf_pages(pdf, found.turns, reading.folder)), reason=reason)
    if found.textless_page:
        raise InputError(f"has no readable text on page {found.textless_page}. Use --send auto, or run OCR on it.")
    _checked(document.text)
    return document


def _checked(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise InputError("has no text. Give its text, or remove the row.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"is longer than the limit of {MAX_CHARACTERS:,} characters.")
    return text


def _tidy(text: str, keep_indent: bool = False) -> str:
    spaced = text.replace("\u00a0", " ").replace("\u202f", " ")
    lines = "\n".join(map(str.rstrip, unicodedata.normalize("NFC", _NOT_TEXT.sub("", spaced)).splitlines()))
    return lines.strip("\n") if keep_indent else lines.strip()
