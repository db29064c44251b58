"""How one office prints numbers, money and dates. Locale libraries change their output, so none is used."""

import re
from datetime import date
from decimal import Decimal
from random import Random
from typing import NamedTuple

from clerkbench.core.task import Record
from clerkbench.tasks.invoices.parties import Country


class _Conventions(NamedTuple):
    locale: str
    currency: str
    signs: tuple[str, ...]
    dates: tuple[str, ...]
    group_mark: str = ","
    decimal_mark: str = "."


_DAY_FIRST = ("{dd}/{mm}/{y}", "{dd}-{mm}-{y}", "{d} {month} {y}", "{dd}-{mon}-{y}", "{y}-{mm}-{dd}")
_CONVENTIONS: dict[Country, _Conventions] = {
    "IN": _Conventions("en_IN", "INR", ("₹{}", "Rs. {}", "INR {}"), (*_DAY_FIRST[:4], "{dd}.{mm}.{y}")),
    "US": _Conventions("en_US", "USD", ("${}", "USD {}"), ("{mm}/{dd}/{y}", "{month} {d}, {y}", "{mon} {d}, {y}")),
    "GB": _Conventions("en_GB", "GBP", ("£{}", "GBP {}"), _DAY_FIRST),
    "IE": _Conventions("en_IE", "EUR", ("€{}", "EUR {}"), _DAY_FIRST),
    "DE": _Conventions("de_DE", "EUR", ("{} €", "{} EUR"), ("{dd}.{mm}.{y}", "{d} {month} {y}"), ".", ","),
    "FR": _Conventions("fr_FR", "EUR", ("{} €", "{} EUR"), ("{dd}/{mm}/{y}", "{d} {month} {y}"), " ", ","),
}
_MONTHS = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
}
_LAKH_GROUPS = re.compile(r"(?<=\d)(?=(?:\d\d)*\d{3}$)")


class HouseStyle(Record):
    country: Country
    language: str  # Of month names: "de" and "fr" have their own, any other takes English.
    money_pattern: str
    date_pattern: str

    @property
    def locale(self) -> str:
        return _CONVENTIONS[self.country].locale

    @property
    def currency(self) -> str:
        return _CONVENTIONS[self.country].currency

    @property
    def date_order(self) -> str | None:
        """Such as "DD/MM/YYYY", where day and month could be mistaken; a document must then print it."""
        if not self.date_pattern.startswith(("{dd}", "{mm}")) or "{mon}" in self.date_pattern:
            return None
        day, year = {"de": ("TT", "JJJJ"), "fr": ("JJ", "AAAA")}.get(self.language, ("DD", "YYYY"))
        return self.date_pattern.format(dd=day, mm="MM", y=year)

    def amount(self, value: Decimal) -> str:
        """Grouped, to two places, with no currency."""
        conventions = _CONVENTIONS[self.country]
        whole, _, cents = f"{abs(value):.2f}".partition(".")
        grouped = _LAKH_GROUPS.sub(",", whole) if self.country == "IN" else f"{int(whole):,}"
        return (
            f"{'-' if value < 0 else ''}{grouped.replace(',', conventions.group_mark)}{conventions.decimal_mark}{cents}"
        )

    def money(self, value: Decimal) -> str:
        sign_leads = value < 0 and " " not in self.money_pattern  # -$5.00, but USD -5.00
        return f"-{self.money(-value)}" if sign_leads else self.money_pattern.format(self.amount(value))

    def number(self, value: Decimal | int) -> str:
        """A quantity or a rate: never grouped, and with no trailing zeros."""
        return f"{Decimal(value).normalize():f}".replace(".", _CONVENTIONS[self.country].decimal_mark)

    def percent(self, value: Decimal | int) -> str:
        return self.number(value) + (" %" if self.country in ("DE", "FR") else "%")

    def day(self, when: date) -> str:
        month = _MONTHS.get(self.language, _MONTHS["en"]).split()[when.month - 1]
        day = f"{when.day}." if self.language == "de" else when.day
        return self.date_pattern.format(
            d=day, dd=f"{when.day:02}", mm=f"{when.month:02}", month=month, mon=month[:3], y=when.year
        )


def draw_country(rng: Random, language: str) -> Country:
    """A country whose paperwork may be in this language: "en", "hi", "de" or "fr"."""
    homes: dict[str, tuple[Country, ...]] = {"hi": ("IN",), "de": ("DE",), "fr": ("FR",)}
    return rng.choice(homes.get(language, ("IN", "IN", "IN", "US", "US", "GB", "IE", "DE", "FR")))


def draw_house_style(rng: Random, country: Country, language: str = "en") -> HouseStyle:
    conventions = _CONVENTIONS[country]
    return HouseStyle(
        country=country,
        language=language,
        money_pattern=rng.choice(conventions.signs),
        date_pattern=rng.choice(conventions.dates),
    )
