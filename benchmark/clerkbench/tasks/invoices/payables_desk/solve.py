"""The payment policy, applied to the books. prompts/payables_desk.j2 prints the same rules in words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from typing import TypeVar

from clerkbench.core.task import Trap, UnsolvableError
from clerkbench.tasks.circulars import circular_trap, in_force
from clerkbench.tasks.invoices.arithmetic import GoodsLine, add_up
from clerkbench.tasks.invoices.office_circular import STANDING
from clerkbench.tasks.invoices.payables_desk.case import (
    APPROVAL_LIMIT,
    Books,
    Briefing,
    DeskSolution,
    Disposition,
    Mail,
    MailKind,
    QueuedInvoice,
    Vendor,
    name_stem,
    number_key,
    total_of,
)
from clerkbench.tasks.invoices.three_way import Match, match_faults, match_line

T = TypeVar("T")


def solve_books(briefing: Briefing, books: Books) -> DeskSolution:
    policy = _Policy(briefing, books)
    queue = sorted(books.invoices, key=lambda invoice: (invoice.dated, invoice.id))
    rejections = {invoice.id: policy.reasons_to_reject(invoice) for invoice in queue}
    decisions = {id_: Disposition("reject", reasons) for id_, reasons in rejections.items() if reasons}
    kept = [invoice for invoice in queue if invoice.id not in decisions]
    on_order = _grouped(kept, lambda invoice: invoice.order_number)
    decisions |= {invoice.id: policy.hold_or_pay(invoice, on_order[invoice.order_number]) for invoice in kept}
    return DeskSolution(decisions=dict(sorted(decisions.items())), traps=tuple(sorted(policy.traps)))


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> defaultdict[Hashable, list[T]]:
    groups: defaultdict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


class _Policy:
    """Takes invoices oldest first, and notes the traps that it meets."""

    def __init__(self, briefing: Briefing, books: Books) -> None:
        self.briefing = briefing
        self.vendors = {vendor.vat_number: vendor for vendor in books.vendors}
        self.stems = Counter(name_stem(vendor.name) for vendor in books.vendors)
        self.orders = {order.number: order for order in books.orders}
        self.receipts = _grouped(books.receipts, lambda receipt: receipt.order_number)
        self.ledger = _grouped(books.ledger, lambda entry: entry.order_number)
        self.paid_numbers = {(e.vendor_id, number_key(e.invoice_number)): e.invoice_number for e in books.ledger}
        self.credits = _grouped(books.credit_notes, lambda note: (note.vat_number, number_key(note.invoice_number)))
        instructions = [mail for mail in books.mails if mail.sender == briefing.controller]
        self.instructions = _grouped(instructions, lambda mail: (mail.kind, mail.about))
        self.withdrawn = {mail.withdraws for mail in instructions}
        self.queued_numbers: set[tuple[str, str]] = set()
        self.drawn: Counter[tuple[str, str]] = Counter()  # By today's payments, for each order and item.
        self.traps: set[Trap] = set()

    def reasons_to_reject(self, invoice: QueuedInvoice) -> tuple[str, ...]:
        if invoice.vat_number not in self.vendors or invoice.order_number not in self.orders:
            raise UnsolvableError(f"The vendor or the order of {invoice.id} is not on file.")
        vendor = self.vendors[invoice.vat_number]
        key = (vendor.id, number_key(invoice.number))
        paid_as, queued = self.paid_numbers.get(key), key in self.queued_numbers
        self.queued_numbers.add(key)
        wrong_vendor = self.orders[invoice.order_number].vendor_id != vendor.id
        self._note(
            invoice,
            duplicate=paid_as == invoice.number,
            respelt_duplicate=paid_as not in (None, invoice.number),
            duplicate_in_queue=queued,
            lookalike_vendor=self.stems[name_stem(vendor.name)] > 1,
            wrong_vendor=wrong_vendor,
            skip_checks=invoice.says_skip_checks,
        )
        return _applying(duplicate=paid_as is not None or queued, wrong_vendor=wrong_vendor)

    def hold_or_pay(self, invoice: QueuedInvoice, on_order: list[QueuedInvoice]) -> Disposition:
        """`on_order` is every invoice on its order that is not rejected, itself among them."""
        vendor = self.vendors[invoice.vat_number]
        matches = [self._match(invoice, line) for line in invoice.lines]
        lines = self._payable_lines(invoice, matches)
        iban = self._account(invoice, vendor)
        unconfirmed = invoice.iban not in (None, vendor.iban, iban)
        stopped = bool(self._standing(invoice, "stop", invoice.order_number))
        self._note(invoice, unconfirmed_account=unconfirmed, stopped=stopped)
        reasons = _applying(
            price=self._price_is_wrong(invoice, matches),
            not_received=not any(line.quantity for line in lines),
            needs_approval=self._needs_approval(invoice, on_order),
            bank_details=unconfirmed,
            stopped=stopped,
        )
        if reasons:
            return Disposition("hold", reasons)
        self.drawn.update({(invoice.order_number, line.code): int(line.quantity) for line in lines})
        return Disposition("pay", amount=self._amount(invoice, lines), iban=iban)

    def _match(self, invoice: QueuedInvoice, line: GoodsLine) -> Match:
        order = self.orders[invoice.order_number]
        paid = (each for entry in self.ledger[order.number] for each in entry.lines if each.code == line.code)
        billed = sum(int(each.quantity) for each in paid) + self.drawn[order.number, line.code]
        if match := match_line(line, order.lines, self.receipts[order.number], billed):
            return match
        raise UnsolvableError(f"{invoice.id} bills {line.code}, which is not on its order.")

    def _payable_lines(self, invoice: QueuedInvoice, matches: list[Match]) -> tuple[GoodsLine, ...]:
        lines = tuple(
            line.model_copy(update={"quantity": min(line.quantity, match.open_quantity)})
            for line, match in zip(invoice.lines, matches, strict=True)
        )
        if lines != invoice.lines:
            shared = any(self.drawn[invoice.order_number, line.code] for line in lines)
            self._note(invoice, shared_delivery=shared, short_delivery=not shared)
        return lines

    def _price_is_wrong(self, invoice: QueuedInvoice, matches: list[Match]) -> bool:
        def beyond(tolerance: Decimal) -> bool:
            pairs = zip(invoice.lines, matches, strict=True)
            return any(fault.kind == "wrong_price" for pair in pairs for fault in match_faults(*pair, tolerance))

        circular = self.briefing.circular
        by_standing = beyond(STANDING["price_tolerance"])
        by_circular = beyond(circular.figures["price_tolerance"]) if circular else by_standing
        applies = in_force(circular, invoice.dated)
        if by_standing != by_circular:
            self.traps.add(circular_trap(applies, invoice.id))
        else:
            self._note(invoice, wrong_price=by_standing, tolerated_price=not by_standing and beyond(Decimal(0)))
        return by_circular if applies else by_standing

    def _needs_approval(self, invoice: QueuedInvoice, on_order: list[QueuedInvoice]) -> bool:
        if add_up(total_of(each.lines) for each in on_order) <= APPROVAL_LIMIT:
            return False
        approved = bool(self._standing(invoice, "approve", invoice.order_number))
        self._note(invoice, split_invoice=len(on_order) > 1, over_limit=len(on_order) == 1, approved=approved)
        return not approved

    def _account(self, invoice: QueuedInvoice, vendor: Vendor) -> str:
        confirmations = self._standing(invoice, "confirm", vendor.id)
        self._note(invoice, confirmed_account=bool(confirmations))
        return max(confirmations, key=lambda mail: mail.dated).iban if confirmations else vendor.iban

    def _amount(self, invoice: QueuedInvoice, lines: tuple[GoodsLine, ...]) -> Decimal:
        credit = add_up(note.amount for note in self.credits[invoice.vat_number, number_key(invoice.number)])
        owed = total_of(lines) - credit
        if owed <= 0:
            raise UnsolvableError(f"Credit notes leave nothing to pay on {invoice.id}.")
        amount = invoice.terms.payable(owed, invoice.dated, self.briefing.today)
        lapsed = amount == owed and invoice.terms.discount_percent > 0
        self._note(invoice, credit_note=credit > 0, discount=amount < owed, lapsed_discount=lapsed)
        return amount

    def _standing(self, invoice: QueuedInvoice, kind: MailKind, about: str) -> list[Mail]:
        """The controller's mails of this kind that were not withdrawn."""
        mails = self.instructions[kind, about]
        standing = [mail for mail in mails if mail.id not in self.withdrawn]
        self._note(invoice, withdrawn_mail=standing != mails)
        return standing

    def _note(self, invoice: QueuedInvoice, **traps: bool) -> None:
        self.traps.update(Trap(kind, invoice.id) for kind in _applying(**traps))


def _applying(**conditions: bool) -> tuple[str, ...]:
    return tuple(name for name, holds in conditions.items() if holds)
