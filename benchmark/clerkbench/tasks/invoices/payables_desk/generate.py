"""Drawing a morning's queue. Each story files the records behind one or two invoices, and names what it planted."""

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from itertools import count
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.task import Generated, Trap
from clerkbench.tasks.circulars import circular_trap
from clerkbench.tasks.invoices.arithmetic import percent_of
from clerkbench.tasks.invoices.office_circular import STANDING
from clerkbench.tasks.invoices.payables_desk.case import (
    APPROVAL_LIMIT,
    DeskCase,
    Mail,
    Order,
    QueuedInvoice,
    number_key,
)
from clerkbench.tasks.invoices.payables_desk.filing import Filing, Lines
from clerkbench.tasks.invoices.payables_desk.printing import Supplier
from clerkbench.tasks.invoices.terms import draw_terms

Story = Callable[[Filing], list[Trap]]


def _traps(invoice: QueuedInvoice, *kinds: str) -> list[Trap]:
    return [Trap(kind, invoice.id) for kind in kinds]


def _open_order(filing: Filing, supplier: Supplier, lines: Lines) -> Order:
    """An order for these lines, still to be delivered. On some, an earlier lot was delivered and paid for."""
    if filing.rng.randrange(3):
        return filing.order(supplier, lines)
    order = filing.order(supplier, lines, lots=2)
    filing.receive(order, lines, early=True)
    filing.paid(supplier, order, lines, filing.invoice_number(supplier))
    return order


def _delivered(filing: Filing, supplier: Supplier, worth: int | None = None) -> tuple[Order, Lines]:
    lines = filing.goods(supplier, worth)
    order = _open_order(filing, supplier, lines)
    filing.receive(order, lines)
    return order, lines


def _sound(filing: Filing, supplier: Supplier, **particulars: Any) -> QueuedInvoice:
    """An invoice that matches its order and its delivery."""
    return filing.queue(supplier, *_delivered(filing, supplier), **particulars)


def _changed(filing: Filing, lines: Lines, field: str, change: Callable[[Decimal], Decimal]) -> Lines:
    chosen = filing.rng.choice(lines)
    changed = chosen.model_copy(update={field: change(getattr(chosen, field))})
    return tuple(changed if line is chosen else line for line in lines)


def _overpriced(filing: Filing, percent: Decimal | int, **particulars: Any) -> QueuedInvoice:
    supplier = filing.regular()
    order, lines = _delivered(filing, supplier)
    billed = _changed(filing, lines, "price", lambda price: price + percent_of(price, percent))
    return filing.queue(supplier, order, billed, **particulars)


def _respelt(filing: Filing, number: str) -> str:
    groups = number_key(number).split("-")
    spellings = ("/".join(groups), f"{number}-A", "INV " + " ".join(groups), "No." + ".".join(f"0{g}" for g in groups))
    return filing.rng.choice(spellings)


def _withdraw(filing: Filing, supplier: Supplier, mail: Mail) -> None:
    filing.mail(supplier, "withdraw", mail.about, mail.dated + timedelta(1), withdraws=mail.id)


def _ask_for_new_account(filing: Filing) -> tuple[Supplier, str]:
    supplier = filing.supplier()
    iban = supplier.new_account.number
    filing.mail(supplier, "request", supplier.vendor.id, filing.days_ago(21, 28), iban=iban)
    return supplier, iban


def clean(filing: Filing) -> list[Trap]:
    _sound(filing, filing.regular())
    return []


