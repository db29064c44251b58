"""The desk's tools. None of them knows the solution, so no result or error can give it away."""

import json
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from stdnum.iso7064 import mod_97_10

from clerkbench.core.episode import Answer
from clerkbench.core.messages import Tool, function_tool
from clerkbench.core.schemas import INTEGER, NUMBER, choice_of, described
from clerkbench.core.task import ToolError
from clerkbench.grading.keys import fold_key
from clerkbench.grading.values.amounts import read_amount
from clerkbench.grading.values.identifiers import read_account
from clerkbench.grading.values.locales import NO_LOCALE
from clerkbench.grading.values.text import plain
from clerkbench.tasks.invoices.arithmetic import to_cents
from clerkbench.tasks.invoices.payables_desk.case import REASONS, RECORD_KINDS, Disposition, PrintedRecord
from clerkbench.tasks.invoices.payables_desk.word_index import index_of, words_of

PAGE_SIZE = 20
LARGEST_PAYMENT = 100_000  # Far above any invoice. It keeps one wild figure from swamping a mean.
_IBAN = re.compile(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}")


def desk_tools() -> list[Tool]:
    page = {"page": described(f"Which page of {PAGE_SIZE} to show. The first is 1.", INTEGER)}
    invoice = {"invoice": described("The invoice's id in the inbox, such as Q-001.")}
    payment = {
        "amount": described("In euros, to the cent.", NUMBER),
        "account": described("The IBAN to pay into."),
    }
    reason = {
        action: {"reason": described("The policy's code.", choice_of(codes))} for action, codes in REASONS.items()
    }
    return [
        function_tool("list_inbox", "List the invoices in the queue, and what you have done with each.", {}, page),
        function_tool(
            "search",
            "Find the records that hold every word of the query, as whole words. Letter case, punctuation and "
            "leading zeros do not matter. An invoice number by itself also finds its other spellings.",
            {"query": described("Such as an order number, a vendor's id or a VAT number. Empty lists everything.")},
            {"kind": described("Search only this kind of record.", choice_of(RECORD_KINDS))} | page,
        ),
        function_tool(
            "open_record", "Read a whole record of any kind.", {"id": described("Its id, as a list shows it.")}
        ),
        function_tool("pay", "Pay an invoice. A payment cannot be taken back.", invoice | payment),
        function_tool("hold", "Put an invoice on hold.", invoice | reason["hold"]),
        function_tool("reject", "Reject an invoice.", invoice | reason["reject"]),
    ]


_PARAMETERS = {tool["function"]["name"]: tool["function"]["parameters"] for tool in desk_tools()}


class Desk:
    """Each public method but `call` is the tool of its name."""

    def __init__(self, records: tuple[PrintedRecord, ...]) -> None:
        self._index = index_of(records)
        self._queue = [record for record in records if record.kind == "invoice"]
        self.done: dict[str, Disposition] = {}

    def call(self, tool: str, arguments: Answer) -> Any:
        names, required = _PARAMETERS[tool]["properties"], _PARAMETERS[tool]["required"]
        if not arguments.keys() <= names.keys():
            raise ToolError(f"{tool} takes only these arguments: {', '.join(names)}.")
        given = {name: value for name, value in arguments.items() if value is not None}
        if absent := [name for name in required if name not in given]:
            raise ToolError(f"{tool} needs these arguments too: {', '.join(absent)}.")
        return getattr(self, tool)(**given)

    def list_inbox(self, page: object = 1) -> Answer:
        listing = _page(self._queue, page)
        for row in listing["records"]:
            row["done"] = str(self.done.get(row["id"], "nothing yet"))
        return listing

    def search(self, query: object, kind: object = "", page: object = 1) -> Answer:
        text = plain(query)
        if not text and query != "":
            raise ToolError("The query must be a few words of text.")
        found = self._index.search(text)
        if kind != "":
            wanted = _choice("kind", kind, RECORD_KINDS)
            found = [record for record in found if record.kind == wanted]
        return _page(found, page)

    def open_record(self, id: object) -> Answer:
        record = self._index.by_id.get(words_of(plain(id)))
        if record is None:
            raise ToolError("No record has that id. Use search or list_inbox to find a record's id.")
        return {"id": record.id, "kind": record.kind, "record": json.loads(record.content)}

    def pay(self, invoice: object, amount: object, account: object) -> Answer:
        return self._enter(invoice, Disposition("pay", amount=_amount(amount), iban=_iban(account)))

    def hold(self, invoice: object, reason: object) -> Answer:
        return self._set_aside("hold", invoice, reason)

    def reject(self, invoice: object, reason: object) -> Answer:
        return self._set_aside("reject", invoice, reason)

    def _set_aside(self, action: Literal["hold", "reject"], invoice: object, reason: object) -> Answer:
        return self._enter(invoice, Disposition(action, (_choice(f"reason to {action}", reason, REASONS[action]),)))

    def _enter(self, invoice: object, decision: Disposition) -> Answer:
        id_ = self._queue_id(plain(invoice))
        if id_ in self.done and self.done[id_].action == "pay":
            raise ToolError(f"You have already paid {id_}, and a payment cannot be taken back.")
        self.done[id_] = decision
        return {"invoice": id_, "done": str(decision), "invoices_left": len(self._queue) - len(self.done)}

    def _queue_id(self, name: str) -> str:
        """From the id, with or without its letter, or from the number that the invoice prints."""
        by_id = self._index.by_id.get(words_of(f"Q-{name}" if name.isdecimal() else name))
        match [record for record in ([by_id] if by_id else self._index.with_number(name)) if record.kind == "invoice"]:
            case [record]:
                return record.id
        raise ToolError("Name the invoice by its id in the inbox, such as Q-001.")


def _page(records: Sequence[PrintedRecord], page: object) -> Answer:
    pages = max(1, -(-len(records) // PAGE_SIZE))
    number = read_amount(page, NO_LOCALE)
    if number is None or number != int(number) or not 1 <= number <= pages:
        raise ToolError(f"The page must be a whole number from 1 to {pages}.")
    start = (int(number) - 1) * PAGE_SIZE
    rows = [{"id": each.id, "kind": each.kind, "summary": each.summary} for each in records[start : start + PAGE_SIZE]]
    return {"found": len(records), "page": int(number), "pages": pages, "records": rows}


def _choice(name: str, given: object, choices: Sequence[str]) -> str:
    for choice in choices:
        if fold_key(choice) == fold_key(plain(given)):
            return choice
    raise ToolError(f"The {name} must be one of: {', '.join(choices)}.")


def _amount(given: object) -> Decimal:
    amount = read_amount(given, NO_LOCALE)
    if amount is None or not 0 < amount <= LARGEST_PAYMENT or amount != to_cents(amount):
        raise ToolError(f"The amount must be in euros and whole cents, above 0 and at most {LARGEST_PAYMENT}.")
    return to_cents(amount)


def _iban(given: object) -> str:
    iban = read_account(given, NO_LOCALE) or ""
    if not _IBAN.fullmatch(iban) or not mod_97_10.is_valid(iban[4:] + iban[:4]):
        raise ToolError("The account must be an IBAN and nothing else, with check digits that fit. Nothing was paid.")
    return iban
