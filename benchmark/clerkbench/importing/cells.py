"""A cell of the key as its owner wrote it: one value, several that are accepted, or a question mark."""

import re
import unicodedata
from decimal import Decimal

_KEPT_AS_TEXT = re.compile(r'="(.*)"')  # How exports stop a spreadsheet from dropping leading zeros.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def values_in(cell: object) -> tuple[object, ...]:
    """Each value that it accepts: none for `?`, and two for `A || B`."""
    if isinstance(cell, tuple):
        return cell
    cell = tidy(cell)
    if not isinstance(cell, str):
        return (cell,)
    if cell and not cell.strip("?？"):
        return ()
    return tuple(part.strip() for part in cell.split("||"))


def tidy(cell: object) -> object:
    if isinstance(cell, str):
        text = " ".join(unicodedata.normalize("NFC", _UNSTORABLE.sub("", cell)).split())
        return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(text)) else text
    if isinstance(cell, Decimal) and cell == cell.to_integral_value():
        return int(cell)  # 471102.0 is how pandas writes a whole number in a column with gaps.
    return cell
