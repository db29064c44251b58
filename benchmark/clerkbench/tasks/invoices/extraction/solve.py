"""The right value of each field, the traps on the way to it, and the values of a reader who trusts the paper."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal

from clerkbench.core.episode import Answer
from clerkbench.core.task import Trap, UnsolvableError
from clerkbench.grading.keys import fold_key
from clerkbench.tasks.invoices.change_notes import ChangeNote, amended, note_outcome, notes_that_count
from clerkbench.tasks.invoices.extraction.case import (
    ExtractionCase,
    ExtractionSolution,
    FieldKinds,
    GeneratedDocument,
    PlainInvoice,
    PurchaseOrder,
    Statement,
)
from clerkbench.tasks.invoices.extraction.own import ItemList, OwnDocument, RightField, as_given
from clerkbench.tasks.invoices.office_circular import STANDING
from clerkbench.tasks.invoices.terms import PaymentTerms

FieldValues = dict[str, str | Decimal | date | None]
NOTE_TRAPS = {"counts": "change_note", "unagreed": "unagreed_note", "late": "late_note", "withdrawn": "withdrawn_note"}


def solve_case(case: ExtractionCase) -> ExtractionSolution:
    paper = case.paper
    if isinstance(paper, OwnDocument):
        return ExtractionSolution(fields=paper.fields, locale=paper.locale, lists=paper.lists, source=paper.source)
    values = right_values(paper)
    traps = _traps(paper) + [absent_trap(name) for name, value in values.items() if value is None]
    return ExtractionSolution(
        fields=_canonical(case.kinds, values), locale=paper.office.style.locale, traps=tuple(sorted(traps))
    )


def naive_answer(case: ExtractionCase) -> Answer:
    if not isinstance(case.paper, OwnDocument):
        return as_answer(_canonical(case.kinds, _face_values(case.paper)))
    # Nothing is known of a user's document but its text: take what follows "Field name:".
    rows = (line.partition(":") for line in case.paper.text.splitlines())
    labelled = {fold_key(label): value.strip() for label, _, value in rows}
    values = {name: labelled.get(fold_key(name)) or None for name in case.kinds}
    return values | {items.name: [] for items in case.paper.lists}


def as_answer(fields: Sequence[RightField], lists: Sequence[ItemList] = ()) -> Answer:
    rows = {items.name: [as_answer(items.fields_of(row)) for row in items.rows or ()] for items in lists}
    return {name: as_given(kind, key) for name, kind, key in fields} | rows


def _canonical(kinds: FieldKinds, values: FieldValues) -> tuple[RightField, ...]:
    return tuple((name, kinds[name], None if value is None else str(value)) for name, value in values.items())


def right_values(paper: GeneratedDocument) -> FieldValues:
    if isinstance(paper, PlainInvoice):
        return _invoice_values(paper)
    figures = paper.circular.figures_on(paper.dated)
    if isinstance(paper, Statement):
        return _statement_values(paper, figures)
    return _order_values(paper, figures, paper.notes)


def _face_values(paper: GeneratedDocument) -> FieldValues:
    """The values for a reader who heeds no circular and no change note."""
    if isinstance(paper, PlainInvoice):
        return _invoice_values(paper)
    if isinstance(paper, Statement):
        return _statement_values(paper, STANDING)
    return _order_values(paper, STANDING, notes=())


def _traps(paper: GeneratedDocument) -> list[Trap]:
    """All but the absent fields, which the values show."""
    if isinstance(paper, PlainInvoice):
        return _invoice_traps(paper)
    if isinstance(paper, Statement):
        return _statement_traps(paper)
    return _order_traps(paper)


def absent_trap(field: str) -> Trap:
    return Trap("absent_field", field)


def _invoice_values(paper: PlainInvoice) -> FieldValues:
    return {
        "InvoiceNumber": paper.number,
        "Date": paper.dated,
        "Vendor": paper.vendor.name,
        "Total": paper.invoice.totals().gross,
        "Terms": paper.terms.wording() if paper.terms else None,
    }


def _invoice_traps(paper: PlainInvoice) -> list[Trap]:
    found = {"credit_note": paper.invoice.totals().gross < 0, "deposit": paper.invoice.prepaid}
    return [Trap(kind) for kind, present in found.items() if present]


def _statement_values(statement: Statement, figures: Mapping[str, Decimal]) -> FieldValues:
    totals = statement.invoice.totals()
    return {
        "Customer": statement.customer.name,
        "StatementDate": statement.dated,
        "DueDate": _due_date(statement, figures),
        "Subtotal": totals.net,
        "Tax": totals.tax if totals.taxes else None,
        "Total": totals.gross,
    }


def _due_date(statement: Statement, figures: Mapping[str, Decimal]) -> date | None:
    if statement.due is None or isinstance(statement.due, date):
        return statement.due
    terms = (
        statement.due if isinstance(statement.due, PaymentTerms) else PaymentTerms(days=int(figures["standard_days"]))
    )
    return terms.due_date(statement.dated) + timedelta(int(figures["postal_days"]) if statement.by_post else 0)


def _statement_traps(statement: Statement) -> list[Trap]:
    circular_matters = _due_date(statement, STANDING) != _due_date(statement, STANDING | statement.circular.figures)
    found = {
        Trap("derived_field", "DueDate"): isinstance(statement.due, PaymentTerms | str),
        Trap("derived_field", statement.unprinted or ""): statement.unprinted,
        Trap("tax_in_parts"): len(statement.invoice.totals().taxes) > 1,
        Trap("arrears"): statement.brought_forward != statement.invoice.prepaid,
        Trap("consignee"): statement.consignee,
        statement.circular.trap(statement.dated): circular_matters,
    }
    return [trap for trap, present in found.items() if present]


def _order_values(order: PurchaseOrder, figures: Mapping[str, Decimal], notes: Sequence[ChangeNote]) -> FieldValues:
    notes = notes_that_count(notes, _last_day_for_changes(order, figures))
    totals = order.invoice.model_copy(update={"lines": amended(order.invoice.lines, notes)}).totals()
    listed = [each.account for each in order.accounts if each.purpose == "goods"]
    if len(listed) != 1:
        raise UnsolvableError("An order names one account for its goods.")
    account, ships = listed[0], _printed_shipment_date(order, figures)
    for note in notes:  # Oldest first, so that the latest has the last word.
        account = note.account or account
        ships = note.ships or ships
    return {
        "RefNumber": order.number,
        "Supplier": order.supplier.name,
        "IssueDate": order.dated,
        "ShipmentDate": ships,
        "NetAmount": totals.net,
        "VAT": totals.tax if totals.taxes else None,
        "ExciseDuty": totals.excise or None,
        "Total": totals.gross,
        "SWIFT": account.bic or None,
        "Account": account.number,
    }


def _last_day_for_changes(order: PurchaseOrder, figures: Mapping[str, Decimal]) -> date:
    return order.dated + timedelta(int(figures["change_days"]))


def _printed_shipment_date(order: PurchaseOrder, figures: Mapping[str, Decimal]) -> date | None:
    if order.shipment is None or isinstance(order.shipment, date):
        return order.shipment
    return order.dated + timedelta(int(figures["lead_days"] if order.shipment == "standard" else order.shipment))


def _order_traps(order: PurchaseOrder) -> list[Trap]:
    last_day = _last_day_for_changes(order, order.circular.figures_on(order.dated))
    changes = (note for note in order.notes if note.kind != "withdraw")
    traps = [Trap(NOTE_TRAPS[note_outcome(note, order.notes, last_day)], note.number) for note in changes]
    without_circular = _order_values(order, STANDING, order.notes)
    with_circular = _order_values(order, STANDING | order.circular.figures, order.notes)
    if with_circular != without_circular:
        traps.append(order.circular.trap(order.dated))
    return traps + [Trap("other_account", each.purpose) for each in order.accounts if each.purpose != "goods"]