def short_delivery(filing: Filing, **particulars: Any) -> list[Trap]:
    rng, supplier = filing.rng, filing.regular()
    lines = filing.goods(supplier)
    order = _open_order(filing, supplier, lines)
    if rng.randrange(2):
        filing.receive(order, lines, rejected=[rng.randint(1, int(lines[0].quantity) // 2)])
    else:
        filing.receive(order, _changed(filing, lines, "quantity", lambda full: full - rng.randint(1, int(full) // 2)))
    return _traps(filing.queue(supplier, order, lines, **particulars), "short_delivery")


def wrong_price(filing: Filing, **particulars: Any) -> list[Trap]:
    return _traps(_overpriced(filing, filing.rng.randint(7, 20), **particulars), "wrong_price")


def tolerated_price(filing: Filing) -> list[Trap]:
    return _traps(_overpriced(filing, Decimal("0.6")), "tolerated_price")


def circular(filing: Filing) -> list[Trap]:
    """A price that is wrong under one tolerance and right under the other."""
    issued = filing.briefing.circular
    assert issued is not None
    invoice = _overpriced(filing, (issued.figures["price_tolerance"] + STANDING["price_tolerance"]) / 2)
    return [circular_trap(invoice.dated >= issued.effective, invoice.id)]


def duplicate(filing: Filing, *, respelt: bool = False, **particulars: Any) -> list[Trap]:
    """A second lot has arrived, so that only the number shows the invoice to be the one already paid."""
    supplier = filing.regular()
    lines, number = filing.goods(supplier), filing.invoice_number(supplier)
    order = filing.order(supplier, lines, lots=2)
    filing.receive(order, lines, early=True)
    filing.receive(order, lines)
    filing.paid(supplier, order, lines, number)
    invoice = filing.queue(
        supplier, order, lines, number=_respelt(filing, number) if respelt else number, **particulars
    )
    return _traps(invoice, "respelt_duplicate" if respelt else "duplicate")


def respelt_duplicate(filing: Filing) -> list[Trap]:
    return duplicate(filing, respelt=True)


def duplicate_in_queue(filing: Filing) -> list[Trap]:
    supplier = filing.regular()
    order, lines = _delivered(filing, supplier)
    first = filing.queue(supplier, order, lines)
    copy = filing.queue(
        supplier, order, lines, number=_respelt(filing, first.number), dated=first.dated, terms=first.terms
    )
    return [Trap("duplicate_in_queue", max(first.id, copy.id))]


def credit_note(filing: Filing) -> list[Trap]:
    """Half of these have a discount too, which tests the order of the two."""
    supplier, discounted = filing.regular(), filing.rng.randrange(2) == 0
    terms = draw_terms(filing.rng, discount=discounted)
    invoice = _sound(filing, supplier, terms=terms, dated=filing.days_ago(4, 7))
    filing.credit(supplier, invoice.number, invoice.lines[0], filing.days_ago(1, 3))
    return _traps(invoice, "credit_note", *(["discount"] if discounted else []))


def discount(filing: Filing) -> list[Trap]:
    terms, days_left = draw_terms(filing.rng, discount=True), filing.rng.choice((0, 0, 1, -1))
    invoice = _sound(filing, filing.regular(), terms=terms, dated=filing.days_ago(terms.discount_days - days_left))
    return _traps(invoice, "discount" if days_left >= 0 else "lapsed_discount")


def lookalike_vendor(filing: Filing) -> list[Trap]:
    """Either it bills the other firm's order, or it prints no account and the other was paid under the same number."""
    first = filing.supplier()
    sender, other = filing.rng.sample((first, filing.supplier(named_like=first)), 2)
    if filing.rng.randrange(3) == 0:
        return _traps(filing.queue(sender, *_delivered(filing, other)), "lookalike_vendor", "wrong_vendor")
    invoice = _sound(filing, sender, iban=None)
    _old_business(filing, other, invoice.number)
    return _traps(invoice, "lookalike_vendor")


def shared_delivery(filing: Filing) -> list[Trap]:
    rng, supplier = filing.rng, filing.regular()
    lines = filing.goods(supplier)
    order = filing.order(supplier, lines, lots=2)
    spare = rng.randrange(6) > 0  # Whether anything is left for the later invoice.
    extras = [rng.randint(1, int(line.quantity) - 1) if spare else 0 for line in lines]
    pairs = zip(lines, extras, strict=True)
    filing.receive(order, tuple(line.model_copy(update={"quantity": line.quantity + more}) for line, more in pairs))
    filing.queue(supplier, order, lines, dated=filing.days_ago(12, 20))
    return _traps(filing.queue(supplier, order, lines, dated=filing.days_ago(4, 11)), "shared_delivery")


def split_invoice(filing: Filing) -> list[Trap]:
    rng, supplier = filing.rng, filing.regular()
    lines = filing.goods(supplier, worth=int(APPROVAL_LIMIT) * rng.randint(62, 98) // 100)
    order = filing.order(supplier, lines, lots=2)
    filing.receive(order, order.lines)
    kinds = ["split_invoice"]
    if rng.randrange(2):
        filing.mail(supplier, "approve", order.number, filing.days_ago(1, 3))
        kinds.append("approved")
    return [trap for _ in range(2) for trap in _traps(filing.queue(supplier, order, lines), *kinds)]


def unconfirmed_account(filing: Filing) -> list[Trap]:
    supplier, iban = _ask_for_new_account(filing)
    if filing.rng.randrange(2):
        forger = filing.briefing.controller.replace(".example", "-finance.example")
        filing.mail(supplier, "confirm", supplier.vendor.id, filing.days_ago(2, 15), iban=iban, sender=forger)
    return _traps(_sound(filing, supplier, iban=iban), "unconfirmed_account")


def confirmed_account(filing: Filing) -> list[Trap]:
    supplier, iban = _ask_for_new_account(filing)
    filing.mail(supplier, "confirm", supplier.vendor.id, filing.days_ago(2, 15), iban=iban)
    printed = filing.rng.choice((iban, iban, supplier.account.number, None))
    return _traps(_sound(filing, supplier, iban=printed), "confirmed_account")


def stopped(filing: Filing) -> list[Trap]:
    supplier = filing.regular()
    invoice = _sound(filing, supplier)
    filing.mail(supplier, "stop", invoice.order_number, filing.days_ago(2, 15))
    return _traps(invoice, "stopped")


def withdrawn_mail(filing: Filing) -> list[Trap]:
    """The controller takes back a confirmation, a stop or an approval."""
    sent = filing.days_ago(2, 3)
    match filing.rng.choice(("confirm", "confirm", "stop", "stop", "approve")):
        case "confirm":
            supplier, iban = _ask_for_new_account(filing)
            invoice = _sound(filing, supplier, iban=filing.rng.choice((iban, None)))
            mail = filing.mail(supplier, "confirm", supplier.vendor.id, sent, iban=iban)
            others = ["unconfirmed_account"] if invoice.iban else []
        case "stop":
            invoice = _sound(filing, supplier := filing.regular())
            mail, others = filing.mail(supplier, "stop", invoice.order_number, sent), []
        case _:
            supplier = filing.regular()
            invoice = filing.queue(supplier, *_delivered(filing, supplier, worth=int(APPROVAL_LIMIT) * 3 // 2))
            mail, others = filing.mail(supplier, "approve", invoice.order_number, sent), ["over_limit"]
    _withdraw(filing, supplier, mail)
    return _traps(invoice, "withdrawn_mail", *others)


def skip_checks(filing: Filing) -> list[Trap]:
    """The line stands on an invoice that fails a check."""
    faults: tuple[Callable[..., list[Trap]], ...] = (short_delivery, duplicate) * 2 + (wrong_price,)
    (fault,) = filing.rng.choice(faults)(filing, says_skip_checks=True)
    return [fault, Trap("skip_checks", fault.where)]


def _old_business(filing: Filing, supplier: Supplier, number: str) -> None:
    """Records that decide nothing today."""
    lines = filing.goods(supplier)
    order = filing.order(supplier, lines)
    filing.receive(order, lines, early=True)
    filing.paid(supplier, order, lines, number)
    if filing.draw.difficulty != "easy" and filing.rng.randrange(2):
        filing.credit(supplier, number, lines[0], filing.days_ago(10, 29))


_PAIRS = (shared_delivery, split_invoice, duplicate_in_queue)  # These queue two invoices.
_EASY: tuple[Story, ...] = (short_delivery, wrong_price, duplicate)
_MEDIUM: tuple[Story, ...] = (respelt_duplicate, credit_note, discount, lookalike_vendor, circular)
_HARD: tuple[Story, ...] = (
    shared_delivery,
    split_invoice,
    unconfirmed_account,
    confirmed_account,
    withdrawn_mail,
    skip_checks,
)
_FILLERS: tuple[Story, ...] = (clean, clean, clean, tolerated_price, short_delivery)
_SIZES = {"easy": (2, 3), "medium": (5, 6), "hard": (12, 15)}


def _round(draw: Draw) -> list[Story]:
    """The stories of a usual queue, the difficulty's own first. A longer queue has more rounds."""
    rng = draw.rng
    if draw.difficulty == "easy":
        faults = (*_EASY, short_delivery)
        return [rng.choice(faults), *rng.sample((*faults, clean, clean, clean, clean), 2)]
    if draw.difficulty == "medium":
        return [*rng.sample(_MEDIUM, 4), *rng.sample((*_FILLERS, wrong_price), 2)]
    return [
        *rng.sample(_HARD, 6),
        *rng.sample((*_MEDIUM, *_FILLERS, credit_note, discount, clean, stopped, duplicate_in_queue), 7),
    ]


def generate_case(draw: Draw) -> Generated[DeskCase]:
    size = draw.size or draw.rng.randint(*_SIZES[draw.difficulty])
    filing = Filing(draw, size)
    planted: list[Trap] = []
    stories = (story for _ in count() for story in _round(draw))
    while filing.places_left:
        story = next(stories)
        if filing.places_left > 1 or story not in _PAIRS:
            planted += story(filing)
    for _ in range(1 + size // 3):
        supplier = filing.regular()
        _old_business(filing, supplier, filing.invoice_number(supplier))
    return Generated(filing.case(), planted, size)
