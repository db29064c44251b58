"""Drawing the purchase orders of hard extraction."""

from datetime import date, timedelta
from random import Random
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks.invoices.arithmetic import GoodsLine, Invoice, percent_of
from clerkbench.tasks.invoices.change_notes import NoteOutcome, NoteWriter
from clerkbench.tasks.invoices.extraction.case import ExtractionCase, ListedAccount, PurchaseOrder, Shipment
from clerkbench.tasks.invoices.extraction.solve import NOTE_TRAPS, absent_trap
from clerkbench.tasks.invoices.goods import draw_adjustments, draw_day, draw_lines, draw_serials, regime_for
from clerkbench.tasks.invoices.office import draw_office
from clerkbench.tasks.invoices.office_circular import STANDING, draw_circular, office_circular_trap
from clerkbench.tasks.invoices.parties import BankAccount, Country, draw_accounts, draw_firms
from clerkbench.tasks.invoices.printout import ODD_LAYOUTS

_OUTCOMES: tuple[NoteOutcome, ...] = ("counts", "counts", "counts", "unagreed", "late", "withdrawn")


class _NotePlanter:
    """Writes notes that meet a chosen outcome under both the standing change window and the circular's."""

    def __init__(self, rng: Random, dated: date, windows: tuple[int, int]) -> None:
        self.rng, self.dated = rng, dated
        self.short, self.long = sorted(windows)
        self.writer = NoteWriter(rng)
        self.planted: list[Trap] = []

    def plant(self, outcome: NoteOutcome, change: dict[str, Any], day: int | None = None) -> None:
        if day is None:
            day = self.long + self.rng.randint(1, 4) if outcome == "late" else self.rng.randint(1, self.short - 1)
        note = self.writer.add(self.dated + timedelta(day), agreed=outcome != "unagreed", **change)
        self.planted.append(Trap(NOTE_TRAPS[outcome], note.number))
        # A withdrawal that was never agreed leaves its note standing.
        if outcome == "withdrawn" or (outcome == "counts" and self.rng.randrange(6) == 0):
            self.writer.add(note.dated + timedelta(1), "withdraw", agreed=outcome == "withdrawn", item=note.number)

    def change_goods(self, lines: list[GoodsLine], window: int) -> None:
        """One line changes twice, one changes on a day that the circular decides, and a few meet any outcome."""
        rng = self.rng
        twice, decided, *others = rng.sample(lines, rng.randint(4, 6))
        first, second = rng.sample(range(1, self.short + 1), 2)
        for day, step in zip((first, second), rng.sample((2, 5, 8, 10), 2), strict=True):
            self.plant("counts", {"kind": "quantity", "item": twice.code, "figure": twice.quantity + step}, day)
        day = rng.choice((self.short + 1, self.long, rng.randint(self.short + 1, self.long)))
        self.plant("counts" if day <= window else "late", self._any_change(decided), day)
        for line in others:
            self.plant(rng.choice(_OUTCOMES), self._any_change(line, may_cancel=True))

    def _any_change(self, line: GoodsLine, *, may_cancel: bool = False) -> dict[str, Any]:
        changes: list[dict[str, Any]] = [
            {"kind": "price", "figure": percent_of(line.price, self.rng.choice((85, 90, 94, 106, 112)))},
            {"kind": "quantity", "figure": self.rng.choice((line.quantity // 2, line.quantity + 6))},
            *([{"kind": "cancel"}] if may_cancel and not line.duty else []),
        ]
        return self.rng.choice(changes) | {"item": line.code}

    def change_shipment(self, shipment: Shipment) -> bool:
        """Perhaps write a note on the shipment; returns whether the order ends up with a date."""
        if self.rng.randrange(2):
            return shipment is not None
        outcome = self.rng.choice(_OUTCOMES)
        self.plant(outcome, {"kind": "shipment", "ships": self.dated + timedelta(self.rng.randint(46, 70))})
        return shipment is not None or outcome == "counts"

    def add_account(self, first: BankAccount, second: BankAccount) -> tuple[list[ListedAccount], BankAccount]:
        """Put a second account on the order or in a note; returns the order's list and the account to pay."""
        listed = [ListedAccount(purpose="goods", account=first)]
        if self.rng.randrange(2):
            outcome = self.rng.choice(_OUTCOMES)
            self.plant(outcome, {"kind": "account", "account": second})
            return listed, second if outcome == "counts" else first
        other = ListedAccount(purpose=self.rng.choice(("deposits", "refunds", "nothing")), account=second)
        self.planted.append(Trap("other_account", other.purpose))
        return self.rng.sample([*listed, other], 2), first


def draw_purchase_order(draw: Draw) -> Generated[ExtractionCase]:
    rng = draw.rng
    office = draw_office(draw, "order", ODD_LAYOUTS)
    country, dated = office.style.country, draw_day(rng)
    buyer, supplier, carrier = draw_firms(rng, country, 3, one_town=rng.randrange(3) == 0)
    excise, taxed = country != "IN" and rng.randrange(4) > 0, rng.randrange(10) > 0
    lines = draw_lines(rng, office.style, rng.randint(9, 14), most=60, mixed=True, excise=excise)
    regime = regime_for(country, supplier.state, buyer.state)
    invoice = Invoice(regime=regime, lines=tuple(lines), adjustments=draw_adjustments(rng, office.style, lines))
    shipments: list[Shipment] = [dated + timedelta(rng.randint(25, 45)), rng.randint(25, 45), "standard", None]
    shipment = rng.choices(shipments, (2, 2, 4, 2))[0]

    standing, window = int(STANDING["change_days"]), rng.choice((5, 6, 7, 14, 15, 18))
    circular, applies = draw_circular(draw, dated, {"change_days": window, "lead_days": rng.choice((24, 28, 30, 35))})
    notes = _NotePlanter(rng, dated, (standing, window))
    notes.change_goods(lines, window if applies else standing)
    has_date = notes.change_shipment(shipment)
    accounts, payee = notes.add_account(*_draw_two_accounts(rng, country))

    replaced, number = draw_serials(rng, rng.choice(("PO", "ORD", "P")), dated, 2)
    paper = PurchaseOrder(
        office=office,
        circular=circular,
        number=number,
        replaces=replaced if rng.randrange(2) else None,
        quotation=draw_serials(rng, "Q", dated)[0],
        quoted_on=dated - timedelta(rng.randint(3, 25)),
        dated=dated,
        printed_on=dated + timedelta(rng.randint(1, 4)),
        buyer=buyer,
        supplier=supplier,
        carrier=carrier,
        shipment=shipment,
        invoice=invoice if taxed else invoice.untaxed(),
        rows_per_page=rng.randint(4, 7),
        budget=(invoice.totals().gross // 500 + rng.randint(5, 20)) * 500,
        accounts=tuple(accounts),
        notes=notes.writer.shuffled(),
    )
    present = {"ShipmentDate": has_date, "VAT": taxed, "ExciseDuty": excise, "SWIFT": bool(payee.bic)}
    absent_fields = [absent_trap(name) for name in present if not present[name]]
    return Generated(ExtractionCase(paper=paper), [*notes.planted, office_circular_trap(applies), *absent_fields])


def _draw_two_accounts(rng: Random, country: Country) -> list[BankAccount]:
    """Some are given without a BIC, as for a payment at home."""
    accounts = draw_accounts(rng, country, 2)
    return [each if rng.randrange(6) else each.model_copy(update={"bic": ""}) for each in accounts]
