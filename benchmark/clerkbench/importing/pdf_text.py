"""A PDF page's words, laid out as they stand on the page and not in the order in which they were drawn."""

import ctypes
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import degrees
from statistics import median
from typing import Any

import pypdfium2.raw as pdfium

MAX_COLUMNS = 200
# Distances, in heights of a line.
_WORD_GAP = 0.25
_COLUMN_GAP = 0.7
_SAME_LINE = 0.35
_PARAGRAPH_GAP = 2
_LINE_END_HYPHEN = 2  # PDFium's code for it.

PdfBox = tuple[float, float, float, float]  # Left, bottom, right and top, in the page's points.


@dataclass(slots=True)
class Word:
    text: str
    box: PdfBox
    turns: int  # Quarter turns clockwise from upright.
    # Along and across its own direction of writing:
    start: float
    end: float
    baseline: float
    height: float
    spaced: bool = False  # A space follows it.


def words_on_page(page: Any) -> list[Word]:
    """Those within the page's edges. A character whose font does not say what it is becomes U+FFFD."""
    words: list[Word] = []
    for letter in _letters(page):
        if letter is None:
            if words:
                words[-1].spaced = True
        elif words and not words[-1].spaced and _continues(word := words[-1], letter):
            (left, bottom, right, top), other = word.box, letter.box
            word.box = min(left, other[0]), min(bottom, other[1]), max(right, other[2]), max(top, other[3])
            word.text += letter.text
            word.end = max(word.end, letter.end)
        else:
            words.append(letter)
    for word in words:  # PDFium gives a character beyond U+FFFF as two.
        word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return words


def _letters(page: Any) -> Iterator[Word | None]:
    """None stands for a space."""
    text_page = page.get_textpage()
    handle, edges = text_page.raw, page.get_bbox()
    box, x, y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    for index in range(text_page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        letter = "-" if code == _LINE_END_HYPHEN else chr(min(code, 0x10FFFF))
        if letter.isspace():
            yield None
            continue
        if pdfium.FPDFText_HasUnicodeMapError(handle, index) == 1:
            letter = "\ufffd"
        pdfium.FPDFText_GetLooseCharBox(handle, index, box)
        left, bottom, right, top = box.left, box.bottom, box.right, box.top
        if right < edges[0] or top < edges[1] or left > edges[2] or bottom > edges[3]:
            continue
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        turns = round(degrees(pdfium.FPDFText_GetCharAngle(handle, index)) / 90) % 4
        start, end, baseline, height = (
            (left, right, -y.value, top - bottom),
            (-top, -bottom, -x.value, right - left),
            (-right, -left, y.value, top - bottom),
            (bottom, top, x.value, right - left),
        )[turns]
        yield Word(letter, (left, bottom, right, top), turns, start, end, baseline, max(height, 1))


def _continues(word: Word, letter: Word) -> bool:
    return (
        word.turns == letter.turns
        and abs(word.baseline - letter.baseline) < 0.2 * word.height
        and word.start <= letter.start
        and -word.height < letter.start - word.end < _WORD_GAP * word.height
    )


def directions(words: Sequence[Word]) -> list[int]:
    """The quarter turns at which the page has text, the commonest first."""
    letters: Counter[int] = Counter()
    for word in words:
        letters[word.turns] += len(word.text)
    return [turns for turns, _ in letters.most_common()]


def lines_of(words: Sequence[Word]) -> list[list[Word]]:
    """Text that runs another way, as up a margin, comes after the rest."""
    lines: list[list[Word]] = []
    order = directions(words)
    for word in sorted(words, key=lambda word: (order.index(word.turns), word.baseline)):
        first = lines[-1][0] if lines else word
        same_line = word.baseline - first.baseline <= _SAME_LINE * min(word.height, first.height)
        if lines and first.turns == word.turns and same_line:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.start) for line in lines]


def laid_out(lines: Sequence[Sequence[Word]]) -> str:
    """Spaces keep each word in its column, so that a table's empty cells show."""
    words = [word for line in lines for word in line if word.turns == lines[0][0].turns]
    if not words:
        return ""
    margin = min(word.start for word in words)
    letter_width = median((word.end - word.start) / len(word.text) for word in words)
    letter_width = max(letter_width, (max(word.end for word in words) - margin) / MAX_COLUMNS, 1)
    printed = []
    for at, line in enumerate(lines):
        first, above = line[0], lines[at - 1][0]
        if at and (first.turns != above.turns or first.baseline - above.baseline > _PARAGRAPH_GAP * first.height):
            printed.append("")
        printed.append(_printed(line, margin if first.turns == words[0].turns else first.start, letter_width))
    return "\n".join(printed)


def _printed(line: Sequence[Word], margin: float, letter_width: float) -> str:
    text = ""
    for at, word in enumerate(line):
        column = min(round((word.start - margin) / letter_width), MAX_COLUMNS)
        gap = (word.start - line[at - 1].end) / word.height
        if not at or gap > _COLUMN_GAP:
            text += " " * max(column - len(text), 2 if at else 0)
        elif abs(gap) > 0.08:
            text += " "
        text += word.text
    return text
