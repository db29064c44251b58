"""Identifiers and printing, checked against independent libraries."""

from datetime import date
from decimal import Decimal
from random import Random
from typing import get_args

import pytest
from babel.numbers import format_decimal
from stdnum import bic, iban
from stdnum.eu import vat as eu_vat
from stdnum.gb import vat as gb_vat
from stdnum.in_ import gstin
from stdnum.us import ein, rtn

from clerkbench.tasks.invoices.house_style import HouseStyle, draw_house_style
from clerkbench.tasks.invoices.parties import Country, draw_accounts, draw_firms

COUNTRIES = get_args(Country)


@pytest.mark.parametrize("country", COUNTRIES)
def test_identifiers_pass_their_checksums(country):
    rng = Random(1)
    for _ in range(10):
        for firm in draw_firms(rng, country, 16):
            assert {"IN": gstin, "US": ein, "GB": gb_vat}.get(country, eu_vat).is_valid(firm.tax_id)
        for account in draw_accounts(rng, country, 3):
            assert bic.is_valid(account.bic)
            assert country in ("IN", "US") or iban.is_valid(account.number)
            assert country != "US" or rtn.is_valid(account.branch)


@pytest.mark.parametrize("country", COUNTRIES)
@pytest.mark.parametrize("amount", ["0.5", "999", "1000", "-123456.78", "123456789.01"])
def test_amounts_are_grouped_as_the_locale_has_it(country, amount):
    style = draw_house_style(Random(1), country)
    pattern = "#,##,##0.00" if country == "IN" else "#,##0.00"
    expected = format_decimal(Decimal(amount), pattern, locale=style.locale)
    assert style.amount(Decimal(amount)) == " ".join(expected.split())


@pytest.mark.parametrize(
    ("language", "pattern", "printed", "order"),
    [
        ("en", "{mm}/{dd}/{y}", "03/04/2026", "MM/DD/YYYY"),
        ("de", "{dd}.{mm}.{y}", "04.03.2026", "TT.MM.JJJJ"),
        ("de", "{d} {month} {y}", "4. März 2026", None),
        ("en", "{dd}-{mon}-{y}", "04-Mar-2026", None),
    ],
)
def test_a_date_that_could_be_misread_comes_with_its_order(language, pattern, printed, order):
    style = HouseStyle(country="DE", language=language, money_pattern="{}", date_pattern=pattern)
    assert (style.day(date(2026, 3, 4)), style.date_order) == (printed, order)
