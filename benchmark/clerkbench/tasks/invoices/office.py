"""An office's habits, and the parts of a printout that all its documents share."""

import tomllib
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from importlib.resources import files
from zlib import crc32

from clerkbench.core.draw import Draw
from clerkbench.core.task import Record
from clerkbench.tasks.invoices.arithmetic import Adjustment, GoodsLine, Invoice
from clerkbench.tasks.invoices.house_style import HouseStyle, draw_country, draw_house_style
from clerkbench.tasks.invoices.parties import BankAccount, Firm
from clerkbench.tasks.invoices.printout import PLAIN_LAYOUTS, LabelledValue, PrintedTable

_WORDING = tomllib.loads(files(__package__).joinpath("wording.toml").read_text(encoding="utf-8"))


class Office(Record):
    style: HouseStyle
    layout: str
    voice: int  # Decides which of a phrase's wordings this office uses.

    def phrase(self, name: str, **values: object) -> str:
        """This office's wording of a phrase in wording.toml, filled in."""
        languages = _WORDING[name]
        wordings: list[str] = languages.get(self.style.language, languages["en"]).split("|")
        # The voice picks the bits, because a CRC's low bits alone would make two phrases vary in step.
        pick = crc32(name.encode(), self.voice) // (self.voice % 251 + 3)
        return wordings[pick % len(wordings)].format(**values)

    def day_in_words(self, day: date) -> str:
        """For slips of paper that do not state their date order."""
        return self.style.model_copy(update={"date_pattern": "{d} {month} {y}"}).day(day)

    def party(self, role: str, firm: Firm) -> tuple[str, list[str]]:
        country = self.style.country
        town = f"{firm.town}, {firm.state}" if country == "IN" else firm.town
        label = self.phrase(f"tax_id_{country}" if country in ("IN", "US") else "tax_id")
        return self.phrase(role), [firm.name, firm.street, town, f"{label} {firm.tax_id}"]

    def facts(self, **values: str | date | None) -> list[LabelledValue]:
        """Those that have a value, and the order of day and month if it could be mistaken."""
        return [
            (self.phrase(label), self.style.day(value) if isinstance(value, date) else value)
            for label, value in {**values, "date_order": self.style.date_order}.items()
            if value
        ]

    def table(self, columns: Mapping[str, Sequence[str]]) -> PrintedTable:
        """Numbered rows, without the columns that are blank throughout."""
        filled = {label: cells for label, cells in columns.items() if any(cells)}
        rows = [
            [str(at), *(cell or "-" for cell in row)] for at, row in enumerate(zip(*filled.values(), strict=True), 1)
        ]
        return PrintedTable([self.phrase(label) for label in ("position", *filled)], rows)

    def unit(self, unit: str, pack: int = 1) -> str:
        return self.phrase(unit) if pack == 1 else self.phrase("pack", size=pack)

    def goods_columns(self, lines: Sequence[GoodsLine]) -> dict[str, list[str]]:
        style = self.style
        return {
            "code": [line.code for line in lines],
            "description": [line.description for line in lines],
            "quantity": [style.number(line.quantity) for line in lines],
            "unit": [self.unit(line.unit, line.pack) for line in lines],
            "price": [style.amount(line.price) for line in lines],
            "discount": [style.percent(line.discount) if line.discount else "" for line in lines],
            "duty": [style.amount(line.duty) if line.duty else "" for line in lines],
        }

    def goods_table(self, invoice: Invoice) -> PrintedTable:
        lines = invoice.lines
        mixed = len({each.rate for each in lines}) > 1
        rates = [self.style.percent(line.rate) if mixed else "" for line in lines]
        amounts = [self.style.amount(line.amount) for line in lines]
        return self.table({**self.goods_columns(lines), "rate": rates, "amount": amounts})

    def adjustment(self, adjustment: Adjustment, taxed_as: str) -> LabelledValue:
        label = self.phrase(adjustment.reason)
        return f"{label} ({taxed_as})" if taxed_as else label, self.style.money(adjustment.amount)

    def sums(self, invoice: Invoice, *, show_net: bool = True) -> list[LabelledValue]:
        """The rows between the goods and the total."""
        style, totals = self.style, invoice.totals()
        rows = [
            self.adjustment(each, f"{self.phrase('rate')} {style.percent(each.rate)}" if each.rate else "")
            for each in invoice.adjustments
        ]
        if show_net:
            rows.append((self.phrase("net"), style.money(totals.net)))
        if totals.excise:
            rows.append((self.phrase("excise"), style.money(totals.excise)))
        for tax in totals.taxes:
            label = self.phrase(
                "tax_on", tax=self.phrase(tax.name), rate=style.percent(tax.rate), base=style.amount(tax.base)
            )
            rows.append((label, style.money(tax.amount)))
        return rows

    def deposit(self, prepaid: Decimal, payable: Decimal) -> list[LabelledValue]:
        return [
            (self.phrase("prepaid"), self.style.money(prepaid)),
            (self.phrase("payable"), self.style.money(payable)),
        ]

    def account(self, account: BankAccount) -> str:
        if account.branch:
            branch = "IFSC" if self.style.country == "IN" else "routing no."
            number = f"{self.phrase('account_number')} {account.number}, {branch} {account.branch}"
        else:
            number = "IBAN " + " ".join(account.number[at : at + 4] for at in range(0, len(account.number), 4))
        return f"{account.bank}, {number}" + (f", {self.phrase('bic')} {account.bic}" if account.bic else "")


def draw_office(
    draw: Draw, document: str, layouts: Sequence[str] = PLAIN_LAYOUTS, like: Office | None = None
) -> Office:
    """The office behind a document, in the country and language of `like` if that is given."""
    language = like.style.language if like else draw.language(("hi", "hi", "de", "fr"))
    country = like.style.country if like else draw_country(draw.rng, language)
    style = draw_house_style(draw.rng, country, language)
    return Office(style=style, layout=draw.layout(document, layouts), voice=draw.rng.getrandbits(31))
