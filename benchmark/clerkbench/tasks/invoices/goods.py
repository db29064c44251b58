"""The raw stuff of a document: goods, charges, tax rates, serial numbers and dates."""

import tomllib
from datetime import date, timedelta
from decimal import Decimal
from importlib.resources import files
from random import Random
from typing import NamedTuple

from clerkbench.tasks.invoices.arithmetic import Adjustment, GoodsLine, Regime, add_up
from clerkbench.tasks.invoices.house_style import HouseStyle
from clerkbench.tasks.invoices.parties import Country


class _Article(NamedTuple):
    """A row of goods.toml."""

    english: str
    german: str
    french: str
    unit: str
    cents: int  # Its usual price.
    tax_class: str
    duty_cents: int


_TRADES = tomllib.loads(files(__package__).joinpath("goods.toml").read_text(encoding="utf-8"))
_RUPEES_PER_DOLLAR = 40  # At local prices.

# Class A is the standard rate and class B the reduced one.
TAX_RATES: dict[Country, dict[str, Decimal]] = {
    "IN": {"A": Decimal(18), "B": Decimal(5)},
    "US": {"A": Decimal("8.25"), "B": Decimal("2.25")},
    "GB": {"A": Decimal(20), "B": Decimal(5)},
    "IE": {"A": Decimal(23), "B": Decimal("13.5")},
    "DE": {"A": Decimal(19), "B": Decimal(7)},
    "FR": {"A": Decimal(20), "B": Decimal("5.5")},
}


def regime_for(country: Country, supplier_state: str, place_of_supply: str) -> Regime:
    if country == "IN":
        return "CGST+SGST" if supplier_state == place_of_supply else "IGST"
    return "sales tax" if country == "US" else "VAT"


def draw_lines(
    rng: Random, style: HouseStyle, count: int, *, most: int = 24, mixed: bool = False, excise: bool = False
) -> list[GoodsLine]:
    """Up to 14 lines of one trade if `mixed`, which has both tax classes; else up to 8, all of class A."""
    trade = "drinks" if excise else rng.choice(("catering", "office", "farm"))
    articles = [_Article(*row) for row in _TRADES[trade]]
    standard = [article for article in articles if article.tax_class == "A"]
    reduced = [article for article in articles if article.tax_class == "B"]
    reduced_count = rng.randint(max(1, count - len(standard)), min(len(reduced), count - 2)) if mixed else 0
    chosen = rng.sample(standard, count - reduced_count) + rng.sample(reduced, reduced_count)
    rng.shuffle(chosen)
    prefix = "".join(rng.sample("BCDFGHKLMNPRTVW", 2))
    return [
        GoodsLine(
            code=f"{prefix}{serial}",
            description={"de": article.german, "fr": article.french}.get(style.language, article.english),
            quantity=Decimal(rng.randint(2, most)),
            unit=article.unit,
            price=draw_money(rng, style, article.cents * 8 // 10, article.cents * 13 // 10),
            rate=TAX_RATES[style.country][article.tax_class],
            duty=Decimal(article.duty_cents).scaleb(-2),
        )
        for serial, article in zip(rng.sample(range(100, 1000), count), chosen, strict=True)
    ]


def draw_money(rng: Random, style: HouseStyle, least_cents: int, most_cents: int) -> Decimal:
    scale = _RUPEES_PER_DOLLAR if style.country == "IN" else 1
    return Decimal(rng.randint(least_cents * scale, most_cents * scale)).scaleb(-2)


def draw_adjustments(rng: Random, style: HouseStyle, lines: list[GoodsLine]) -> tuple[Adjustment, ...]:
    """Perhaps a charge and perhaps an allowance, both of class A, and the allowance small beside its goods."""
    rate = TAX_RATES[style.country]["A"]
    goods = add_up(line.amount for line in lines if line.rate == rate)
    charge = Adjustment(reason=rng.choice(("freight", "packing")), amount=draw_money(rng, style, 900, 9000), rate=rate)
    allowance = Adjustment(reason="rebate", amount=-Decimal(int(goods) * rng.randint(3, 9) // 100 + 1), rate=rate)
    return tuple(each for each in (charge, allowance) if rng.randrange(2))


def draw_day(rng: Random) -> date:
    return date(2025, 11, 1) + timedelta(rng.randrange(400))


def draw_serials(rng: Random, prefix: str, day: date, count: int = 1) -> list[str]:
    """Rising numbers of one series, in one of the shapes that offices use."""
    shape = rng.choice(("{p}-{n}", "{p}-{y}-{n:05}", "{p}/{y}/{n}", "{p}{n:06}", "{y}-{p}-{n}", "{p}/{n}/{yy}"))
    first = rng.randint(120, 9000)
    serials = sorted(rng.sample(range(first, first + 90), count))
    return [shape.format(p=prefix, y=day.year, yy=day.year % 100, n=serial) for serial in serials]
