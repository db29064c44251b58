"""Comparing values by meaning. Every grader does it through here."""

from collections.abc import Callable, Hashable
from decimal import Decimal
from typing import Literal

from clerkbench.grading.values.addresses import read_address
from clerkbench.grading.values.amounts import read_amount
from clerkbench.grading.values.currencies import is_that_currency, read_currency, read_usual_currency
from clerkbench.grading.values.dates import read_date
from clerkbench.grading.values.identifiers import read_account, read_bic, read_identifier, read_phone
from clerkbench.grading.values.locales import NO_LOCALE
from clerkbench.grading.values.names import is_that_name, read_name
from clerkbench.grading.values.states import read_state
from clerkbench.grading.values.terms import read_terms
from clerkbench.grading.values.text import is_absent, read_boolean, read_text

__all__ = ["NO_LOCALE", "ValueKind", "is_absent", "meaning_of", "read_amount", "read_date", "read_value", "same_value"]

ValueKind = Literal[
    "amount", "date", "identifier", "account", "bic", "phone", "name", "terms", "state", "text", "boolean",
    "address", "currency",
]  # fmt: skip

_READERS: dict[ValueKind, Callable[[object, str], Hashable | None]] = {
    "amount": read_amount,
    "date": read_date,
    "identifier": read_identifier,
    "account": read_account,
    "bic": read_bic,
    "phone": read_phone,
    "name": read_name,
    "terms": read_terms,
    "state": read_state,
    "text": read_text,
    "boolean": read_boolean,
    "address": read_address,
    "currency": read_currency,
}
# For these kinds, an answer can be right though it does not read quite as the key does.
_LOOSER_MATCHES = {"name": is_that_name, "currency": is_that_currency}


def read_value(kind: ValueKind, given: object, locale: str) -> Hashable | None:
    """A form that is equal for all spellings of one value, or None if `given` cannot be read as this kind."""
    return _READERS[kind](given, locale)


def meaning_of(kind: ValueKind, given: object, locale: str) -> Hashable | None:
    """For comparing two answers with no key: `read_value`, but a shared sign such as $ has its usual meaning."""
    return read_usual_currency(given, locale) if kind == "currency" else read_value(kind, given, locale)


def same_value(kind: ValueKind, expected: object, given: object, locale: str) -> bool:
    """`expected` is canonical (1234.5, 2026-04-03), or None for absent. Only `given` is read by the locale."""
    if expected is None:
        return is_absent(given)
    if kind == "amount" and isinstance(expected, str):
        expected = Decimal(expected)
    alike = type(given) is type(expected) or (type(given) is int and type(expected) is Decimal)
    if alike and given == expected:
        return True
    if matches := _LOOSER_MATCHES.get(kind):
        return matches(expected, given, locale)
    read = _READERS[kind]
    value = read(given, locale)
    return value is not None and value == read(expected, locale)
