from datetime import date, datetime
from decimal import Decimal
from typing import get_args

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from clerkbench.grading.keys import CONFLICT, MISSING
from clerkbench.grading.values import NO_LOCALE, ValueKind, read_amount, read_date, read_value, same_value

LOCALES = ("en_IN", "en_US", "en_GB", "de_DE", "fr_FR", "de_CH", "hi_IN")
KINDS = get_args(ValueKind)

AMOUNTS = {
    "7250.40": ["7,250.40", "7.250,40 €", "7\u202f250,40", "CHF 7’250.40", "₹७,२५०.४०", "7250€40", "7.2504e3"],
    "7250.4": [Decimal("7250.4000000000005"), 7250.4, "**£7,250.40**", "Due: 7250.40 EUR.", "\\boxed{7{,}250.4}"],
    "-64.10": ["-64,10", "−64.10", "(64.10)", "$(64.10)", "64.10-", "(-) 64.10", "64.10 CR", "EUR -64,10", "-US$64.10"],
    "800": [800, "Rs.800/-", "रु. 800", "800,– €", "Fr. 800.-", "800 kg", "800 per year", "eight hundred", "800.00 Dr"],
    "2500": ["2.500,-", "2,500.-", "2.5k", "twenty-five hundred", "2.5 हज़ार", "Rp 2.500", "¥2,500"],
    "340000": ["3,40,000", "3.4 lakh", "₹3.4 लाख", "0,34 Mio.", "3 lakh 40 thousand", "Three Lakh Forty Thousand Only"],
    "25000000": ["₹2.5 Cr", "Rs 2.50 cr", "2.5 करोड़", "25.000.000"],
    "112.07": [
        "Rupees One Hundred and Twelve and Seven Paise Only",
        "INR One Hundred Twelve and Paise Seven",
        "one hundred twelve dollars and seven cents",
        "US Dollars One Hundred Twelve and 07/100",
    ],
    "0.375": ["0,375", "0.375", ".375", Decimal("0.375")],
    "1.375": [Decimal("1.375"), "KWD 1.375", "1,3750"],
}
DAYS = [
    *("2027-08-09", "2027/8/9", "20270809", "2027-08-09T23:10:00-07:00", "9th of August, 2027", "09-AUG-27"),
    *("Monday, Aug. 9, 2027", "9. August 2027", "le 9 août 2027", "९ अगस्त २०२७", "०९/०८/२०२७", "Date: 9 Aug '27"),
    datetime(2027, 8, 9, 5),
]


@pytest.mark.parametrize(("value", "spelling"), [(value, one) for value, many in AMOUNTS.items() for one in many])
def test_an_amount_with_one_meaning_reads_alike_everywhere(value, spelling):
    assert {read_amount(spelling, locale) for locale in (*LOCALES, NO_LOCALE)} == {Decimal(value)}


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "12,34,5",
            "1.234.5",
            "8O0",
            "80 or 90",
            "80-90",
            "70 + 10",
            "$80 $90",
            "--80",
            "(80",
            "about 80",
            "ca. 80",
            "80²",
        ),
        *("2 quintals", "80 g", "five six", "thousand", "lakh 5", "two lakh three lakh", "NaN", "1e99", "9" * 5000),
        *(True, [80], float("inf"), Decimal("NaN"), Decimal("1e999999")),
    ],
    ids=lambda spelling: str(spelling)[:20],
)
def test_a_malformed_amount_is_refused(spelling):
    assert read_amount(spelling, "en_IN") is None


@pytest.mark.parametrize("spelling", DAYS)
def test_a_date_with_one_meaning_reads_alike_everywhere(spelling):
    assert {read_date(spelling, locale) for locale in (*LOCALES, NO_LOCALE)} == {date(2027, 8, 9)}


@pytest.mark.parametrize(
    "spelling", ["August 2027", "9 August", "2027-02-29", "31/06/2027", "2027-13-01", "46608", "9 or 10 Aug 2027"]
)
def test_an_incomplete_or_impossible_date_is_refused(spelling):
    assert read_date(spelling, "en_GB") is None


@pytest.mark.parametrize(
    ("kind", "spelling", "readings"),
    [
        ("amount", "7,250", {"en_US": "7250", "de_DE": "7.250", "fr_FR": "7.250", NO_LOCALE: "None"}),
        ("amount", "7.250", {"en_IN": "7.250", "de_DE": "7250", "de_CH": "7.250", NO_LOCALE: "None"}),
        ("date", "09/08/2027", {"en_IN": "2027-08-09", "en_US": "2027-09-08", NO_LOCALE: "None"}),
        ("date", "09.08.2027", {"de_DE": "2027-08-09", NO_LOCALE: "2027-08-09"}),
        ("date", "19/08/2027", {"en_US": "2027-08-19", NO_LOCALE: "2027-08-19"}),
        ("date", "08/19/2027", {"de_DE": "2027-08-19", NO_LOCALE: "2027-08-19"}),
        ("date", "08.19.2027", {"en_US": "2027-08-19", "de_DE": "None", NO_LOCALE: "None"}),
        ("date", "09/08/58", {"en_IN": "1958-08-09"}),
        ("date", "9 listopad 2027", {"pl_PL": "2027-11-09", "hr_HR": "2027-10-09", "en_US": "None"}),
    ],
)
def test_the_locale_settles_what_is_ambiguous(kind, spelling, readings):
    assert {locale: str(read_value(kind, spelling, locale)) for locale in readings} == readings


