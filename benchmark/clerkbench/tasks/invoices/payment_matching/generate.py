"""Drafting an account: fix the payment days, date each payment's documents to suit, then add the look-alikes."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks.circulars import in_force
from clerkbench.tasks.invoices.arithmetic import add_up, percent_of
from clerkbench.tasks.invoices.house_style import draw_country, draw_house_style
from clerkbench.tasks.invoices.parties import draw_accounts, draw_firms
from clerkbench.tasks.invoices.payment_matching.case import (
    SERIAL_DIGITS,
    STANDING_ALLOWANCES,
    Allowances,
    CreditCircular,
    OpenItem,
    Payment,
    PaymentCase,
)
from clerkbench.tasks.invoices.terms import PaymentTerms, draw_terms
from clerkbench.tasks.search.generate import counts_at, draw_counts

TIER_SIZES = {"easy": range(7, 11), "medium": range(15, 31), "hard": range(56, 101)}
SIZES = range(7, 101)
ITEMS_PER_PAYMENT = {7: range(2, 4), 15: range(3, 5), 31: range(4, 6), 50: range(5, 7)}  # From a size.
QUOTING_PERCENT = {"easy": 35, "medium": 60, "hard": 25}  # Payments that draw_references one of their documents.

ITEMS_LAYOUTS = ("table", "ledger", "csv", "erp", "by_type", "email", "json", "reminder")
STATEMENT_LAYOUTS = ("table", "passbook", "csv", "advices", "alerts", "swift", "email", "xml")
CIRCULAR_LAYOUTS = ("policy", "email", "memo", "chat", "minutes", "change_log", "letter", "question")

_PREFIXES = {  # Of invoices and of credit notes.
    "en": (("INV-", "CN-"), ("SI", "SC"), ("INV/", "CRN/"), ("B-", "CR-")),
    "de": (("RE-", "GS-"), ("RG", "GU")),
    "fr": (("FA-", "AV-"), ("FAC", "AVR")),
}


@dataclass
class _DraftItem:
    """A document before it is numbered, which can be done only once all are dated."""

    issued: date
    amount: Decimal
    terms: PaymentTerms | None
    trap: str = ""
    discount: Decimal = Decimal(0)
    number: str = ""


@dataclass
class _DraftPayment:
    """A payment before its amount and references are worked out from the documents that it settles."""

    id: str
    paid: date
    allowances: Allowances
    charged: bool
    items: list[_DraftItem] = field(default_factory=list)


def draw_account(draw: Draw, size: int) -> Generated[PaymentCase]:
    rng = draw.rng
    language = draw.language(("de", "fr"))
    country = draw_country(rng, language)
    supplier, customer = draw_firms(rng, country, 2)
    allowed, unpaid = counts_at(size, ITEMS_PER_PAYMENT), rng.randint(1, 1 + size // 10)
    counts = draw_counts(rng, size - unpaid, allowed)
    days = _draw_payment_days(rng, len(counts))
    circular = None if draw.difficulty == "easy" else _draw_circular(draw, days[rng.randint(0, len(days) // 2)])

    account = _AccountBuilder(rng, draw.difficulty, circular, _draw_amounts(rng, size))
    payments = account.draw_payments(days, counts)
    for _ in range(unpaid):
        account.leave_unpaid(rng.choice(payments))
    items = account.number_items(*rng.choice(_PREFIXES[language]))
    case = PaymentCase(
        style=draw_house_style(rng, country, language),
        items_layout=draw.layout("open_items", ITEMS_LAYOUTS),
        statement_layout=draw.layout("bank_statement", STATEMENT_LAYOUTS),
        supplier=supplier,
        customer=customer,
        bank=draw_accounts(rng, country, 1)[0].bank,
        fewest=allowed[0],
        most=allowed[-1],
        items=items,
        payments=tuple(account.finish_payment(payment) for payment in payments),
        circular=circular,
    )
    return Generated(case, account.planted, size)


@dataclass
class _AccountBuilder:
    rng: Random
    difficulty: str
    circular: CreditCircular | None
    amounts: list[Decimal]  # Unused so far, and all different.
    items: list[_DraftItem] = field(default_factory=list)
    planted: list[Trap] = field(default_factory=list)

    def draw_payments(self, days: list[date], counts: list[int]) -> list[_DraftPayment]:
        rng = self.rng
        payments: list[_DraftPayment] = []
        serials = accumulate((rng.randint(3, 60) for _ in days), initial=rng.randint(1000, 8000))
        for paid, count, serial in zip(days, counts, serials, strict=False):
            allowances = self.circular.allowances if in_force(self.circular, paid) else STANDING_ALLOWANCES
            payment = _DraftPayment(f"TX{serial}", paid, allowances, bool(self.circular) and rng.randrange(4) == 0)
            # The circular always matters to the last payment, by its grace or by its charge.
            if self.circular and len(payments) == len(days) - 1:
                if rng.randrange(2):
                    payment.items.append(self.with_discount(payment, "circular_grace"))
                else:
                    payment.charged = True
            while len(payment.items) < count:
                payment.items.append(self.settled_by(payment))
            self.items += payment.items
            payments.append(payment)
        return payments

    def settled_by(self, payment: _DraftPayment) -> _DraftItem:
        chance = self.rng.randrange(100)
        if chance < 25:
            extended = ("circular_grace",) if payment.allowances != STANDING_ALLOWANCES else ()
            timings = ("discount_taken", "discount_in_grace", "discount_lapsed", "discount_lapsed", *extended)
            return self.with_discount(payment, self.rng.choice(timings))
        item = self.invoice(payment.paid)
        if chance < 40 and payment.items:
            credit = (item.amount / 4).quantize(item.amount)
            if credit + 100 < add_up(other.amount for other in payment.items) / 2:  # No payment may turn negative.
                return _DraftItem(item.issued, -credit, None, "credit_note")
        return item

    def invoice(self, before: date) -> _DraftItem:
        issued = before - timedelta(self.rng.randint(1, 50))
        return _DraftItem(issued, self.amounts.pop(), PaymentTerms(days=self.rng.choice((30, 30, 45, 60))))

    def with_discount(self, payment: _DraftPayment, timing: str) -> _DraftItem:
        terms, amount = draw_terms(self.rng, discount=True), self.amounts.pop()
        grace = payment.allowances.grace_days
        days_late = {
            "discount_taken": (1 - terms.discount_days, 0),
            "discount_in_grace": (1, STANDING_ALLOWANCES.grace_days),
            "circular_grace": (STANDING_ALLOWANCES.grace_days + 1, grace),
            "discount_lapsed": (grace + 1, grace + self.rng.choice((3, 30))),
        }
        issued = payment.paid - timedelta(terms.discount_days + self.rng.randint(*days_late[timing]))
        discount = Decimal(0) if timing == "discount_lapsed" else percent_of(amount, terms.discount_percent)
        return _DraftItem(issued, amount, terms, timing, discount)

    def leave_unpaid(self, near: _DraftPayment) -> None:
        """Add an invoice that nothing settles. Two kinds copy the amount of one that this payment does settle."""
        twin = near.items[0]
        choices = (
            _DraftItem(twin.issued, twin.amount, twin.terms, "disputed_twin"),
            _DraftItem(near.paid + timedelta(self.rng.randint(1, 4)), twin.amount, twin.terms, "later_twin"),
        )
        item = self.rng.choice(choices) if self.rng.randrange(2) else self.invoice(near.paid)
        item.trap = item.trap or "left_open"
        self.items.append(item)

    def number_items(self, invoice_prefix: str, credit_prefix: str) -> tuple[OpenItem, ...]:
        self.rng.shuffle(self.items)  # So that the order within a day tells nothing.
        self.items.sort(key=lambda item: item.issued)
        serial, numbered = self.rng.randint(10_000, 90_000), []
        for item in self.items:
            serial += self.rng.randint(1, 7)
            item.number = f"{credit_prefix if item.amount < 0 else invoice_prefix}{serial}"
            if item.trap:
                self.planted.append(Trap(item.trap, item.number))
            disputed = item.trap == "disputed_twin"
            numbered.append(
                OpenItem(
                    number=item.number, issued=item.issued, amount=item.amount, terms=item.terms, disputed=disputed
                )
            )
        return tuple(numbered)

    def finish_payment(self, payment: _DraftPayment) -> Payment:
        amount = add_up(item.amount - item.discount for item in payment.items)
        if payment.charged:
            amount -= payment.allowances.bank_charge
            self.planted.append(
                Trap("bank_charge" if payment.allowances == STANDING_ALLOWANCES else "circular_charge", payment.id)
            )
        return Payment(
            id=payment.id,
            paid=payment.paid,
            amount=amount,
            references=self.draw_references(payment),
            order=self.misleading_order(payment),
            charged=payment.charged,
        )

    def draw_references(self, payment: _DraftPayment) -> tuple[str, ...]:
        rng = self.rng
        numbers = sorted(item.number for item in payment.items)
        if rng.randrange(100) >= QUOTING_PERCENT[self.difficulty]:
            return ()
        if self.difficulty == "medium" and payment.allowances == STANDING_ALLOWANCES and rng.randrange(3) == 0:
            return tuple(numbers)
        number = rng.choice(numbers)
        text = rng.choice((number, number.lower().replace("-", " "), number[-SERIAL_DIGITS:]))
        if rng.randrange(3) == 0:
            return (text,)
        self.planted.append(Trap("garbled_reference", payment.id))
        lost = len(text) - rng.randint(1, 2)
        return (f"{text[:lost]}?{text[lost + 1 :]}",)

    def misleading_order(self, payment: _DraftPayment) -> str:
        if self.difficulty == "easy" or self.rng.randrange(6):
            return ""
        self.planted.append(Trap("order_number", payment.id))
        others = [item for item in self.items if item not in payment.items]
        return self.rng.choice(others).number[-SERIAL_DIGITS:]


def _draw_amounts(rng: Random, size: int) -> list[Decimal]:
    """Longer lists take larger amounts, or several allocations would fit."""
    ceiling = max(3_000, size**3 // 4)
    return [Decimal(cents).scaleb(-2) for cents in rng.sample(range(120_00, ceiling * 100), size)]


def _draw_payment_days(rng: Random, count: int) -> list[date]:
    start = date(2025, 3, 1) + timedelta(rng.randrange(600))
    weekdays = [day for offset in range(21) if (day := start + timedelta(offset)).weekday() < 5]
    return sorted(rng.sample(weekdays * 2, count))


def _draw_circular(draw: Draw, effective: date) -> CreditCircular:
    charge = Decimal(draw.rng.choice(("8.50", "12.75", "18.00", "22.50", "25.00", "27.40", "35.00")))
    return CreditCircular(
        layout=draw.layout("credit_circular", CIRCULAR_LAYOUTS),
        number=draw.rng.randint(3, 48),
        issued=effective - timedelta(draw.rng.randint(3, 15)),
        effective=effective,
        allowances=Allowances(grace_days=draw.rng.randint(4, 7), bank_charge=charge),
    )
