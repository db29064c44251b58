"""The right values inside a ZUGFeRD or Factur-X PDF, by their meaning in EN 16931.

A value is graded only where the pages print it. One that the XML lacks is not recorded either, since the smaller
profiles leave out much that the pages show.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from clerkbench.core.errors import InputError
from clerkbench.grading.values import NO_LOCALE, ValueKind, read_date, read_value
from clerkbench.grading.values.text import MAX_LENGTH
from clerkbench.importing.documents import Document
from clerkbench.importing.entries import TableEntry
from clerkbench.importing.headings import LINE_ITEMS
from clerkbench.importing.limits import MAX_LINE_ITEMS
from clerkbench.importing.printed import Printed
from clerkbench.importing.table_files import Row


class Term(NamedTuple):
    kind: ValueKind
    path: str
    description: str = ""


_SELLER = "*/ApplicableHeaderTradeAgreement/SellerTradeParty"
_SETTLEMENT = "*/ApplicableHeaderTradeSettlement"
_SUMS = f"{_SETTLEMENT}/SpecifiedTradeSettlementHeaderMonetarySummation"
_TERMS = {
    "invoice_number": Term("identifier", "ExchangedDocument/ID"),  # BT-1
    "issue_date": Term("date", "ExchangedDocument/IssueDateTime/*"),  # BT-2
    "currency": Term("currency", f"{_SETTLEMENT}/InvoiceCurrencyCode", "The one in which it is billed."),  # BT-5
    "due_date": Term(  # BT-9
        "date", f"{_SETTLEMENT}/SpecifiedTradePaymentTerms/DueDateDateTime/*", "The last day to pay in full."
    ),
    "order_number": Term(  # BT-13
        "identifier",
        "*/ApplicableHeaderTradeAgreement/BuyerOrderReferencedDocument/IssuerAssignedID",
        "The buyer's purchase order.",
    ),
    "vendor": Term("name", f"{_SELLER}/Name", "The seller."),  # BT-27
    "vendor_vat_id": Term("account", f"{_SELLER}/SpecifiedTaxRegistration/ID[@schemeID='VA']"),  # BT-31
    "buyer": Term("name", "*/ApplicableHeaderTradeAgreement/BuyerTradeParty/Name"),  # BT-44
    "iban": Term(  # BT-84
        "account",
        f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID",
        "The account to pay into.",
    ),
    "net_amount": Term(  # BT-109
        "amount", f"{_SUMS}/TaxBasisTotalAmount", "The total without VAT, after all allowances and charges."
    ),
    "tax_amount": Term("amount", f"{_SUMS}/TaxTotalAmount", "All VAT, in the currency of the invoice."),  # BT-110
    "total": Term("amount", f"{_SUMS}/GrandTotalAmount", "With VAT, before any prepayment is taken off."),  # BT-112
    "amount_due": Term("amount", f"{_SUMS}/DuePayableAmount", "What is left to pay after any prepayment."),  # BT-115
}
_LINE_TERMS = {
    f"{LINE_ITEMS}.description": Term(  # BT-153
        "text", "SpecifiedTradeProduct/Name", "The item's name, without its article number or further notes."
    ),
    f"{LINE_ITEMS}.quantity": Term("amount", "*/BilledQuantity"),  # BT-129
    f"{LINE_ITEMS}.unit_price": Term(  # BT-146
        "amount", "*/NetPriceProductTradePrice/ChargeAmount", "Without VAT, after any discount on the price."
    ),
    f"{LINE_ITEMS}.amount": Term("amount", "*/*/LineTotalAmount", "The line's total without VAT."),  # BT-131
}
TYPES = {name: term.kind for name, term in (_TERMS | _LINE_TERMS).items()}
DESCRIPTIONS = {name: term.description for name, term in (_TERMS | _LINE_TERMS).items() if term.description} | {
    LINE_ITEMS: "Allowances and charges on the whole invoice are no rows."
}

_ROOTS = ("CrossIndustryInvoice", "CrossIndustryDocument")
_NAMES_IN_ZUGFERD_1 = {
    "HeaderExchangedDocument": "ExchangedDocument",
    "ApplicableSupplyChainTradeAgreement": "ApplicableHeaderTradeAgreement",
    "ApplicableSupplyChainTradeSettlement": "ApplicableHeaderTradeSettlement",
    "SpecifiedTradeSettlementMonetarySummation": "SpecifiedTradeSettlementHeaderMonetarySummation",
}
_CREDIT_NOTES = ("81", "83", "261", "262", "296", "308", "381", "396", "532")  # UNTDID 1001.
_ON_EVERY_INVOICE = ("invoice_number", "issue_date", "vendor", "total")
_DECIMAL = re.compile(r"[+-]?(?:\d{1,15}(?:\.\d{0,15})?|\.\d{1,15})")


def einvoice_entry(number: int, file: str, document: Document) -> TableEntry:
    invoice = _Invoice(_invoice_xml(document.xml), document)
    cells = {name: invoice.key(name, invoice.root, term) for name, term in _TERMS.items()}
    if not any(cells.values()):
        raise InputError("its pages show none of the values in its XML. Take it out of the folder.")
    return TableEntry(number, {"file": file, **cells}, {LINE_ITEMS: invoice.lines(number)})


def _invoice_xml(attachments: Sequence[bytes]) -> Element:
    fault = "holds no ZUGFeRD or Factur-X XML"
    for attachment in attachments:
        try:
            root: Element = fromstring(attachment.lstrip(), forbid_dtd=True)
        except (SyntaxError, ValueError, LookupError):
            fault = "holds XML that is damaged or has a DTD"
            continue
        for element in root.iter():
            name = element.tag.rpartition("}")[2]
            element.tag = _NAMES_IN_ZUGFERD_1.get(name, name)
        if root.tag in _ROOTS:
            for old_name in root.findall(".//BuyerOrderReferencedDocument/ID"):
                old_name.tag = "IssuerAssignedID"
            return root
    raise InputError(f"it {fault}. Take it out of the folder, or list it in a table with its right values.")


class _Invoice:
    def __init__(self, root: Element, document: Document) -> None:
        self.root, self.printed = root, Printed(document.text)
        self.currency = root.findtext(_TERMS["currency"].path, "").strip()
        self.is_credit_note = root.findtext("ExchangedDocument/TypeCode", "").strip() in _CREDIT_NOTES
        self.is_unreadable = bool(document.pages) and not any(
            self._shows(_TERMS[name].kind, value)
            for name in _ON_EVERY_INVOICE
            for value in self._values(root, _TERMS[name])
        )

    def key(self, name: str, parent: Element, term: Term) -> tuple[object, ...]:
        """The values that are accepted. An invoice may name two accounts, or a due date for each instalment."""
        values = self._values(parent, term)
        if not (self.is_unreadable and name in _ON_EVERY_INVOICE):
            values = [value for value in values if self._shows(term.kind, value)]
        if term.kind == "amount":
            return tuple(amount for value in values[:1] for amount in self._with_signs(value))
        if name == "vendor":
            trading = Term("name", f"{_SELLER}/SpecifiedLegalOrganization/TradingBusinessName")  # BT-28
            values += [value for value in self._values(parent, trading) if self._shows("name", value)]
        return tuple(dict.fromkeys(values))

    def lines(self, number: int) -> list[Row] | None:
        """None where the XML's lines cannot be held against the rows that the pages print."""
        rows = []
        for line in self.root.findall("*/IncludedSupplyChainTradeLineItem"):
            if line.find("*/ParentLineID") is not None:  # Sub-lines, of which a page may print any level.
                return None
            if any(self._values(line, term) for term in _LINE_TERMS.values()):  # Or it is only a remark.
                rows.append(Row(number, {name: self._line_key(name, line) for name in _LINE_TERMS}))
        shown = all(row.cells[f"{LINE_ITEMS}.description"] or row.cells[f"{LINE_ITEMS}.amount"] for row in rows)
        return rows if rows and shown and len(rows) <= MAX_LINE_ITEMS else None

    def _line_key(self, name: str, line: Element) -> tuple[object, ...]:
        key = self.key(name, line, _LINE_TERMS[name])
        if key and name.endswith(".description"):  # A page need not show where the name ends and BT-154 begins.
            notes = self._values(line, Term("text", "SpecifiedTradeProduct/Description"))
            return (*key, *(whole for note in notes if len(whole := f"{key[0]} {note}") <= MAX_LENGTH))
        return key

    def _shows(self, kind: ValueKind, value: str) -> bool:
        if kind == "identifier":  # It must stand alone: a page that prints RE-71 does not show 71.
            return bool(re.search(rf"(?<![\w/-]){re.escape(value)}(?![/-]?\w)", self.printed.text, re.IGNORECASE))
        return self.printed.shows(kind, value)

    def _values(self, parent: Element, term: Term) -> list[str]:
        """Amounts in a second currency, as for the tax office, are left out."""
        found = (each for each in parent.findall(term.path) if self._is_in_invoice_currency(each))
        texts = [text for each in found if 0 < len(text := " ".join((each.text or "").split())) <= MAX_LENGTH]
        if term.kind == "date":
            return [str(day) for text in texts if (day := read_date(text, NO_LOCALE))]
        if term.kind == "amount":
            return [f"{Decimal(text):f}" for text in texts if _DECIMAL.fullmatch(text)]
        return [text for text in texts if read_value(term.kind, text, NO_LOCALE) is not None]

    def _is_in_invoice_currency(self, element: Element) -> bool:
        return not self.currency or element.get("currencyID", self.currency) == self.currency

    def _with_signs(self, value: str) -> list[Decimal]:
        """A credit's sign is a convention. Where the page's differs from the XML's, both are right."""
        amount = Decimal(value)
        if amount and (self.is_credit_note or amount < 0):
            signs = self.printed.signs_of(value)
            if (-1 if amount > 0 else 1) in signs and (amount > 0 or -1 not in signs):
                return [amount, -amount]
        return [amount]
