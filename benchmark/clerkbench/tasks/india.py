"""Indian places, names and numbers for invented people. The word lists are in india.toml."""

import re
import tomllib
from collections.abc import Sequence
from decimal import Decimal
from importlib.resources import files
from random import Random
from typing import NamedTuple

from stdnum import verhoeff


class State(NamedTuple):
    name: str
    code: str
    region: str
    districts: tuple[str, ...]
    villages: tuple[str, ...]


class Place(NamedTuple):
    state: State
    district: str
    village: str


_DEVANAGARI: dict[str, str] = {}


def _words(listing: str) -> tuple[str, ...]:
    """The Latin forms in "Gaya/गया, Siwan/सीवान". The Devanagari ones are kept for `devanagari`."""
    pairs = [item.strip().partition("/") for item in listing.split(",")]
    _DEVANAGARI.update({latin: hindi for latin, _, hindi in pairs if hindi})
    return tuple(latin for latin, _, _ in pairs)


_DATA = tomllib.loads(files(__package__).joinpath("india.toml").read_text(encoding="utf-8"))
_NAMES = {group: {kind: _words(names) for kind, names in lists.items()} for group, lists in _DATA["names"].items()}
STATES = tuple(
    State(_words(name)[0], state["code"], state["region"], _words(state["districts"]), _words(state["villages"]))
    for name, state in _DATA["states"].items()
)
SECOND_NAMES = dict(zip(("female", "male"), _words(_DATA["second_names"]), strict=True))
HINDI_STATES = tuple(state for state in STATES if state.region == "hindi")


def draw_place(rng: Random, states: Sequence[State] = STATES) -> Place:
    state = rng.choice(states)
    return Place(state, rng.choice(state.districts), rng.choice(state.villages))


def draw_given_name(rng: Random, state: State, gender: str, religion: str = "hindu") -> str:
    """`gender` is "male" or "female"; `religion` is "hindu", or one that has names of its own in india.toml."""
    return rng.choice(_names(state, religion)[gender])


def draw_surname(rng: Random, state: State, religion: str = "hindu") -> str:
    """A surname that suits any gender and caste, so that a household can share it."""
    return rng.choice(_names(state, religion)["surnames"])


def draw_name(rng: Random, state: State, gender: str, religion: str = "hindu") -> str:
    return f"{draw_given_name(rng, state, gender, religion)} {draw_surname(rng, state, religion)}"


def _names(state: State, religion: str) -> dict[str, tuple[str, ...]]:
    return _NAMES[state.region if religion == "hindu" else religion]


def devanagari(name: str) -> str:
    """A name or place of the Hindi belt in Devanagari. A word with no known form stays as it is."""
    return _DEVANAGARI.get(name) or " ".join(_DEVANAGARI.get(word, word) for word in name.split(" "))


def draw_aadhaar(rng: Random) -> str:
    """Twelve digits that start 9999 and end in their Verhoeff check digit."""
    while True:
        if number := _with_check_digit(f"9999{rng.randrange(10**7):07d}"):
            return number


def similar_aadhaar(rng: Random, original: str) -> str:
    """Another valid number, which differs in one digit and the check digit."""
    while True:
        place = rng.randrange(4, 11)
        number = _with_check_digit(f"{original[:place]}{rng.randrange(10)}{original[place + 1 : 11]}")
        if number and number != original:
            return number


def _with_check_digit(body: str) -> str | None:
    number = body + str(verhoeff.calc_check_digit(body))
    return None if number == number[::-1] else number  # No Aadhaar number is a palindrome.


def draw_ration_card(rng: Random, state: State) -> str:
    """Ten digits that start with the state's code."""
    return f"{state.code}{rng.randrange(10**7, 10**8)}"


def in_fours(number: str, separator: str = " ") -> str:
    """9999 1234 5678, as an Aadhaar number is printed."""
    return separator.join(number[start : start + 4] for start in range(0, len(number), 4))


def group_digits(amount: int | Decimal) -> str:
    """12,34,567.50: thousands, then lakhs and crores. Decimal places stay as given."""
    whole, point, fraction = f"{Decimal(amount):f}".partition(".")
    return re.sub(r"(?<=\d)(?=(?:\d\d)*\d{3}$)", ",", whole) + point + fraction


_DIGITS = str.maketrans("0123456789", "०१२३४५६७८९")


def devanagari_digits(text: str) -> str:
    return text.translate(_DIGITS)
