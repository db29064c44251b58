"""Reading a user's table from CSV, xlsx or JSONL, as people and spreadsheets save it."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from clerkbench.core.errors import InputError, one_of
from clerkbench.grading.keys import CONFLICT, fold_key, fold_keys
from clerkbench.grading.loosejson import parse_strict
from clerkbench.importing.problems import Problems

MAX_BYTES = 1_000_000_000
MAX_KEYS = 1000  # Of all JSON rows together.
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SPREADSHEET_CELL_LIMIT = 32_767
HEADER_WITHIN = 50  # Rows: room for a title and an export's details.

Required = Sequence[Collection[str]]  # One column out of each group.
Line = tuple[int, list[Any]]  # A row's number and cells.


class Row(NamedTuple):
    number: int  # As a spreadsheet numbers it, or the line of a JSONL file.
    cells: dict[str, Any]  # By folded column name. Text in CSV; also numbers, dates or None in the others.


class Table(NamedTuple):
    columns: dict[str, str]  # From the folded name to the name as written.
    rows: list[Row]  # At least one, and none is empty.


def read_table(path: Path, required: Required, sheet: str | None = None) -> Table:
    """`required` finds the header and the separator: [("id",), ("reply", "response")] asks for two columns."""
    problems = Problems(path)
    table = read_sound_rows(problems, required, sheet)
    problems.raise_any()
    return table


def read_sound_rows(problems: Problems, required: Required, sheet: str | None) -> Table:
    """The table at `problems.source`. Each broken row is left out, and noted there."""
    path = problems.source
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsb", ".ods", ".numbers", ".parquet"):
        raise InputError(f"{path} is a {suffix} file. Save it as xlsx, CSV or JSONL.")
    if suffix in (".xlsx", ".xlsm"):
        table = _from_workbook(problems, required, sheet)
    elif sheet is not None:
        raise InputError(f"{path} has no sheets: it is not an xlsx file.")
    elif not (text := read_text_file(path)).strip():
        raise InputError(f"{path} is empty.")
    elif suffix in JSON_SUFFIXES:
        table = _from_json(problems, text, required)
    else:
        table = _from_csv(problems, text, required)
    if not table.rows:
        problems.raise_any()
        raise InputError(f"{path} has no rows below its header.")
    return table


def read_text_file(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes. Split it.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 (in Excel: 'CSV UTF-8').") from None


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _from_csv(problems: Problems, text: str, required: Required) -> Table:
    csv.field_size_limit(MAX_BYTES)
    headers = {}
    for separator in ",;\t|":
        # Not strict yet: a fault further down should be named as such, not as a missing header.
        top = islice(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), HEADER_WITHIN)
        if header := _find_header(enumerate(top, 1), required):
            headers[separator] = header
    if not headers:
        raise _no_header(problems.source, required)
    separator = max(headers, key=lambda mark: len(headers[mark][1]))
    return _below(problems, headers[separator], _csv_lines(problems, text, separator, headers[separator][0]))


def _csv_lines(problems: Problems, text: str, separator: str, header_number: int) -> Iterator[Line]:
    stream = io.StringIO(text)
    above = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    number = len(list(islice(above, header_number)))
    try:
        for cells in csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield number, cells
    except csv.Error:
        problems.add(number + 1, 'a quotation mark is not closed. Inside a quoted cell, write each " twice.')


def _from_workbook(problems: Problems, required: Required, sheet: str | None) -> Table:
    from clerkbench.importing.workbooks import read_sheets

    path = problems.source
    sheets = read_sheets(path, MAX_BYTES)
    names = [one_of("sheet", sheet, sheets)] if sheet is not None else list(sheets)
    headers = {name: header for name in names if (header := _find_header(sheets[name], required))}
    if len(headers) > 1:
        raise InputError(
            f"{path} has a table on several sheets: {', '.join(headers)}. Keep one, or (when importing) give --sheet."
        )
    if not headers:
        raise _no_header(problems.source, required)
    name, header = headers.popitem()
    return _below(problems, header, (line for line in sheets[name] if line[0] > header[0]))


def _find_header(lines: Iterable[Line], required: Required) -> Line | None:
    """The fullest row that names the columns: 'File: export.csv' above the table is not the header."""
    named = [line for line in islice(lines, HEADER_WITHIN) if _names_all(map(str, line[1]), required)]
    return max(named, key=lambda line: sum(not is_blank(cell) for cell in line[1]), default=None)


def _names_all(names: Iterable[str], required: Required) -> bool:
    folded = set(map(fold_key, names))
    return all(any(fold_key(name) in folded for name in group) for group in required)


def _no_header(path: Path, required: Required) -> InputError:
    wanted = " and ".join("a column named " + " or ".join(map(repr, group)) for group in required)
    return InputError(f"{path} needs {wanted}.")


def _below(problems: Problems, header: Line, lines: Iterable[Line]) -> Table:
    places: dict[int, str] = {}
    columns: dict[str, str] = {}
    for place, cell in enumerate(header[1]):
        if not is_blank(cell):
            places[place] = key = fold_key(name := str(cell).strip())
            if key in columns:
                problems.add(header[0], f"two columns are named {name!r}. Rename or remove one.")
            columns[key] = name
    problems.raise_any()
    first, last = min(places), max(places)  # Left of the first name is a margin, or pandas' index.
    rows = []
    for number, cells in lines:
        filled = [place for place, cell in enumerate(cells) if not is_blank(cell)]
        if not filled:
            continue
        if len(cells) <= last:
            problems.add(
                number,
                f"it has {len(cells)} of the header's {last + 1} cells. "
                "Complete or remove the row, and put quotes around a cell that holds a line break.",
            )
        elif stray := [place for place in filled if place > first and place not in places]:
            problems.add(
                number,
                f"column {stray[0] + 1} has a value but no name. "
                "Name the column, or put quotes around a cell that holds the separator.",
            )
        elif filled[-1] >= first:
            rows.append(Row(number, {key: cells[place] for place, key in places.items()}))
    return Table(columns, rows)


def _from_json(problems: Problems, text: str, required: Required) -> Table:
    path = problems.source
    columns: dict[str, str] = {}
    rows = []
    for number, record in _json_records(problems, text):
        if not isinstance(record, dict):
            problems.add(number, "each row must be a JSON object.")
            continue
        cells = fold_keys(record)
        if twice := [name for name in record if cells[fold_key(name)] is CONFLICT]:
            problems.add(number, f"{twice[0]!r} is given twice. Keep one.")
            continue
        for name in record:
            columns.setdefault(fold_key(name), name.strip())
        if len(columns) > MAX_KEYS:
            raise InputError(f"{path}, row {number}: over {MAX_KEYS:,} different keys. Give each row the same ones.")
        if not all(map(is_blank, cells.values())):
            rows.append(Row(number, cells))
    if not _names_all(columns, required):
        problems.raise_any()
        raise _no_header(path, required)
    return Table(columns, [Row(row.number, dict.fromkeys(columns) | row.cells) for row in rows])


def _json_records(problems: Problems, text: str) -> Iterator[tuple[int, Any]]:
    with suppress(ValueError):
        if text.lstrip().startswith("["):
            yield from enumerate(parse_strict(text), 1)
            return
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield number, parse_strict(line)
        except ValueError as error:
            reason = getattr(error, "msg", str(error)).rstrip(".")
            problems.add(number, f"not valid JSON ({reason}). Write one object a line.")
