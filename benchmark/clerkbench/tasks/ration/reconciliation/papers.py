"""A shop's day as the papers of the scan track: the circular, the roll and the log."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

from jinja2 import Environment, FileSystemLoader

from clerkbench.core.draw import Draw
from clerkbench.core.papers import DITTO, MAX_PAGES, Paper, PaperValue, corrected
from clerkbench.core.paths import shipped
from clerkbench.tasks import india
from clerkbench.tasks.circular_paper import CIRCULAR_LAYOUTS, circular_paper
from clerkbench.tasks.ration.reconciliation.case import ScaleCircular, ShopDay
from clerkbench.tasks.ration.reconciliation.marks import NO_MARKS, Marks, draw_marks, ignoring_marks, plain_claims
from clerkbench.tasks.ration.reconciliation.view import spell_number, view_day

PRINTED_LOGS = ("epos", "portal", "annexure", "spreadsheet", "dot_matrix")
MARKED_LOGS = ("register", "tick_sheet", "day_book", "slips", "epos", "ledger")
PRINTED_ROLLS = ("office", "portal", "annexure", "spreadsheet", "dot_matrix")
MARKED_ROLLS = ("office", "portal", "annexure", "spreadsheet", "register", "dot_matrix")

# The templates give each line a fixed height, so a leaf holds just this much and no ditto can land at the top of one.
_LOG_LINES, _SLIPS, _ROLL_LINES = 31, 21, 44
_NOTE_WIDTH = 72  # Characters on a line of the log.
_CHANGES = {
    "aay_kg": "AAY wheat: {} kg per household per month",
    "phh_kg": "PHH wheat: {} kg per member per month",
    "tare_kg": "Tare: {} kg per bag",
}

PaperRow = dict[str, Any]


def shop_papers(case: ShopDay, draw: Draw) -> tuple[list[Paper], set[str], ShopDay]:
    """The papers, the kinds of mark on them, and the day as it seems to a reader who ignores those."""
    easy = case.difficulty == "easy"
    layout = draw.layout("log", PRINTED_LOGS if easy else MARKED_LOGS)
    marks = NO_MARKS if easy else draw_marks(case, draw.rng)
    roll = _roll_paper(case, marks, draw.layout("roll", PRINTED_ROLLS if easy else MARKED_ROLLS))
    leaves = _leaves(list(_log_rows(case, marks)), layout)
    papers, kinds, methods = [roll, _log_paper(case, marks, layout, leaves)], set[str](), dict[int, str]()
    if layout == "tick_sheet":
        methods = dict.fromkeys(plain_claims(case), "fingerprint")  # The first choice that is printed.
        kinds.add("ticked_box")
    elif layout not in (*PRINTED_LOGS, "slips") and (dittos := _put_dittos(case, leaves, draw.rng)):
        methods = dict.fromkeys(dittos, "-do-")
        kinds.add("ditto")
    if marks.aadhaars:
        kinds.add("corrected")
    if marks.cancelled_claims or marks.cancelled_households:
        kinds.add("cancelled_row")
    if case.circular:
        letterhead = draw.layout("circular", CIRCULAR_LAYOUTS)
        circular = _circular(case.circular, letterhead)
        has_room = 1 + len(roll.data["leaves"]) + len(leaves) < MAX_PAGES
        if marks.rival and has_room and draw.rng.randrange(3):
            papers.insert(0, _circular(marks.rival, letterhead, void=True))
            kinds.add("void_copy")
        elif marks.rival:
            circular = replace(circular, back=_circular(marks.rival, letterhead))
            kinds.add("show_through")
        papers.insert(draw.rng.randrange(len(papers) - 1), circular)
    return papers, kinds, ignoring_marks(case, marks, methods)


def _circular(circular: ScaleCircular, layout: str, void: bool = False) -> Paper:
    changes = [_CHANGES[name].format(spell_number(kg)) for name, kg in circular.changes.items()]
    return circular_paper(layout, "food", circular.number, (circular.issued, circular.effective), changes, void)


def _heading(case: ShopDay, layout: str) -> dict[str, Any]:
    return {"layout": layout, "shop": case.shop.model_dump(), "day": f"{case.day:%d/%m/%Y}"}


def _cell(was: object, now: str) -> PaperValue:
    return corrected(str(was), now) if was else now


def _roll_paper(case: ShopDay, marks: Marks, layout: str) -> Paper:
    rows = [
        {
            "card": household.card,
            "name": household.name,
            "aadhaar": india.in_fours(household.aadhaar),
            "category": household.category,
            "members": _cell(marks.members.get(household.aadhaar), str(household.members)),
            "drawn": spell_number(household.drawn_kg) if household.drawn_kg else "",
            "cancelled": household in marks.cancelled_households,
        }
        for household in sorted((*case.roll, *marks.cancelled_households), key=lambda household: household.card)
    ]
    leaves = [rows[start : start + _ROLL_LINES] for start in range(0, len(rows), _ROLL_LINES)]
    data = _heading(case, layout) | {"leaves": leaves}
    return Paper("ration/roll.typ", data, "hand" if layout == "register" else "print", dense=True)


def _log_paper(case: ShopDay, marks: Marks, layout: str, leaves: list[list[PaperRow]]) -> Paper:
    view = view_day(case)
    data = _heading(case, layout) | {
        "hindi": case.language == "hi",
        "opening": _cell(marks.opening_kg and spell_number(marks.opening_kg), view["opening_kg"]),
        "weighed": view["weighed"],
        "leaves": leaves,
        "totals": _dealers_words(case.language).totals(view["dealer_totals"]) if case.dealer_totals else "",
    }
    template = "ration/slips.typ" if layout == "slips" else "ration/log.typ"
    return Paper(template, data, "print" if layout in PRINTED_LOGS else "hand", dense=layout in PRINTED_LOGS)


@cache
def _dealers_words(language: str) -> Any:
    """The phrase book of the text track, so that a scan and its twin word each entry alike."""
    jinja = Environment(loader=FileSystemLoader(shipped("prompts")), trim_blocks=True, lstrip_blocks=True)
    return jinja.get_template(f"ration/log_words_{language}.j2").module


def _log_rows(case: ShopDay, marks: Marks) -> Iterator[PaperRow]:
    """A cancelled row has no number, so that no entry can seem to name it."""
    say = _dealers_words(case.language)
    spelt = case.model_copy(update={"layout": "register", "log": (*case.log, *marks.cancelled_claims.values())})
    entries = view_day(spelt)["log"]
    cancelled = dict(zip(marks.cancelled_claims, entries[len(case.log) :], strict=True))
    for number, entry in enumerate(entries[: len(case.log)], 1):
        if number in cancelled:
            yield _claim_row(cancelled[number], say, None) | {"number": "", "cancelled": True}
        if entry["kind"] == "claim":
            yield _claim_row(entry, say, marks.aadhaars.get(number))
        else:
            note = say.note(entry).strip()
            yield {"number": str(number), "time": entry["time"], "note": note, "lines": 1 + (len(note) > _NOTE_WIDTH)}


def _claim_row(entry: dict[str, Any], say: Any, miscopied: str | None) -> PaperRow:
    remark = say.marks(entry).strip()
    return {
        "number": str(entry["number"]),
        "time": entry["time"],
        "name": entry["name"],
        "aadhaar": _cell(miscopied and india.in_fours(miscopied), entry["aadhaar"]),
        "category": say.categories[entry["category"]],
        "members": str(entry["members"]),
        "kg": entry["kg"] or "",
        "method": say.methods[entry["method"]],
        "ticked": entry["method"],
        "remark": remark,
        "cancelled": False,
        "lines": 1 + bool(miscopied) + bool(remark),
    }


def _leaves(rows: list[PaperRow], layout: str) -> list[list[PaperRow]]:
    leaves: list[list[PaperRow]] = []
    room = 0
    for row in rows:
        lines = 1 if layout == "slips" else row["lines"]
        if lines > room:
            leaves.append([])
            room = _SLIPS if layout == "slips" else _LOG_LINES
        leaves[-1].append(row)
        room -= lines
    return leaves


def _put_dittos(case: ShopDay, leaves: list[list[PaperRow]], rng: Random) -> list[int]:
    """Only under a plain claim of one line on the same leaf, where a ditto has one reading. Gives their entries."""
    plain = {str(number) for number in plain_claims(case)}
    numbers = []
    for above, row in (pair for leaf in leaves for pair in pairwise(leaf)):
        both_plain = {above["number"], row["number"]} <= plain
        if both_plain and above["lines"] == 1 and above["ticked"] == row["ticked"] and rng.randrange(4):
            row["method"] = DITTO
            numbers.append(int(row["number"]))
    return numbers
