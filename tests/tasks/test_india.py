from decimal import Decimal
from random import Random

import pytest
from stdnum.in_ import aadhaar

from clerkbench.tasks import india


def test_aadhaar_numbers_start_9999_and_pass_their_check():
    rng = Random(1)
    numbers = [india.draw_aadhaar(rng) for _ in range(200)]
    assert all(number.startswith("9999") and aadhaar.is_valid(number) for number in numbers)


def test_every_name_and_place_of_the_hindi_belt_has_a_devanagari_form():
    rng = Random(1)
    words = [word for state in india.HINDI_STATES for word in (state.name, *state.districts, *state.villages)]
    for religion in ("hindu", "muslim", "christian", "sikh", "buddhist", "jain", "parsi"):
        for gender in ("male", "female"):
            words += [india.draw_name(rng, india.HINDI_STATES[0], gender, religion) for _ in range(300)]
    assert [word for word in words if any(c.isascii() and c != " " for c in india.devanagari(word))] == []


@pytest.mark.parametrize(
    ("amount", "printed"),
    [(999, "999"), (1000, "1,000"), (100000, "1,00,000"), (Decimal("-12345678.50"), "-1,23,45,678.50")],
)
def test_digits_are_grouped_in_lakhs_and_crores(amount, printed):
    assert india.group_digits(amount) == printed
