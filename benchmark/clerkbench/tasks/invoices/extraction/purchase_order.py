"""Hard extraction: a noisy purchase order whose printed figures its change notes supersede."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, ClassVar, Literal

from clerkbench.core.task import Record, Trap, UnsolvableError
from clerkbench.tasks.invoices.arithmetic import Invoice, add_up
from clerkbench.tasks.invoices.changes import ChangeNote, amended, counting, fate, view_notes
from clerkbench.tasks.invoices.circular import STANDING, Circular
from clerkbench.tasks.invoices.extraction.paper import Kinds, Paper, Values
from clerkbench.tasks.invoices.parties import BankAccount, Firm
from clerkbench.tasks.invoices.sheet import Sheet, Table

Shipment = date | int | Literal["standard"] | None  # A day, days after the order, the standard lead time, or unfixed.
NOTE_TRAPS = {"counts": "change_note", "unagreed": "unagreed_note", "late": "late_note", "withdrawn": "withdrawn_note"}


class ListedAccount(Record):
    purpose: Literal["goods", "deposits", "refunds", "nothing"]
    account: BankAccount


class PurchaseOrder(Paper):
    FIELDS: ClassVar[Kinds] = {
        "RefNumber": "identifier",
        "Supplier": "name",
        "IssueDate": "date",
        "ShipmentDate": "date",
        "NetAmount": "amount",
        "VAT": "amount",
        "ExciseDuty": "amount",
        "Total": "amount",
        "SWIFT": "bic",
        "Account": "account",
    }

    form: Literal["order"] = "order"
    circular: Circular
    number: str
    replaces: str | None
    quotation: str
    quoted_on: date
    dated: date
    printed_on: date
    buyer: Firm
    supplier: Firm
    carrier: Firm
    shipment: Shipment
    invoice: Invoice
    rows_per_page: int
    budget: Decimal
    accounts: tuple[ListedAccount, ...]
    notes: tuple[ChangeNote, ...]

    def values(self) -> Values:
        return self._values(self.circular.figures_on(self.dated), self.notes)

    def face_values(self) -> Values:
        return self._values(STANDING, ())

    def _values(self, figures: Mapping[str, Decimal], notes: Sequence[ChangeNote]) -> Values:
        notes = counting(notes, self._last_day(figures))
        totals = self.invoice.model_copy(update={"lines": amended(self.invoice.lines, notes)}).totals()
        listed = [each.account for each in self.accounts if each.purpose == "goods"]
        if len(listed) != 1:
            raise UnsolvableError("An order names one account for its goods.")
        account = [*listed, *(note.account for note in notes if note.account)][-1]
        return {
            "RefNumber": self.number,
            "Supplier": self.supplier.name,
            "IssueDate": self.dated,
            "ShipmentDate": [self._ships(figures), *(note.ships for note in notes if note.ships)][-1],
            "NetAmount": totals.net,
            "VAT": totals.tax if totals.taxes else None,
            "ExciseDuty": totals.excise or None,
            "Total": totals.gross,
            "SWIFT": account.bic or None,
            "Account": account.number,
        }

    def _last_day(self, figures: Mapping[str, Decimal]) -> date:
        return self.dated + timedelta(int(figures["change_days"]))

    def _ships(self, figures: Mapping[str, Decimal]) -> date | None:
        if self.shipment is None or isinstance(self.shipment, date):
            return self.shipment
        return self.dated + timedelta(int(figures["lead_days"] if self.shipment == "standard" else self.shipment))

    def traps(self) -> list[Trap]:
        last_day = self._last_day(self.circular.figures_on(self.dated))
        changes = (note for note in self.notes if note.kind != "withdraw")
        traps = [Trap(NOTE_TRAPS[fate(note, self.notes, last_day)], note.number) for note in changes]
        if self._values(STANDING, self.notes) != self._values(STANDING | self.circular.figures, self.notes):
            traps.append(self.circular.trap(self.dated))
        return traps + [Trap("other_account", each.purpose) for each in self.accounts if each.purpose != "goods"]

    def view(self) -> dict[str, Any]:
        office, totals = self.office, self.invoice.totals()
        roles = {"buyer": self.buyer, "carrier": self.carrier, "seller": self.supplier}
        sheet = Sheet(
            layout=office.layout,
            title=office.say("order"),
            parties=[office.party(role, firm) for role, firm in roles.items()],
            facts=office.facts(
                quotation=self.quotation,
                quoted_on=self.quoted_on,
                replaces=self.replaces,
                order_number=self.number,
                printed_on=self.printed_on,
                order_date=self.dated,
                shipment=self._printed_shipment(),
                valid_until=self.quoted_on + timedelta(120),
            ),
            table=self._paged_table(),
            totals=[
                *office.sums(self.invoice),
                (office.say("total" if totals.taxes else "untaxed_total"), office.style.money(totals.gross)),
            ],
            notes=[
                office.say("budget", money=office.style.money(self.budget)),
                *(office.say(f"for_{each.purpose}", account=office.account(each.account)) for each in self.accounts),
                office.say("small_print" if totals.taxes else "untaxed"),
            ],
        )
        return {
            "circular": self.circular.view(office, "orders"),
            "sheet": sheet,
            "changes": view_notes(office, self.notes),
        }

    def _printed_shipment(self) -> str | date:
        if isinstance(self.shipment, date):
            return self.shipment
        if isinstance(self.shipment, int):
            return self.office.say("days_after_order", days=self.shipment)
        return self.office.say("standard_lead" if self.shipment else "to_be_advised")

    def _paged_table(self) -> Table:
        office, lines = self.office, self.invoice.lines
        breaks = {
            row: [
                f"{office.say('carried')}: {office.style.money(add_up(line.amount for line in lines[:row]))}",
                *([office.say("smudge")] if page == 2 else []),
                f"- - - - - {office.say('page', page=page)} - {self.buyer.name} - - - - -",
            ]
            for page, row in enumerate(range(self.rows_per_page, len(lines), self.rows_per_page), 2)
        }
        return replace(office.goods_table(self.invoice), breaks=breaks)
