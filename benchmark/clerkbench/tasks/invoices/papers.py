"""Printouts as papers for the scan track. Marks are the differences between a case and the same case at face value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile, zip_longest
from operator import eq
from random import Random
from typing import Any
from zlib import crc32

from clerkbench.core.draw import Draw
from clerkbench.core.papers import DITTO, Paper, corrected
from clerkbench.tasks.invoices.change_notes import ChangeNote
from clerkbench.tasks.invoices.office import Office
from clerkbench.tasks.invoices.parties import Firm
from clerkbench.tasks.invoices.printout import PrintedTable, Printout

# In prompts/scan/invoices/. The last of each list is held out for test splits.
SHEETS = ("letterhead", "banner", "boxed", "business_letter", "continuous", "bill_book", "panels")
SLIPS = ("pad", "register", "line_printer", "spreadsheet", "office_form", "index_card")
CIRCULARS = ("memo", "email", "notice", "letter", "minute", "intranet")
_FORMS = {"boxed", "bill_book", "panels", "pad", "register", "office_form", "index_card"}  # Can be filled in by hand.
_TYPEWRITTEN = {"continuous", "line_printer"}

_FIGURE = re.compile(r"[-\d.,%\s]+")
_WORDS = re.compile(r"\d{1,3}(?:\s\d{3})+,\d\d|\S+")  # 1 234,50 is one word.


@dataclass(frozen=True)
class Drawing:
    """How one kind of document is drawn in one episode."""

    layout: str
    by_hand: bool
    stamped: bool
    language: str

    def paper(self, right: Printout, face: Printout, reference: str, **extra: Any) -> Paper:
        """`face`, with the pen marks that make it say what `right` says. Its surplus rows, the last, are cancelled."""
        rows = [
            {"cells": list(map(_marked, was, now or was)), "cancelled": now is None, "typed": False}
            for was, now in zip_longest(face.table.cells, right.table.cells)
        ]
        columns = list(zip(*face.table.cells, strict=True)) or [()] * len(face.table.head)
        kind = "sheet" if self.layout in SHEETS else "slip"
        data = {
            "kind": kind,
            "title": right.title,
            "running-head": f"{right.title}, {reference}",
            "language": self.language,
            "house": crc32(right.parties[0][1][0].encode()),
            "parties": [{"role": role, "lines": list(lines)} for role, lines in right.parties],
            "facts": [[name, _marked(was, now)] for (name, now), (_, was) in zip(right.facts, face.facts, strict=True)],
            "head": list(right.table.head),
            "figures": [at > 2 and all(map(_FIGURE.fullmatch, cells)) for at, cells in enumerate(columns)],
            "rows": rows,
            "totals": [
                [_marked_words(was[0], now[0]), _marked(was[1], now[1])]
                for was, now in zip(face.totals, right.totals, strict=True)
            ],
            "notes": list(right.notes),
            "by-hand": self.by_hand,
            "stamped": self.stamped,
            "void": False,
        }
        template = f"invoices/{kind}s/{self.layout}.typ"
        # A fax fills in the typewriter's dotted 0 until it is like an 8.
        dense = self.layout in _TYPEWRITTEN
        return Paper(template, data | extra, "hand" if self.by_hand else "print", dense, half_sheet=kind == "slip")


def choose_drawing(draw: Draw, document: str, layouts: Sequence[str], office: Office) -> Drawing:
    layout = draw.layout(document, layouts)
    worn = draw.difficulty != "easy"
    return Drawing(layout, worn and layout in _FORMS, worn and draw.rng.random() < 0.7, office.style.language)


def office_circular_paper(draw: Draw, circular: dict[str, Any], firm: Firm) -> Paper:
    return Paper(
        f"invoices/circulars/{draw.layout('circular', CIRCULARS)}.typ", circular | {"firm": firm.name}, half_sheet=True
    )


def notes_paper(
    draw: Draw,
    office: Office,
    buyer: Firm,
    order_number: str,
    notes: tuple[Sequence[ChangeNote], Sequence[ChangeNote]],
    with_boxes: bool,
) -> Paper:
    """The register of change notes, given as they are and at face value. With boxes, a tick gives each one's status."""
    right, face = notes
    statuses = [office.phrase("agreed"), office.phrase("proposed")]

    def printout(listed: Sequence[ChangeNote]) -> Printout:
        cells = [
            [note.number, office.day_in_words(note.dated), note.change(office), statuses[not note.agreed]]
            for note in listed
        ]
        head = [office.phrase(name) for name in ("note_number", "note_date", "note_change", "note_status")]
        party = (office.phrase("buyer"), [buyer.name, buyer.street])
        facts = [(office.phrase("order_number"), order_number)]
        return Printout("", office.phrase("changes"), [party], facts, PrintedTable(head, cells))

    paper = choose_drawing(draw, "change_notes", SLIPS, office).paper(printout(right), printout(face), order_number)
    for row, was, now in zip(paper.data["rows"], face, [*right, *face[len(right) :]], strict=True):
        row["cells"][2] = _marked_words(was.change(office), now.change(office))
        row["typed"] = now.account is not None  # By hand, a bank code's O and 0 could not be told apart.
        if with_boxes:
            row["cells"][3] = {"choices": statuses, "ticked": int(not now.agreed)}
    scatter_cancelled_rows(paper, draw.rng, renumber=False)
    return paper


def scatter_cancelled_rows(paper: Paper, rng: Random, renumber: bool = True) -> None:
    """For tables whose row numbers no answer names."""
    rows = paper.data["rows"]
    if rows and rows[-1]["cancelled"]:
        rows.insert(rng.randrange(len(rows)), rows.pop())
    for number, row in enumerate(rows if renumber else (), 1):
        row["cells"][0] = str(number)


def write_dittos(paper: Paper, column: int) -> bool:
    """Whether any entry repeats the one above. None goes under a cancelled row, where it would have two readings."""
    repeats = [
        row
        for above, row in pairwise(paper.data["rows"])
        if row["cells"][column] == above["cells"][column] and not above["cancelled"]
    ]
    for row in repeats:
        row["cells"][column] = DITTO
    return bool(repeats)


def with_print_behind(paper: Paper) -> Paper:
    """Printed on the back of a spoilt copy of itself."""
    return replace(paper, back=paper)


def _marked(was: str, now: str) -> Any:
    return now if was == now else corrected(was, now)


def _shared_start(old: list[str], new: list[str]) -> int:
    return len(list(takewhile(bool, map(eq, old, new))))


def _marked_words(was: str, now: str) -> Any:
    """Within a phrase, only the words that differ are struck out."""
    if was == now:
        return now
    old, new = _WORDS.findall(was), _WORDS.findall(now)
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    pieces = {
        "before": new[:start],
        "was": old[start : len(old) - end],
        "now": new[start : len(new) - end],
        "after": new[len(new) - end :],
    }
    return {name: " ".join(words) for name, words in pieces.items()}
