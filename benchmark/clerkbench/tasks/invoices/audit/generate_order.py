"""Drawing the order of a hard audit: its history, line by line, together with what the supplier then bills."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.tasks.invoices.arithmetic import GoodsLine, percent_of
from clerkbench.tasks.invoices.change_notes import NoteWriter
from clerkbench.tasks.invoices.goods import draw_serials
from clerkbench.tasks.invoices.office import Office, draw_office
from clerkbench.tasks.invoices.three_way import Delivery, EarlierBilling, GoodsReceipt, OrderFile

MATCH_FAULTS = ("wrong_price", "wrong_price", "wrong_quantity", "wrong_quantity", "already_billed", "not_ordered")
_FIRST, _SECOND, _STRAY = range(3)  # The receipts. The stray one is too late, or for another order.


class OrderHistory:
    """The order is 40 days old; the first delivery and an invoice for it came a fortnight later, the second since."""

    def __init__(self, rng: Random, billed_on: date, tolerances: tuple[Decimal, Decimal]) -> None:
        """`tolerances` are the price tolerance in force, and the one that a careless reader would apply."""
        self.rng, self.billed_on = rng, billed_on
        self.tolerance, self.other_tolerance = tolerances
        self.ordered_on = billed_on - timedelta(rng.randint(36, 44))
        self.notes = NoteWriter(rng)
        self.ordered: list[GoodsLine] = []
        self.deliveries: tuple[list[Delivery], ...] = ([], [], [])
        self.billed: list[tuple[GoodsLine, int]] = []

    def bill(self, line: GoodsLine, twist: str, *, eventful: bool) -> GoodsLine:
        """Record a history for these goods. The invoice line that is returned has this twist and no other."""
        if twist == "not_ordered":
            if self.rng.randrange(2):
                self._deliver(_SECOND, line, int(line.quantity), 1)
            return line
        size = self.rng.choice((1, 1, 4, 6, 10, 12))
        ordered, quantity = self._quantities(line, size, twist, eventful=eventful)
        self.ordered.append(line.model_copy(update={"quantity": Decimal(ordered * size)}))
        pack = self.rng.choice((1, size))
        price = self._price(line, twist, eventful=eventful) * pack
        return line.model_copy(update={"quantity": Decimal(quantity * size // pack), "pack": pack, "price": price})

    def _quantities(self, line: GoodsLine, size: int, twist: str, *, eventful: bool) -> tuple[int, int]:
        """How many lots of `size` were ordered, and how many are now billed."""
        rng = self.rng
        most = 40 if size == 1 else 6
        first, second, stray = rng.randint(2, most), rng.randint(2, most), rng.randint(1, most)
        billed_before = eventful or twist == "already_billed" or rng.randrange(4) == 0
        self._deliver(_FIRST, line, first, size)
        if billed_before:
            self.billed.append((line, first * size))
        if twist == "already_billed":
            return first + rng.choice((0, second)), first
        rejected = rng.choice((0, 0, rng.randint(1, second - 1)))
        self._deliver(_SECOND, line, second, size, rejected)
        if eventful or rng.randrange(3) == 0:
            self._deliver(_STRAY, line, stray, size)
        due = second - rejected + (0 if billed_before else first)
        excuses = [lots for lots in (rejected, first if billed_before else 0, stray) if lots]
        return first + second + stray, due + (rng.choice(excuses) if twist == "wrong_quantity" else 0)

    def _deliver(self, receipt: int, line: GoodsLine, lots: int, size: int, rejected: int = 0) -> None:
        pack = self.rng.choice((1, size))
        each = size // pack
        self.deliveries[receipt].append(
            Delivery(
                code=line.code,
                description=line.description,
                unit=line.unit,
                pack=pack,
                delivered=lots * each,
                rejected=rejected * each,
            )
        )

    def _price(self, line: GoodsLine, twist: str, *, eventful: bool) -> Decimal:
        """The price billed for a single unit."""
        rng = self.rng
        agreed, stale = self._reprice(line) if eventful or rng.randrange(2) else (line.price, None)
        between = (self.tolerance + self.other_tolerance) / 2  # Wrong under one tolerance and right under the other.
        if twist == "tolerated_price":
            return agreed + percent_of(agreed, between if between < self.tolerance else self.tolerance / 2)
        if twist != "wrong_price":
            return agreed
        return stale or agreed + percent_of(agreed, between if between > self.tolerance else rng.randint(8, 20))

    def _reprice(self, line: GoodsLine) -> tuple[Decimal, Decimal]:
        """File notes on the line's price. Returns the price that stands, and one from the file that does not."""
        rng = self.rng
        noted, later = (percent_of(line.price, share) for share in rng.sample((75, 87, 113, 127), 2))
        story = rng.choice(("counts", "counts", "twice", "unagreed", "late", "withdrawn"))
        day = self.billed_on + timedelta(rng.randint(1, 5)) if story == "late" else self._after(1, 6)
        note = self.notes.add(day, "price", agreed=story != "unagreed", item=line.code, figure=noted)
        if story == "twice":
            self.notes.add(self._after(7, 11), "price", item=line.code, figure=later)
            return later, noted
        if story == "withdrawn":
            self.notes.add(self._after(7, 11), "withdraw", item=note.number)
        return (noted, line.price) if story == "counts" else (line.price, noted)

    def _after(self, least: int, most: int) -> date:
        return self.ordered_on + timedelta(self.rng.randint(least, most))

    def order_file(self, draw: Draw, like: Office, order_numbers: Sequence[str], earlier_invoice: str) -> OrderFile:
        """`order_numbers` are this order's and another's."""
        rng = self.rng
        ours, other = order_numbers
        late = rng.randrange(2)
        days = [
            self._after(12, 15),
            self._after(25, 30),
            self.billed_on + timedelta(rng.randint(1, 4)) if late else self._after(31, 35),
        ]
        receipts = [
            GoodsReceipt(number=number, order_number=order, dated=day, deliveries=tuple(rng.sample(rows, len(rows))))
            for number, order, day, rows in zip(
                draw_serials(rng, "GR", self.ordered_on, 3),
                (ours, ours, ours if late else other),
                days,
                self.deliveries,
                strict=True,
            )
        ]
        billed_on = self._after(16, 22)
        ledger = [
            EarlierBilling(
                invoice_number=earlier_invoice,
                dated=billed_on,
                code=line.code,
                description=line.description,
                unit=line.unit,
                quantity=quantity,
            )
            for line, quantity in self.billed
        ]
        return OrderFile(
            office=draw_office(draw, "order", like=like),
            dated=self.ordered_on,
            lines=tuple(sorted(self.ordered, key=lambda line: line.code)),
            notes=self.notes.shuffled(),
            stores=draw_office(draw, "receipt", like=like),
            receipts=tuple(rng.sample(receipts, 3)),
            ledger=tuple(ledger),
        )
