"""The text of each row's invoice: from the `text` column, a text file or a PDF."""

import logging
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from clerkbench.core.errors import InputError, require_extra
from clerkbench.importing.table_files import Row, is_blank, read_text_file

SOURCE_COLUMNS = ("text", "file")
MAX_CHARACTERS = 1_000_000
MAX_FILE_BYTES = 100_000_000
MAX_PAGES = 200

_TOTALS = re.compile(r"\s*(?:grand )?(?:totals?|sum|summe|gesamt|gesamtsumme)\W*", re.IGNORECASE)
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_STAMP_LENGTH = 50  # A scanner may add a line of its own to a page that is otherwise a picture.
_SPREADSHEET_CELL_LIMIT = 32_767


class Invoice(NamedTuple):
    row: Row
    where: str  # For messages.
    text: str


def is_totals_row(row: Row) -> bool:
    labels = [cell for cell in row.cells.values() if isinstance(cell, str) and _TOTALS.fullmatch(cell)]
    return bool(labels) and all(is_blank(row.cells.get(key)) or row.cells[key] in labels for key in SOURCE_COLUMNS)


def read_invoice(table: Path, row: Row) -> Invoice:
    where = f"{table}, row {row.number}"
    try:
        text = _tidy(_source_text(table.parent, row))
        if not any(character.isalnum() for character in text):
            raise InputError("the invoice has no text. Give its text, or remove the row.")
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"the invoice is longer than the limit of {MAX_CHARACTERS:,} characters.")
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return Invoice(row, where, text)


def _tidy(text: str) -> str:
    lines = unicodedata.normalize("NFC", _NOT_TEXT.sub("", re.sub("[\u00a0\u202f]", " ", text))).splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()


def _source_text(folder: Path, row: Row) -> str:
    text, file = (row.cells.get(key) for key in SOURCE_COLUMNS)
    if not is_blank(text):
        if not isinstance(text, str):
            raise InputError("the 'text' cell does not hold text.")
        if len(text) == _SPREADSHEET_CELL_LIMIT:
            raise InputError("the text ends at a spreadsheet cell's limit, so it was cut off. Use a 'file' column.")
        return text
    if is_blank(file):
        raise InputError("it has no 'text' or 'file'. Fill one in, or remove the row if it holds units or totals.")
    path = folder / str(file).strip().replace("\\", "/")
    try:
        if not path.is_file():
            raise InputError(f"there is no file {str(path)!r}. A path starts at the table's folder.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    except OSError as error:
        raise InputError(f"cannot read {str(path)[:200]!r}: {error.strerror}.") from None
    if path.suffix.lower() in (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".heic", ".webp"):
        raise InputError(f"{path} is a picture. Run OCR on it, and give the text file or the PDF that results.")
    return _pdf_text(path) if path.suffix.lower() == ".pdf" else read_text_file(path)


def _pdf_text(path: Path) -> str:
    require_extra("pdf", "pypdf")
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It reports every flaw that it works around.
    try:
        pages = PdfReader(path).pages
        texts = [page.extract_text() for page in pages[: MAX_PAGES + 1]]
        only_stamps = all(len(text.strip()) < _STAMP_LENGTH for text in texts)
        scanned = [at + 1 for at, text in enumerate(texts) if (only_stamps or not text.strip()) and pages[at].images]
    except Exception as error:  # A damaged file raises whatever the parser meets.
        raise InputError(f"{path} is damaged or needs a password ({error}). Save it again without one.") from None
    if len(texts) > MAX_PAGES:
        raise InputError(f"{path} has more pages than the limit of {MAX_PAGES}.")
    if scanned or not "".join(texts).strip():
        part = f"page {scanned[0]} of {path}" if scanned else path
        raise InputError(f"{part} is a scan without text. Add a text layer with OCR (ocrmypdf), or give a text file.")
    return "\n\n".join(texts)
