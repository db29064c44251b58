"""The cells of an xlsx file, as its owner sees them."""

import re
import warnings
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from clerkbench.core.errors import InputError

UNCALCULATED = "#UNCALCULATED!"  # A formula that was saved without its result, as libraries save them.

_LITERALS = re.compile(r'"[^"]*"|\\.|\[[^]]*\]')
_PADDED_NUMBER = re.compile(r'(?:"([^"]*)")?(0+)')


def read_sheets(path: Path, max_bytes: int) -> dict[str, list[tuple[int, list[Any]]]]:
    """Each visible sheet's rows that hold something, with their numbers."""
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise InputError(f"{path} unpacks to more than the limit of {max_bytes:,} bytes. Split it.")
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which we do not read.
            results, formulas = (load_workbook(path, data_only=flag, keep_links=False) for flag in (True, False))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except Exception:  # A damaged file raises whatever the ZIP and XML parsers meet.
        raise InputError(f"{path} is empty, damaged, password-protected or not xlsx. Save it again as xlsx.") from None
    return {
        sheet.title: _lines(sheet, formulas[sheet.title])
        for sheet in results.worksheets
        if sheet.sheet_state == "visible"
    }


def _lines(sheet: Any, formulas: Any) -> list[tuple[int, list[Any]]]:
    rows: dict[int, dict[int, Any]] = {}
    # iter_rows would also make every empty cell up to a stray format in row 1,048,576.
    for (row, column), cell in sheet._cells.items():
        if (value := _shown(cell, formulas.cell(row, column).data_type == "f")) is not None:
            rows.setdefault(row, {})[column] = value
    for merged in sheet.merged_cells.ranges:
        if (value := rows.get(merged.min_row, {}).get(merged.min_col)) is not None:
            for row in range(merged.min_row + 1, merged.max_row + 1):
                rows.setdefault(row, {})[merged.min_col] = value
    columns = range(1, max(map(max, rows.values()), default=0) + 1)
    return [(number, [rows[number].get(column) for column in columns]) for number in sorted(rows)]


def _shown(cell: Any, is_formula: bool) -> Any:
    value = cell.value
    if value is None:
        return UNCALCULATED if is_formula and cell.data_type != "str" else None
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    if not abs(value) < 1e15:
        return f"{value:.14E}"  # A spreadsheet keeps 15 digits, so the rest of a long number is lost.
    number = Decimal(f"{value:.15g}")
    if number == int(number) and (padded := _PADDED_NUMBER.fullmatch(cell.number_format)):
        return (padded[1] or "") + str(int(number)).zfill(len(padded[2]))
    pattern = _LITERALS.sub("", cell.number_format)
    if "%" in pattern:
        number = number.scaleb(2)
    if is_formula and (decimals := re.search(r"\.(0{2,9})", pattern)):
        number = number.quantize(Decimal(1).scaleb(-len(decimals[1])), ROUND_HALF_UP)
    return number