def test_the_key_never_settles_it_and_is_not_read_by_the_locale():
    assert not same_value("date", date(2027, 9, 8), "09/08/2027", "en_IN")
    assert not same_value("amount", "7.250", "7.250", "de_DE")
    assert same_value("amount", "7.250", "7,25", "de_DE")


def test_only_float_noise_is_rounded():
    assert same_value("amount", "0.10", 100.1 - 100, "en_US")
    assert not any(same_value("amount", "0.10", Decimal(near), "en_US") for near in ("0.101", "0.10000001"))


@pytest.mark.parametrize(
    ("kind", "expected", "right", "wrong"),
    [
        ("identifier", "AB-0071", ["ab-0071", "#AB-0071", "Invoice No. AB‑0071"], ["AB0071", "AB-71", "AB/0071"]),
        ("identifier", "0071", ["Nr. 0071", "००७१"], [71, "71"]),
        ("identifier", "NO-71", ["no-71"], ["71"]),
        ("identifier", "471102", [471102], ["471,102"]),
        ("account", "NL91ABNA0417164300", ["IBAN nl91 abna 0417 1643 00"], ["NL91 **** 4300", "NL91ABNAO417164300"]),
        ("account", "999912345678", ["9999-1234-5678", 999912345678], ["XXXX XXXX 5678"]),
        ("bic", "ABNANL2A", ["ABNANL2AXXX", "SWIFT: abna nl 2a"], ["ABNANL2A123"]),
        ("phone", "9123456780", ["+91 91234 56780", "091234-56780", 919123456780], ["+44 9123456780", "23456780"]),
        ("name", "Roy & Sons Pvt Ltd", ["M/s ROY AND SONS PRIVATE LIMITED."], ["Roy & Sons", "Roy & Sons LLP"]),
        ("name", "Müller Frères S.A.R.L.", ["Mueller Freres SARL"], ["Müller Frères SA"]),
        ("name", "सीता देवी", ["श्रीमती सीता देवी"], ["सती देव"]),
        ("terms", "Net 45", ["n/45", "45 Tage netto", "Paiement à 45 jours", 45], ["45 days EOM", "Net 45 or 60"]),
        ("terms", "1.5/10 Net 45", ["1,5 % Skonto binnen 10 Tagen, 45 Tage netto"], ["Net 45", "2/10 Net 45"]),
        ("terms", "Due on receipt", ["sofort fällig", "Payable à réception", "Net 0"], ["Not due on receipt"]),
        ("state", "Bihar", ["10-Bihar", "BIHAR (10)", "बिहार", 10], ["Bihar (09)", "UP"]),
        ("text", "semi_pucca", ["Semi-Pucca", "semi pucca"], ["pucca"]),
        ("text", "none", ["None"], [None]),
        ("text", "EUR", ["€", "Euro"], ["$"]),
        ("boolean", False, [False, "No", "false", 0], [True, None, "", "maybe"]),
        ("amount", 1, ["1.00"], [True]),
        ("amount", 0, ["-0,00", "zero"], [None, "Nil", "-", False]),
        ("amount", None, [None, "N/A", "Nil", "—", "", "Not stated."], [0, "0", False, [], "NaN"]),
    ],
)
def test_spellings_of_one_value(kind, expected, right, wrong):
    assert [given for given in right + wrong if same_value(kind, expected, given, "en_IN")] == right


@pytest.mark.parametrize("kind", KINDS)
def test_an_omitted_or_hedged_key_matches_nothing(kind):
    for given_value in (MISSING, CONFLICT, ["1"], {"value": "1"}):
        assert read_value(kind, given_value, "en_IN") is None
        assert not same_value(kind, None, given_value, "en_IN")


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from(LOCALES), st.sampled_from(["EUR", "INR", "USD", "CHF"]))
def test_money_reads_back_as_each_locale_prints_it(amount, locale, currency):
    for style in ("standard", "accounting"):
        assert read_amount(format_currency(amount, currency, locale=locale, format_type=style), locale) == amount


@given(st.dates(date(1950, 1, 1), date(2049, 12, 31)), st.sampled_from(LOCALES))
def test_dates_read_back_as_each_locale_prints_them(day, locale):
    for style in ("short", "medium", "long", "full"):
        assert read_date(format_date(day, style, locale), locale) == day


fragments = st.sampled_from([*"0159.,-/()' %€e:*²१\ud800", "lakh", "cr", "and", "one", "paise", "mai", "net", "/100"])


@given(st.lists(fragments, max_size=12).map("".join) | st.text() | st.floats() | st.integers())
def test_any_value_reads_as_something_comparable(value):
    for kind in KINDS:
        assert len({read_value(kind, value, "de_DE"), read_value(kind, value, "de_DE")}) == 1


@pytest.mark.parametrize(
    ("kind", "right", "spellings", "others"),
    [
        ("amount", "6000", ["6000 annually", "Rs 6000 a year", "6000 (yearly)"], ["6000 monthly", "6000 per month"]),
        (
            "amount",
            "31.50",
            ["31.50 € TTC", "31,50 € H.T.", "31,50 EUR inkl. MwSt.", "31.50 (incl. VAT)"],
            ["31.50 + VAT"],
        ),
        (
            "date",
            "2026-03-29",
            ["29 maart 2026", "29 de marzo de 2026", "29 marca 2026", "29 марта 2026"],
            ["29 mei 2026"],
        ),
        ("date", "2026-11-02", ["2 novembro 2026"], ["2 listopada 2026"]),
    ],
)
def test_a_value_may_be_copied_as_printed(kind, right, spellings, others):
    assert [text for text in spellings + others if same_value(kind, right, text, "und")] == spellings
