"""The papers of invoice_extraction on the scan track, and the slips that a pen has mended on them."""

from datetime import timedelta
from random import Random
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.papers import Papers, UnfitError
from clerkbench.core.task import OneCallTask
from clerkbench.tasks.invoices.change_notes import ChangeNote
from clerkbench.tasks.invoices.extraction.case import ExtractionCase, PlainInvoice, PurchaseOrder, Statement
from clerkbench.tasks.invoices.extraction.view import view_case
from clerkbench.tasks.invoices.face_value import (
    Slip,
    all_agreed,
    changed,
    make_slips,
    miscounted,
    misnoted,
    with_one_changed,
)
from clerkbench.tasks.invoices.papers import (
    SHEETS,
    choose_drawing,
    notes_paper,
    office_circular_paper,
    scatter_cancelled_rows,
    with_print_behind,
)

MARKS = ("corrected", "cancelled_row", "void_copy", "ticked_box", "show_through")


def extraction_papers(task: OneCallTask[ExtractionCase, Any], case: ExtractionCase, draw: Draw) -> Papers:
    document, rng, view = case.paper, draw.rng, view_case(case)
    if not isinstance(document, PlainInvoice | Statement | PurchaseOrder):
        raise UnfitError("An imported document has its own pages.")
    drawing, right = choose_drawing(draw, document.form, SHEETS, document.office), view["sheet"]
    if isinstance(document, PlainInvoice):
        return Papers([drawing.paper(right, right, document.number)])

    slips = _order_slips(rng) if isinstance(document, PurchaseOrder) else _statement_slips(rng)
    face, marks, misread = make_slips(task, case, slips, rng)
    at_face = view_case(face)["sheet"]
    if "void_copy" in marks:
        copies = [
            drawing.paper(at_face, at_face, document.number, void=True),
            drawing.paper(right, right, document.number),
        ]
        papers = rng.sample(copies, 2)
    else:
        papers = [drawing.paper(right, at_face, document.number)]
        scatter_cancelled_rows(papers[0], rng)
        if rng.random() < 0.25:
            papers = [with_print_behind(papers[0])]
            marks.add("show_through")
    if isinstance(document, Statement):
        return Papers([office_circular_paper(draw, view["circular"], document.customer), *papers], marks, misread)

    assert isinstance(face.paper, PurchaseOrder)
    notes = (document.notes, face.paper.notes)
    register = notes_paper(draw, document.office, document.buyer, document.number, notes, "ticked_box" in marks)
    return Papers([office_circular_paper(draw, view["circular"], document.buyer), *papers, register], marks, misread)


def _statement_slips(rng: Random) -> list[Slip[ExtractionCase]]:
    choices: list[list[Slip[ExtractionCase]]] = [
        [("corrected", _wrong_quantity)],
        [("corrected", _wrong_date), ("corrected", _wrong_quantity)],
        [("cancelled_row", _line_entered_twice)],
        [("corrected", _wrong_date), ("cancelled_row", _line_entered_twice)],
        [("void_copy", _wrong_quantity)],
    ]
    return rng.choice(choices)


def _order_slips(rng: Random) -> list[Slip[ExtractionCase]]:
    slips: list[Slip[ExtractionCase]] = [
        ("corrected", _wrong_quantity),
        ("corrected", _wrong_note),
        ("ticked_box", _every_note_agreed),
        ("cancelled_row", _note_of_another_order),
    ]
    left_out = rng.choice(slips)
    return [slip for slip in slips if slip is not left_out]


def _with(case: ExtractionCase, **fields: object) -> ExtractionCase:
    return changed(case, paper=changed(case.paper, **fields))


def _wrong_quantity(case: ExtractionCase, rng: Random) -> ExtractionCase:
    assert isinstance(case.paper, Statement | PurchaseOrder)
    invoice = case.paper.invoice
    lines = with_one_changed(invoice.lines, lambda line: changed(line, quantity=miscounted(line.quantity, rng)), rng)
    return _with(case, invoice=changed(invoice, lines=lines))


def _line_entered_twice(case: ExtractionCase, rng: Random) -> ExtractionCase:
    assert isinstance(case.paper, Statement)
    invoice = case.paper.invoice
    return _with(case, invoice=changed(invoice, lines=(*invoice.lines, rng.choice(invoice.lines))))


def _wrong_date(case: ExtractionCase, rng: Random) -> ExtractionCase:
    assert isinstance(case.paper, Statement)
    return _with(case, dated=case.paper.dated + timedelta(rng.randint(1, 6)))


def _wrong_note(case: ExtractionCase, rng: Random) -> ExtractionCase:
    assert isinstance(case.paper, PurchaseOrder)
    return _with(case, notes=misnoted(case.paper.notes, rng))


def _every_note_agreed(case: ExtractionCase, _: Random) -> ExtractionCase:
    assert isinstance(case.paper, PurchaseOrder)
    return _with(case, notes=all_agreed(case.paper.notes))


def _note_of_another_order(case: ExtractionCase, rng: Random) -> ExtractionCase:
    order = case.paper
    assert isinstance(order, PurchaseOrder)
    line, taken = rng.choice(order.invoice.lines), {note.number for note in order.notes}
    note = ChangeNote(
        number=rng.choice([name for n in range(100, 1000) if (name := f"CH-{n}") not in taken]),
        dated=order.dated + timedelta(rng.randint(1, 5)),
        agreed=True,
        kind="quantity",
        item=line.code,
        figure=miscounted(line.quantity, rng),
    )
    return _with(case, notes=(*order.notes, note))
