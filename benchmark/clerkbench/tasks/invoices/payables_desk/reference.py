"""A clerk who has only the briefing and the tools. It finds records, reads their print and applies the policy."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import Any, cast

from clerkbench.core.episode import Answer
from clerkbench.core.task import Move, UnsolvableError
from clerkbench.grading.values.amounts import read_amount
from clerkbench.grading.values.locales import NO_LOCALE
from clerkbench.tasks.invoices.arithmetic import GoodsLine
from clerkbench.tasks.invoices.payables_desk.case import (
    RECORD_KINDS,
    Books,
    Briefing,
    CreditNote,
    Disposition,
    Mail,
    MailKind,
    Order,
    QueuedInvoice,
)
from clerkbench.tasks.invoices.payables_desk.printing import WORDING
from clerkbench.tasks.invoices.payables_desk.solve import solve_books
from clerkbench.tasks.invoices.payables_desk.word_index import GROUPED_IBAN
from clerkbench.tasks.invoices.terms import PaymentTerms

_VAT_NUMBER = re.compile(r"\b(?:IE\d{7}[A-W]|DE\d{9}|FR\d{11})\b")
_ORDER_NUMBER = re.compile(r"PO-\d+")
_QUANTITY_AND_PRICE = r"\D*(\d+)\D+(\d+[.,]\d\d)"
_DISCOUNTS = (
    r"(?P<percent>\d)/(?P<days>\d+) Net",
    r"(?P<days>\d+) Tage (?P<percent>\d) % Skonto",
    r"escompte de (?P<percent>\d) % sous (?P<days>\d+)",
)
_MAIL_PATTERNS = {
    kind: re.compile(re.sub(r"\\\{\w+\\\}", ".+", re.escape("|".join(languages.values()))).replace(r"\|", "|"))
    for kind, languages in WORDING["mail"].items()
}


def work_the_queue(briefing: Briefing, call: Callable[[str, Answer], Any]) -> list[list[Move]]:
    """Each turn's calls."""
    clerk = _Clerk(call)
    inbox = clerk.look_up("list_inbox", [{}])
    clerk.open(inbox)
    texts = [clerk.opened["invoice"][row["id"]] for row in inbox]
    queries = [
        *(_first(pattern, text) for text in texts for pattern in (_VAT_NUMBER, _ORDER_NUMBER)),
        *(_logged(row["summary"])[0] for row in inbox),
    ]
    clerk.open(clerk.look_up("search", [{"query": query} for query in dict.fromkeys(queries)]))
    clerk.open(clerk.look_up("search", [{"query": vendor, "kind": "mail"} for vendor in clerk.opened["vendor"]]))
    decisions = solve_books(briefing, clerk.books()).decisions
    return [*clerk.turns, [_act(invoice, decision) for invoice, decision in decisions.items()]]


def _act(invoice: str, decision: Disposition) -> Move:
    if decision.action == "pay":
        return Move("pay", {"invoice": invoice, "amount": decision.amount, "account": decision.iban})
    return Move(decision.action, {"invoice": invoice, "reason": decision.reasons[0]})


class _Clerk:
    def __init__(self, call: Callable[[str, Answer], Any]) -> None:
        self._call = call
        self._summaries: dict[str, str] = {}  # Of the records opened.
        self.turns: list[list[Move]] = []
        self.opened: dict[str, dict[str, Any]] = {kind: {} for kind in RECORD_KINDS}

    def look_up(self, tool: str, requests: list[Answer]) -> list[Answer]:
        """The rows on every page of each listing."""
        firsts = self._turn(tool, requests)
        pairs = zip(requests, firsts, strict=True)
        more = [request | {"page": page} for request, first in pairs for page in range(2, first["pages"] + 1)]
        return [row for listing in (*firsts, *self._turn(tool, more)) for row in listing["records"]]

    def open(self, rows: Iterable[Answer]) -> None:
        unread = {row["id"]: row["summary"] for row in rows if row["id"] not in self._summaries}
        self._summaries |= unread
        for result in self._turn("open_record", [{"id": id_} for id_ in unread]):
            self.opened[result["kind"]][result["id"]] = result["record"]

    def _turn(self, tool: str, requests: list[Answer]) -> list[Any]:
        if requests:
            self.turns.append([Move(tool, request) for request in requests])
        return [self._call(tool, request) for request in requests]

    def books(self) -> Books:
        opened, summaries = self.opened, self._summaries
        orders = {number: Order.model_validate(order) for number, order in opened["order"].items()}
        return Books(
            invoices=tuple(_invoice(id_, summaries[id_], text, orders) for id_, text in opened["invoice"].items()),
            credit_notes=tuple(_credit_note(id_, summaries[id_], text) for id_, text in opened["credit_note"].items()),
            vendors=tuple(opened["vendor"].values()),
            orders=tuple(orders.values()),
            receipts=tuple(opened["receipt"].values()),
            ledger=tuple(opened["ledger"].values()),
            mails=tuple(_mail(id_, mail) for id_, mail in opened["mail"].items()),
        )


def _first(pattern: re.Pattern[str] | str, text: str) -> str:
    if found := re.search(pattern, text):
        return found[0]
    raise UnsolvableError(f"A record lacks {pattern}: {text}")


def _logged(summary: str) -> tuple[str, date, Decimal]:
    """A paper's number, date and total, from its row in a listing."""
    _, number, dated, total = summary.split(" | ")
    return number, date.fromisoformat(dated), Decimal(total)


def _iban(text: str) -> str | None:
    found = GROUPED_IBAN.search(text)
    return found[0].replace(" ", "") if found else None


def _invoice(id_: str, summary: str, text: str, orders: dict[str, Order]) -> QueuedInvoice:
    number, dated, _ = _logged(summary)
    order = orders[_first(_ORDER_NUMBER, text)]
    offer = next(filter(None, (re.search(pattern, text, re.IGNORECASE) for pattern in _DISCOUNTS)), None)
    percent, days = (int(offer["percent"]), int(offer["days"])) if offer else (0, 0)
    return QueuedInvoice(
        id=id_,
        vat_number=_first(_VAT_NUMBER, text),  # The seller's comes first.
        number=number,
        dated=dated,
        order_number=order.number,
        lines=tuple(_billed_lines(text, order)),
        terms=PaymentTerms(days=0, discount_percent=percent, discount_days=days),  # The due date decides nothing.
        iban=_iban(text),
    )


def _billed_lines(text: str, order: Order) -> Iterator[GoodsLine]:
    for line in order.lines:
        if row := re.search(rf"{line.code}\W+(?:td>)?{re.escape(line.description)}{_QUANTITY_AND_PRICE}", text, re.I):
            yield line.model_copy(update={"quantity": Decimal(row[1]), "price": read_amount(row[2], NO_LOCALE)})


def _credit_note(id_: str, summary: str, text: str) -> CreditNote:
    number = _first(r"(?<=\[).+(?=\])", text)
    return CreditNote(id=id_, vat_number=_first(_VAT_NUMBER, text), invoice_number=number, amount=-_logged(summary)[2])


def _mail(id_: str, mail: Answer) -> Mail:
    text = mail["text"]
    kind = next(kind for kind, pattern in _MAIL_PATTERNS.items() if pattern.search(text))
    return Mail(
        id=id_,
        sender=mail["from"],
        dated=mail["date"],
        kind=cast(MailKind, kind),
        about=mail["subject"].rpartition(" / ")[2],
        iban=_iban(text) or "",
        withdraws=_first(r"M-\d+", text) if kind == "withdraw" else "",
    )
