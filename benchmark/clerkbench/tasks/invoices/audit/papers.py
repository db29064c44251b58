"""The papers of invoice_audit on the scan track, and the slips that a pen has mended on them."""

from random import Random
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.papers import Paper, Papers
from clerkbench.core.task import OneCallTask
from clerkbench.tasks.invoices.audit.bill import BilledLine, line_place
from clerkbench.tasks.invoices.audit.case import AuditCase
from clerkbench.tasks.invoices.audit.view import view_case
from clerkbench.tasks.invoices.face_value import (
    Slip,
    all_agreed,
    changed,
    make_slips,
    miscounted,
    misnoted,
    mispriced,
    with_one_changed,
)
from clerkbench.tasks.invoices.papers import (
    SHEETS,
    SLIPS,
    choose_drawing,
    notes_paper,
    office_circular_paper,
    scatter_cancelled_rows,
    with_print_behind,
    write_dittos,
)
from clerkbench.tasks.invoices.three_way import Delivery, GoodsReceipt

MARKS = ("corrected", "cancelled_row", "void_copy", "ditto", "ticked_box", "show_through")
_UNIT_COLUMN = 3  # Of a goods receipt.


def audit_papers(task: OneCallTask[AuditCase, Any], case: AuditCase, draw: Draw) -> Papers:
    bill, rng, view = case.bill, draw.rng, view_case(case)
    drawing, right = choose_drawing(draw, "invoice", SHEETS, bill.office), view["sheet"]
    if not case.circular:
        return Papers([drawing.paper(right, right, bill.number)])

    face, marks, misread = make_slips(task, case, _match_slips(rng) if case.order else _invoice_slips(rng), rng)
    at_face = view_case(face)["sheet"]
    if "void_copy" in marks:
        copies = [drawing.paper(at_face, at_face, bill.number, void=True), drawing.paper(right, right, bill.number)]
        papers = rng.sample(copies, 2)
    else:
        papers = [drawing.paper(right, at_face, bill.number)]  # A cancelled line stays last: findings name lines.
        if rng.random() < 0.25:
            papers = [with_print_behind(papers[0])]
            marks.add("show_through")
    if case.order:
        papers += _enclosures(case, face, draw, marks)
    return Papers([office_circular_paper(draw, view["circular"], bill.customer), *papers], marks, misread)


def _enclosures(case: AuditCase, face: AuditCase, draw: Draw, marks: set[str]) -> list[Paper]:
    """The order, its goods receipts, the ledger and the change notes. Adds to `marks` if a receipt has dittos."""
    assert case.order and face.order and case.bill.order_number
    order, number = case.order, case.bill.order_number
    ordered, *received, billed = zip(view_case(case)["enclosures"], view_case(face)["enclosures"], strict=True)
    stores = choose_drawing(draw, "goods_receipt", SLIPS, order.stores)
    receipts = [stores.paper(*pair, each.number) for pair, each in zip(received, order.receipts, strict=True)]
    for receipt in receipts:
        scatter_cancelled_rows(receipt, draw.rng)
        if stores.by_hand and write_dittos(receipt, _UNIT_COLUMN):
            marks.add("ditto")
    notes = (order.notes, face.order.notes)
    return [
        choose_drawing(draw, "order", SHEETS, order.office).paper(*ordered, number),
        *receipts,
        choose_drawing(draw, "ledger", SLIPS, order.office).paper(*billed, number),
        notes_paper(draw, order.office, case.bill.customer, number, notes, "ticked_box" in marks),
    ]


def _invoice_slips(rng: Random) -> list[Slip[AuditCase]]:
    choices: list[list[Slip[AuditCase]]] = [
        [("corrected", _wrong_figure), ("corrected", _wrong_quantity)],
        [("corrected", _wrong_figure), ("cancelled_row", _line_entered_twice)],
        [("corrected", _wrong_quantity), ("cancelled_row", _line_entered_twice)],
        [("void_copy", _wrong_quantity), ("void_copy", _wrong_figure)],
    ]
    return rng.choice(choices)


def _match_slips(rng: Random) -> list[Slip[AuditCase]]:
    on_invoice: list[Slip[AuditCase]] = [("corrected", _wrong_figure), ("corrected", _wrong_quantity)]
    on_order: list[Slip[AuditCase]] = [("corrected", _wrong_order_price), ("corrected", _wrong_note)]
    return [
        rng.choice(on_invoice),
        rng.choice(on_order),
        ("corrected", _wrong_delivery),
        ("ticked_box", _every_note_agreed),
        ("cancelled_row", _delivery_entered_twice),
    ]


def _wrong_figure(case: AuditCase, rng: Random) -> AuditCase:
    printed = case.bill.printed
    place = rng.choice([place for place in printed if not place.startswith("tax ")])  # Tax may be printed in halves.
    return changed(case, bill=changed(case.bill, printed=printed | {place: mispriced(printed[place], rng)}))


def _with_lines(case: AuditCase, lines: tuple[BilledLine, ...]) -> AuditCase:
    return changed(case, bill=changed(case.bill, charges=changed(case.bill.charges, lines=lines)))


def _wrong_quantity(case: AuditCase, rng: Random) -> AuditCase:
    def slip(line: BilledLine) -> BilledLine:
        return line._replace(goods=changed(line.goods, quantity=miscounted(line.goods.quantity, rng)))

    return _with_lines(case, with_one_changed(case.bill.charges.lines, slip, rng))


def _line_entered_twice(case: AuditCase, rng: Random) -> AuditCase:
    lines = case.bill.charges.lines
    again = rng.choice(lines)
    printed = case.bill.printed | {line_place(len(lines)): again.goods.amount}
    return _with_lines(changed(case, bill=changed(case.bill, printed=printed)), (*lines, again))


def _with_order(case: AuditCase, **fields: object) -> AuditCase:
    assert case.order
    return changed(case, order=changed(case.order, **fields))


def _wrong_order_price(case: AuditCase, rng: Random) -> AuditCase:
    assert case.order
    lines = with_one_changed(case.order.lines, lambda line: changed(line, price=mispriced(line.price, rng)), rng)
    return _with_order(case, lines=lines)


def _wrong_note(case: AuditCase, rng: Random) -> AuditCase:
    assert case.order
    return _with_order(case, notes=misnoted(case.order.notes, rng))


def _every_note_agreed(case: AuditCase, _: Random) -> AuditCase:
    assert case.order
    return _with_order(case, notes=all_agreed(case.order.notes))


def _wrong_delivery(case: AuditCase, rng: Random) -> AuditCase:
    def miscount(row: Delivery) -> Delivery:
        return changed(row, delivered=max(row.rejected, int(miscounted(row.delivered, rng))))

    def slip(receipt: GoodsReceipt) -> GoodsReceipt:
        return changed(receipt, deliveries=with_one_changed(receipt.deliveries, miscount, rng))

    assert case.order
    return _with_order(case, receipts=with_one_changed(case.order.receipts, slip, rng))


def _delivery_entered_twice(case: AuditCase, rng: Random) -> AuditCase:
    def slip(receipt: GoodsReceipt) -> GoodsReceipt:
        return changed(receipt, deliveries=(*receipt.deliveries, rng.choice(receipt.deliveries)))

    assert case.order
    return _with_order(case, receipts=with_one_changed(case.order.receipts, slip, rng))
