"""A register small enough to work on paper."""

import json
from datetime import date
from decimal import Decimal

import pytest

import clerkbench
from clerkbench.core.task import UnsolvableError
from clerkbench.env.older_environments import fixed_fields
from clerkbench.episodes.generate import make_episode
from clerkbench.tasks.ration.register_recovery.case import (
    CardTotals,
    RegisterCase,
    RegisterEntry,
    ShopQuarter,
    TareCircular,
    WeightCorrection,
)
from clerkbench.tasks.ration.register_recovery.task import TASK

A, B, C = "0911111111", "0922222222", "0933333333"
RIGHT = {A: [1, 4], B: [2, 5], C: [6, 7]}


def entry(number, wheat, rice, **marks):
    return RegisterEntry(
        number=number, day=date(2026, 1, number), wheat_kg=Decimal(wheat), rice_kg=Decimal(rice), **marks
    )


def card(number, wheat, rice):
    return CardTotals(number=number, head="Kavita Rai", drawals=2, wheat_kg=Decimal(wheat), rice_kg=Decimal(rice))


CASE = RegisterCase(
    language="en",
    register_layout="ruled",
    portal_layout="abstract",
    shop=ShopQuarter(
        number=1,
        dealer="Mohan",
        village="Pipra",
        district="Gaya",
        first_day=date(2026, 1, 1),
        last_day=date(2026, 3, 31),
    ),
    entries=(
        entry(1, "1.05", "2.05", in_bag=True),  # Before the circular: 1.00 and 2.00.
        entry(2, "3.00", "9.00", card_ending="2"),  # Corrected to 3.00 and 4.00.
        entry(3, "3.00", "4.00", cancelled=True),
        entry(4, "5.12", "7.12", in_bag=True),  # On the circular's first day: 5.00 and 7.00.
        entry(5, "8.00", "1.50"),
        entry(6, "2.20", "3.30", card_ending=C),
        entry(7, "4.40", "5.50", card_ending=C),
    ),
    corrections=(WeightCorrection(entry=2, grain="rice", kg=Decimal("4.00")),),
    cards=(card(A, "6.00", "9.00"), card(B, "11.00", "5.50"), card(C, "6.60", "8.80")),
    circular=TareCircular(layout="order", number=1, issued=date(2026, 1, 1), effective=date(2026, 1, 4), tare_g=120),
)
EPISODE = make_episode("paper", TASK, "medium", CASE)


def grade(cards):
    return clerkbench.grade(EPISODE, json.dumps({"cards": cards}))


def test_the_paper_case():
    assert json.loads(EPISODE.answer) == {"cards": RIGHT}
    traps = ("bag_tare", "cancelled_entry", "circular_tare", "corrected_weight", "partial_card")
    assert EPISODE.tags == tuple(f"trap:{kind}" for kind in traps)


@pytest.mark.parametrize(
    ("cards", "score", "mistakes"),
    [
        ({"09 1111 1111": ["4", 1.0], B: [5, 2], C: [7, 6]}, 1, []),
        ({A: [1, 4], B: [2, 5]}, 1, ["missing"]),  # C is given away: it earns nothing, but a pass needs it.
        ({C: [6, 7]}, 0, ["missing", "missing"]),
        (RIGHT | {B: [3, 5]}, 0.5, ["wrong_items"]),
        (RIGHT | {A: [1, 4, 4]}, 0.5, ["repeated"]),
        (RIGHT | {A: [True, 4]}, 0.5, ["wrong_items"]),
        (RIGHT | {B: [1, 4]}, 0, ["repeated", "wrong_items"]),
        (RIGHT | {"0944444444": [3]}, 1, ["extra"]),
        ({number: [1, 2, 3, 4, 5, 6, 7] for number in RIGHT}, 0, ["wrong_items"] * 3),
        ([[1, 4], [2, 5], [6, 7]], 0, ["wrong_type"]),
    ],
)
def test_scores_worked_on_paper(cards, score, mistakes):
    graded = grade(cards)
    assert (graded.score, [mistake.kind for mistake in graded.mistakes]) == (score, mistakes)
    assert graded.passed == (not mistakes)


def test_two_guesses_under_two_spellings_of_a_card_earn_nothing():
    assert grade({A: [1, 4], "09 1111 1111": [3, 5]}).score == 0


def test_a_sale_that_no_card_accounts_for_is_refused():
    with pytest.raises(UnsolvableError, match="more sales"):
        TASK.solve(CASE.model_copy(update={"entries": (*CASE.entries, entry(8, "9.99", "9.99"))}))


def test_a_readable_digit_decides_between_two_equal_entries():
    def with_twins(ending):
        entries = (entry(1, 1, 1, card_ending=ending), entry(2, 1, 1), entry(3, 2, 2), entry(4, 4, 4))
        return CASE.model_copy(update={"entries": entries, "corrections": (), "cards": (card(A, 3, 3), card(B, 5, 5))})

    assert TASK.answer(TASK.solve(with_twins("2"))) == {"cards": {A: [2, 3], B: [1, 4]}}
    with pytest.raises(UnsolvableError, match="More than one"):
        TASK.solve(with_twins(""))


def test_the_observation_is_the_printed_register():
    assert fixed_fields(TASK.name, CASE, EPISODE.documents) == {"dealer_log": EPISODE.documents}
