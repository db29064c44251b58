"""A user's mistake, as opposed to ours."""

from collections.abc import Collection
from difflib import get_close_matches
from importlib.util import find_spec
from numbers import Integral


class InputError(ValueError):
    """Bad arguments or input. The message says what is wrong and how to mend it; commands exit 2."""


def one_of(what: str, given: str, choices: Collection[str]) -> str:
    """The choice that `given` names, whatever its letter case."""
    for choice in choices:
        if choice.casefold() == str(given).strip().casefold():
            return choice
    close = get_close_matches(str(given), choices, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(f"Unknown {what} {given!r}.{hint} Choose from: {', '.join(choices)}.")


def whole_number(what: str, given: object) -> int:
    """A plain int, also for one of numpy's."""
    if isinstance(given, bool) or not isinstance(given, Integral):
        raise InputError(f"The {what} must be a whole number, not {given!r}.")
    return int(given)


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        raise InputError(f"This needs the '{extra}' extra. In the ClerkBench checkout, run: pip install \".[{extra}]\"")
