"""A shop's day as the templates' variables: each fact spelt as the papers spell it."""

from datetime import date
from decimal import Decimal
from typing import Any

from clerkbench.core.task import Record
from clerkbench.tasks import india
from clerkbench.tasks.ration.reconciliation.case import STANDING_SCALE, Claim, Correction, ShopDay, Withdrawal

_AADHAAR_SEPARATORS = {"epos": "", "csv": "", "chat": "", "daybook": "-"}  # A space in the other layouts.
_DATE_FORMATS = {"epos": "%d-%m-%Y", "daybook": "%d.%m.%Y", "typed": "%d.%m.%Y"}
_VOICES = 3


def view_day(case: ShopDay) -> dict[str, Any]:
    circular = case.circular
    return {
        "difficulty": case.difficulty,
        "layout": case.layout,
        "language": case.language,
        "standing": STANDING_SCALE,
        "circular": circular and _spelt(circular, case),
        "shop": case.shop,
        "day": _date(case.day, case),
        "opening_kg": _number(case.opening_kg),
        "roll": [_spelt(household, case) for household in case.roll],
        "log": [_entry(number, case) for number in range(1, len(case.log) + 1)],
        "dealer_totals": case.dealer_totals and _spelt(case.dealer_totals, case),
        "weighed": any(isinstance(entry, Claim) and entry.kg for entry in case.log),
        "any_drawn": any(household.drawn_kg for household in case.roll),
    }


def _entry(number: int, case: ShopDay) -> dict[str, Any]:
    entry = case.log[number - 1]
    hour, minute = divmod(entry.minute, 60)
    shown = _spelt(entry, case)
    shown.update(number=number, time=f"{hour:02d}:{minute:02d}", voice=minute % _VOICES)
    if isinstance(entry, Claim):
        shown["marked"] = bool(entry.home_shop or entry.part or entry.fingerprint_failed or entry.method == "manual")
    if isinstance(entry, Correction | Withdrawal):
        shown["target_kind"] = case.log[entry.target - 1].kind
    if isinstance(entry, Correction) and entry.field == "aadhaar":
        shown["value"] = _aadhaar(entry.value, case)
    if case.language == "hi" and "weight" in shown:
        shown["weight"] = india.devanagari_digits(shown["weight"])
    if case.language == "hi" and "name" in shown:
        # A respelt name has no Devanagari form, and stays whole in Latin letters.
        hindi = india.devanagari(shown["name"])
        shown["name"] = shown["name"] if any(word.isascii() for word in hindi.split()) else hindi
    return shown


def _spelt(record: Record, case: ShopDay) -> dict[str, Any]:
    shown = dict(vars(record))
    for name, value in shown.items():
        if isinstance(value, Decimal):
            shown[name] = _number(value) if value else None
        elif isinstance(value, date):
            shown[name] = _date(value, case)
    if "aadhaar" in shown:
        shown["aadhaar"] = _aadhaar(shown["aadhaar"], case)
    return shown


def _number(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _date(value: date, case: ShopDay) -> str:
    return value.strftime(_DATE_FORMATS.get(case.layout, "%d/%m/%Y"))


def _aadhaar(number: str, case: ShopDay) -> str:
    return india.in_fours(number, _AADHAAR_SEPARATORS.get(case.layout, " "))
