"""A citizen's file as the papers of the scan track: the circular, the statement, its enclosures and the blank form."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from textwrap import wrap
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.papers import MAX_PAGES, Paper, PaperValue, corrected
from clerkbench.tasks.circular_paper import CIRCULAR_LAYOUTS, circular_paper
from clerkbench.tasks.india import group_digits
from clerkbench.tasks.schemes.case import CitizenFile, SchemeCircular, StatedFact
from clerkbench.tasks.schemes.facts import known_facts
from clerkbench.tasks.schemes.form_filling.marks import Misstatement, draw_slips, with_slips
from clerkbench.tasks.schemes.form_filling.view import form_view
from clerkbench.tasks.schemes.view import file_view, paper_view, profile
from clerkbench.tasks.schemes.wording import format_date, format_value, sentence

PROFILES = ("portal", "kiosk", "table", "dotted", "two_columns")
NOTES = ("comb_form", "dotted_form", "camp_sheet", "diary", "helpline", "enquiry")
FORMS = ("combs", "table", "blanks", "portal", "checklist", "two_columns")
ENCLOSURES = {
    "card": ("band", "side_stripe", "folded", "cut_out", "booklet"),
    "passbook": ("dot_matrix", "hand_filled", "banded", "label", "open_book"),
    "certificate": ("bordered", "letterhead", "e_district", "hand_filled", "extract"),
}

_FAMILIES = {"aadhaar_card": "card", "ration_card": "card", "passbook": "passbook"}  # The rest are certificates.
_NOTES_WITH_TICKS = ("comb_form", "dotted_form", "camp_sheet", "enquiry")
_TICKED = ("gender", "caste")
# These have a printed space on the note. All else is written out in sentences.
_BOXED = (
    *_TICKED,
    "date_of_birth",
    "state",
    "district",
    "aadhaar_number",
    "bank_account_number",
    "ifsc_code",
    "mobile_number",
)
_LINE_WIDTH = 78  # Characters of handwriting.
_ENCLOSURES_ON_A_SHEET = 2


def citizen_papers(file: CitizenFile, draw: Draw) -> tuple[list[Paper], set[str], CitizenFile]:
    """The papers, the kinds of mark on them, and the file as it seems to a reader who ignores those."""
    blank = form_view(file)
    asked = {"scheme": blank["scheme_id"], "title": blank["title"], "boxes": list(blank["boxes"].items())}
    form = Paper("schemes/form.typ", asked | {"layout": draw.layout("form", FORMS)})
    if file.difficulty == "easy":
        rows = [(name, _as_text(value)) for name, value in profile(file).items()]
        return (
            [Paper("schemes/profile.typ", {"layout": draw.layout("profile", PROFILES), "rows": rows}), form],
            set(),
            file,
        )
    layout, rng = draw.layout("interview", NOTES), draw.rng
    slips = draw_slips(file, rng)
    struck = [slip for slip in slips if slip.paper or slip.wrong.fact in _BOXED][: rng.randint(1, 2)]
    spare = [slip for slip in slips if not slip.paper and slip not in struck]
    cancelled = spare[: rng.randint(0, 1)]
    in_rival = spare[len(cancelled) :][: rng.choice((0, 2))]
    ticks = _first_choices(file) if layout in _NOTES_WITH_TICKS else []
    found = {"corrected": struck, "cancelled_row": cancelled, "ticked_box": ticks}
    kinds = {kind for kind, places in found.items() if places}
    circulars = [_circular(file.circular, draw)] if file.circular else []
    notes, enclosures = [_note(file, layout, struck, cancelled)], _enclosures(file, struck, draw)
    if in_rival:
        rival = _note(with_slips(file, in_rival), layout, (), ())
        if len((*circulars, *notes, *enclosures, form)) < MAX_PAGES and rng.randrange(3):
            notes.insert(rng.randrange(2), replace(rival, data={**rival.data, "void": True}))
            kinds.add("void_copy")
        else:
            form = replace(form, back=rival)
            kinds.add("show_through")
    return [*circulars, *notes, *enclosures, form], kinds, with_slips(file, [*struck, *cancelled, *in_rival, *ticks])


def _as_text(value: object) -> str:
    return "yes" if value is True else "no" if value is False else str(value)


def _first_choices(file: CitizenFile) -> list[Misstatement]:
    """As plain text, a row of tick boxes gives its first choice."""
    ticked = (entry for entry in file.papers[0].entries if entry.fact in _TICKED)
    return [Misstatement(0, entry._replace(value=known_facts()[entry.fact].values[0])) for entry in ticked]


def _circular(circular: SchemeCircular, draw: Draw) -> Paper:
    changes = [
        f"In {scheme}, for the figure {group_digits(old)} read {group_digits(new)}"
        for scheme, old, new in circular.amendments
    ]
    layout = draw.layout("circular", CIRCULAR_LAYOUTS)
    return circular_paper(layout, "welfare", circular.number, (circular.issued, circular.effective), changes)


def _cell(entry: StatedFact, paper: int, struck: Iterable[Misstatement]) -> PaperValue:
    for slip in struck:
        if (slip.paper, slip.wrong.fact) == (paper, entry.fact):
            return corrected(format_value(slip.wrong), format_value(entry))
    return format_value(entry)


def _note(file: CitizenFile, layout: str, struck: Sequence[Misstatement], cancelled: Sequence[Misstatement]) -> Paper:
    stated = {entry.fact: entry for entry in file.papers[0].entries}
    boxes = [
        {
            "fact": name,
            "label": known_facts()[name].label,
            "value": _cell(stated[name], 0, struck),
            "choices": known_facts()[name].values if name in _TICKED and layout in _NOTES_WITH_TICKS else (),
        }
        for name in _BOXED
        if name in stated
    ]
    held = f"Already holds: {', '.join(file.holdings)}." if file.holdings else "Holds no scheme so far."
    sentences = [sentence(entry, file.language) for name, entry in stated.items() if name not in _BOXED]
    lines = [{"words": words, "cancelled": False} for words in _filled_lines([*sentences, held])]
    for slip in cancelled:
        lines.insert(len(lines) // 2, {"words": sentence(slip.wrong, file.language), "cancelled": True})
    data = {
        "layout": layout,
        "file": file.citizen_id,
        "name": file.name,
        "applied": format_date(file.applied),
        "hindi": file.language == "hi",
        "boxes": boxes,
        "lines": lines,
        "relatives": [wrap(relative, _LINE_WIDTH - 4) for relative in file_view(file)["relatives"]],
        "void": False,
    }
    return Paper("schemes/note.typ", data, "hand")


def _filled_lines(sentences: Iterable[str]) -> list[str]:
    """As many whole sentences on a line as fit."""
    lines: list[str] = []
    for words in sentences:
        if lines and len(lines[-1]) + len(words) < _LINE_WIDTH:
            lines[-1] += f" {words}"
        else:
            lines += wrap(words, _LINE_WIDTH)
    return lines


def _enclosures(file: CitizenFile, struck: Sequence[Misstatement], draw: Draw) -> list[Paper]:
    """Copied two to a sheet, as a file of nine would not fit an episode otherwise."""
    layouts: dict[str, str] = {}
    copies: list[dict[str, Any]] = []
    for place, paper in enumerate(file.papers[1:], 1):
        family = _FAMILIES.get(paper.kind, "certificate")
        if family not in layouts:
            layouts[family] = draw.layout(family, ENCLOSURES[family])
        rows = [(known_facts()[entry.fact].label, _cell(entry, place, struck)) for entry in paper.entries]
        copies.append(paper_view(paper) | {"family": family, "layout": layouts[family], "rows": rows})
    return [
        Paper("schemes/enclosures.typ", {"copies": copies[start : start + _ENCLOSURES_ON_A_SHEET]}, "card")
        for start in range(0, len(copies), _ENCLOSURES_ON_A_SHEET)
    ]
