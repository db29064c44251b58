"""A shop's day as the templates' variables: each fact spelt as the papers spell it."""

from datetime import date
from decimal import Decimal
from typing import Any

from clerkbench.core.task import Record
from clerkbench.tasks import india
from clerkbench.tasks.ration.reconciliation.case import STANDING_SCALE, Claim, Correction, ShopDay, Withdrawal

_AADHAAR_SEPARATORS = {"epos": "", "csv": "", "chat": "", "daybook": "-"}  # A space in the other layouts.
_DATE_FORMATS = {"epos": "%d-%m-%Y", "daybook": "%d.%m.%Y", "typed": "%d.%m.%Y"}
_VOICES = 3  # Wordings to vary between. The minute picks one, so that the case need not store it.


def view_day(case: ShopDay) -> dict[str, Any]:
    layout = case.layout
    return {
        "difficulty": case.difficulty,
        "layout": layout,
        "language": case.language,
        "standing": STANDING_SCALE,
        "circular": case.circular and _spell_fields(case.circular, layout),
        "shop": case.shop,
        "day": _spell_date(case.day, layout),
        "opening_kg": spell_number(case.opening_kg),
        "roll": [_spell_fields(household, layout) for household in case.roll],
        "log": [_view_entry(case, number) for number in range(1, len(case.log) + 1)],
        "dealer_totals": case.dealer_totals and _spell_fields(case.dealer_totals, layout),
        "weighed": any(isinstance(entry, Claim) and entry.kg for entry in case.log),
        "any_drawn": any(household.drawn_kg for household in case.roll),
    }


def _view_entry(case: ShopDay, number: int) -> dict[str, Any]:
    entry = case.log[number - 1]
    hour, minute = divmod(entry.minute, 60)
    shown = _spell_fields(entry, case.layout)
    shown.update(number=number, time=f"{hour:02d}:{minute:02d}", voice=minute % _VOICES)
    if isinstance(entry, Claim):
        shown["marked"] = bool(entry.home_shop or entry.part or entry.fingerprint_failed or entry.method == "manual")
    if isinstance(entry, Correction | Withdrawal):
        shown["target_kind"] = case.log[entry.target - 1].kind
    if isinstance(entry, Correction) and entry.field == "aadhaar":
        shown["value"] = _spell_aadhaar(entry.value, case.layout)
    if case.language == "hi" and "weight" in shown:
        shown["weight"] = india.devanagari_digits(shown["weight"])
    if case.language == "hi" and "name" in shown:
        shown["name"] = _spell_in_hindi(shown["name"])
    return shown


def _spell_fields(record: Record, layout: str) -> dict[str, Any]:
    """The record's fields, with numbers and dates as text. A zero becomes None."""
    shown = dict(vars(record))
    for name, value in shown.items():
        if isinstance(value, Decimal):
            shown[name] = spell_number(value) if value else None
        elif isinstance(value, date):
            shown[name] = _spell_date(value, layout)
    if "aadhaar" in shown:
        shown["aadhaar"] = _spell_aadhaar(shown["aadhaar"], layout)
    return shown


def _spell_in_hindi(name: str) -> str:
    """A respelt name has no Devanagari form, and stays whole in Latin letters."""
    hindi = india.devanagari(name)
    return name if any(word.isascii() for word in hindi.split()) else hindi


def spell_number(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _spell_date(value: date, layout: str) -> str:
    return value.strftime(_DATE_FORMATS.get(layout, "%d/%m/%Y"))


def _spell_aadhaar(number: str, layout: str) -> str:
    return india.in_fours(number, _AADHAAR_SEPARATORS.get(layout, " "))
