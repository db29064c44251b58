"""Drafting an account: fix the payment days, date each payment's documents to suit, then add the look-alikes."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate
from random import Random

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks.invoices.arithmetic import add_up, percent_of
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
from clerkbench.tasks.invoices.style import draw_country, draw_style
from clerkbench.tasks.invoices.terms import Terms, draw_terms
from clerkbench.tasks.search.task import counts_at, draw_counts

TIER_SIZES = {"easy": range(7, 11), "medium": range(15, 31), "hard": range(56, 101)}
SIZES = range(7, 101)
ITEMS_PER_PAYMENT = {7: range(2, 4), 15: range(3, 5), 31: range(4, 6), 50: range(5, 7)}  # From a size.
QUOTING_PERCENT = {"easy": 35, "medium": 60, "hard": 25}  # Payments that quote one of their documents.

ITEMS_LAYOUTS = ("table", "ledger", "csv", "erp", "by_type", "email", "json", "reminder")
STATEMENT_LAYOUTS = ("table", "passbook", "csv", "advices", "alerts", "swift", "email", "xml")
CIRCULAR_LAYOUTS = ("policy", "email", "memo", "chat", "minutes", "change_log", "letter", "question")

_PREFIXES = {  # Of invoices and of credit notes.
    "en": (("INV-", "CN-"), ("SI", "SC"), ("INV/", "CRN/"), ("B-", "CR-")),
    "de": (("RE-", "GS-"), ("RG", "GU")),
    "fr": (("FA-", "AV-"), ("FAC", "AVR")),
}


@dataclass
class _Paper:
    """A document before it is numbered, which can be done only once all are dated."""

    issued: date
    amount: Decimal
    terms: Terms | None
    trap: str = ""
    discount: Decimal = Decimal(0)
    number: str = ""


@dataclass
class _Remittance:
    id: str
    paid: date
    allowances: Allowances
    charged: bool
    papers: list[_Paper] = field(default_factory=list)


def draft_account(draw: Draw, size: int) -> Generated[PaymentCase]:
    rng = draw.rng
    language = draw.language(("de", "fr"))
    country = draw_country(rng, language)
    supplier, customer = draw_firms(rng, country, 2)
    allowed, unpaid = counts_at(size, ITEMS_PER_PAYMENT), rng.randint(1, 1 + size // 10)
    counts = draw_counts(rng, size - unpaid, allowed)
    days = _draw_payment_days(rng, len(counts))
    circular = None if draw.difficulty == "easy" else _draw_circular(draw, days[rng.randint(0, len(days) // 2)])

    account = _Account(rng, draw.difficulty, circular, _draw_amounts(rng, size))
    remittances = account.remit(days, counts)
    for _ in range(unpaid):
        account.leave_unpaid(rng.choice(remittances))
    items = account.number_papers(*rng.choice(_PREFIXES[language]))
    case = PaymentCase(
        style=draw_style(rng, country, language),
        items_layout=draw.layout("open_items", ITEMS_LAYOUTS),
        statement_layout=draw.layout("bank_statement", STATEMENT_LAYOUTS),
        supplier=supplier,
        customer=customer,
        bank=draw_accounts(rng, country, 1)[0].bank,
        fewest=allowed[0],
        most=allowed[-1],
        items=items,
        payments=tuple(account.book(remittance) for remittance in remittances),
        circular=circular,
    )
    return Generated(case, account.planted, size)


@dataclass
class _Account:
    rng: Random
    difficulty: str
    circular: CreditCircular | None
    amounts: list[Decimal]  # Unused so far, and all different.
    papers: list[_Paper] = field(default_factory=list)
    planted: list[Trap] = field(default_factory=list)

    def remit(self, days: list[date], counts: list[int]) -> list[_Remittance]:
        rng = self.rng
        remittances: list[_Remittance] = []
        serials = accumulate((rng.randint(3, 60) for _ in days), initial=rng.randint(1000, 8000))
        for paid, count, serial in zip(days, counts, serials, strict=False):
            in_force = (
                self.circular.allowances if self.circular and paid >= self.circular.effective else STANDING_ALLOWANCES
            )
            remittance = _Remittance(f"TX{serial}", paid, in_force, bool(self.circular) and rng.randrange(4) == 0)
            # The circular always matters to the last payment, by its grace or by its charge.
            if self.circular and len(remittances) == len(days) - 1:
                if rng.randrange(2):
                    remittance.papers.append(self.with_discount(remittance, "circular_grace"))
                else:
                    remittance.charged = True
            while len(remittance.papers) < count:
                remittance.papers.append(self.settled_by(remittance))
            self.papers += remittance.papers
            remittances.append(remittance)
        return remittances

    def settled_by(self, remittance: _Remittance) -> _Paper:
        chance = self.rng.randrange(100)
        if chance < 25:
            extended = ("circular_grace",) if remittance.allowances != STANDING_ALLOWANCES else ()
            timings = ("discount_taken", "discount_in_grace", "discount_lapsed", "discount_lapsed", *extended)
            return self.with_discount(remittance, self.rng.choice(timings))
        paper = self.invoice(remittance.paid)
        if chance < 40 and remittance.papers:
            credit = (paper.amount / 4).quantize(paper.amount)
            if credit + 100 < add_up(other.amount for other in remittance.papers) / 2:  # No payment may turn negative.
                return _Paper(paper.issued, -credit, None, "credit_note")
        return paper

    def invoice(self, before: date) -> _Paper:
        issued = before - timedelta(self.rng.randint(1, 50))
        return _Paper(issued, self.amounts.pop(), Terms(days=self.rng.choice((30, 30, 45, 60))))

    def with_discount(self, remittance: _Remittance, timing: str) -> _Paper:
        terms, amount = draw_terms(self.rng, discount=True), self.amounts.pop()
        grace = remittance.allowances.grace_days
        days_late = {
            "discount_taken": (1 - terms.discount_days, 0),
            "discount_in_grace": (1, STANDING_ALLOWANCES.grace_days),
            "circular_grace": (STANDING_ALLOWANCES.grace_days + 1, grace),
            "discount_lapsed": (grace + 1, grace + self.rng.choice((3, 30))),
        }
        issued = remittance.paid - timedelta(terms.discount_days + self.rng.randint(*days_late[timing]))
        discount = Decimal(0) if timing == "discount_lapsed" else percent_of(amount, terms.discount_percent)
        return _Paper(issued, amount, terms, timing, discount)

    def leave_unpaid(self, near: _Remittance) -> None:
        """Add an invoice that nothing settles. Two kinds copy the amount of one that this payment does settle."""
        twin = near.papers[0]
        choices = (
            _Paper(twin.issued, twin.amount, twin.terms, "disputed_twin"),
            _Paper(near.paid + timedelta(self.rng.randint(1, 4)), twin.amount, twin.terms, "later_twin"),
        )
        paper = self.rng.choice(choices) if self.rng.randrange(2) else self.invoice(near.paid)
        paper.trap = paper.trap or "left_open"
        self.papers.append(paper)

    def number_papers(self, invoice_prefix: str, credit_prefix: str) -> tuple[OpenItem, ...]:
        self.rng.shuffle(self.papers)  # So that the order within a day tells nothing.
        self.papers.sort(key=lambda paper: paper.issued)
        serial, items = self.rng.randint(10_000, 90_000), []
        for paper in self.papers:
            serial += self.rng.randint(1, 7)
            paper.number = f"{credit_prefix if paper.amount < 0 else invoice_prefix}{serial}"
            self.planted += [Trap(paper.trap, paper.number)] if paper.trap else []
            disputed = paper.trap == "disputed_twin"
            items.append(
                OpenItem(
                    number=paper.number, issued=paper.issued, amount=paper.amount, terms=paper.terms, disputed=disputed
                )
            )
        return tuple(items)

    def book(self, remittance: _Remittance) -> Payment:
        amount = add_up(paper.amount - paper.discount for paper in remittance.papers)
        if remittance.charged:
            amount -= remittance.allowances.bank_charge
            self.planted.append(
                Trap(
                    "bank_charge" if remittance.allowances == STANDING_ALLOWANCES else "circular_charge", remittance.id
                )
            )
        return Payment(
            id=remittance.id,
            paid=remittance.paid,
            amount=amount,
            references=self.quote(remittance),
            order=self.misleading_order(remittance),
            charged=remittance.charged,
        )

    def quote(self, remittance: _Remittance) -> tuple[str, ...]:
        rng = self.rng
        numbers = sorted(paper.number for paper in remittance.papers)
        if rng.randrange(100) >= QUOTING_PERCENT[self.difficulty]:
            return ()
        if self.difficulty == "medium" and remittance.allowances == STANDING_ALLOWANCES and rng.randrange(3) == 0:
            return tuple(numbers)
        number = rng.choice(numbers)
        text = rng.choice((number, number.lower().replace("-", " "), number[-SERIAL_DIGITS:]))
        if rng.randrange(3) == 0:
            return (text,)
        self.planted.append(Trap("garbled_reference", remittance.id))
        lost = len(text) - rng.randint(1, 2)
        return (f"{text[:lost]}?{text[lost + 1 :]}",)

    def misleading_order(self, remittance: _Remittance) -> str:
        if self.difficulty == "easy" or self.rng.randrange(6):
            return ""
        self.planted.append(Trap("order_number", remittance.id))
        return self.rng.choice([paper for paper in self.papers if paper not in remittance.papers]).number[
            -SERIAL_DIGITS:
        ]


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
