"""Two days worked out on paper, what wrong answers to them score, and a sample of generated days."""

import json
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import pairwise

import pytest
from pydantic import ValidationError
from stdnum.in_ import aadhaar

import clerkbench
from clerkbench.core.episode import DIFFICULTIES
from clerkbench.core.jsontext import to_json
from clerkbench.env.older_environments import changing_fields, fixed_fields
from clerkbench.episodes.generate import make_episode
from clerkbench.episodes.render import shipped_templates
from clerkbench.episodes.stored import case_of
from clerkbench.tasks.ration.reconciliation.case import ShopDay
from clerkbench.tasks.ration.reconciliation.generate import CIRCULAR_LAYOUTS, LOG_LAYOUTS
from clerkbench.tasks.ration.reconciliation.task import TASK

ASHA, BHOLA, KAMLA, MOHAN, GHOST, VISITOR = (f"99990000000{digit}" for digit in range(1, 7))
ROLL = [(ASHA, "Asha Devi", "AAY", 2), (BHOLA, "Bhola Rai", "PHH", 4), (KAMLA, "Kamla Devi", "PHH", 6)]
ROLL += [(MOHAN, "Mohan Rai", "PHH", 1)]


def claim(number, category, members, kg, method="fingerprint", **more):
    facts = {"aadhaar": number, "name": "Usha Rana", "category": category, "members": members, "kg": kg}
    return {"kind": "claim", **facts, "method": method, **more}


def notice(number, event, effective):
    return {"kind": "notice", "aadhaar": number, "name": "Usha Rana", "event": event, "effective": effective}


def correction(target, field, value):
    return {"kind": "correction", "target": target, "field": field, "value": value}


def withdrawal(target):
    return {"kind": "withdrawal", "target": target}


def circular(effective, **changes):
    return {"layout": "order", "number": 101, "issued": "2025-02-20", "effective": effective, "changes": changes}


def day(*log, drawn_by_kamla=0, **more):
    roll = [dict(zip(("aadhaar", "name", "category", "members"), row, strict=True), card="0912345678") for row in ROLL]
    roll[2]["drawn_kg"] = drawn_by_kamla
    papers = {
        "difficulty": "hard",
        "layout": "register",
        "language": "en",
        "shop": {"number": "0912345", "dealer": "Anil Rai", "village": "Sarai", "district": "Gonda", "state": "UP"},
        "day": date(2025, 3, 10),
        "circular": None,
        "opening_kg": 1000,
        "roll": roll,
        "log": [{"minute": 540 + index, **entry} for index, entry in enumerate(log)],
    }
    return ShopDay(**papers | more)


def records(case):
    return [tuple(record) for record in TASK.solve(case).records]


# Due: 35 + 20 + 0 + 0 + 15 = 70 kg. Closing: 1000 + 200 - 70 - 7.5 = 1122.5 kg.
PLAIN_DAY = day(
    claim(ASHA, "AAY", 2, 35),
    claim(BHOLA, "PHH", 6, 30, "otp"),
    claim(GHOST, "PHH", 5, 25),
    {"kind": "receipt", "challan": 1, "weight": 200},
    claim(BHOLA, "PHH", 4, 20, "iris"),
    claim(VISITOR, "PHH", 3, 15, "manual", home_shop="0954321"),
    {"kind": "spoilage", "weight": "7.5"},
    dealer_totals={"issued_kg": 125, "closing_kg": "1067.5"},
)
FIELDS = ("aadhaar_id", "category", "members", "wheat_kg", "auth_method", "is_ghost", "is_duplicate")
RECORDS = [
    dict(zip(FIELDS, row, strict=True))
    for row in [
        (ASHA, "AAY", 2, 35, "fingerprint", False, False),
        (BHOLA, "PHH", 4, 20, "otp", False, False),
        (GHOST, "PHH", 5, 0, "fingerprint", True, False),
        (BHOLA, "PHH", 4, 0, "iris", False, True),
        (VISITOR, "PHH", 3, 15, "manual", False, False),
    ]
]
STOCK = {"stock_opening_kg": 1000, "stock_closing_kg": 1122.5, "total_distributed_kg": 70, "spoilage_kg": 7.5}
RIGHT = {"reconciled_records": RECORDS, **STOCK, "fraud_ids": [GHOST]}


def grade(answer):
    return clerkbench.grade(make_episode("paper", TASK, "hard", PLAIN_DAY), json.dumps(answer))


def test_the_answer_worked_on_paper_passes():
    assert grade(RIGHT).passed


def test_a_day_of_second_thoughts_worked_on_paper():
    case = day(
        claim(GHOST, "PHH", 4, 20),  # 1: Bhola's, after entries 5 and 9; 3 members x 3 kg.
        claim(ASHA, "AAY", 2, 8, part=True),
        claim(KAMLA, "PHH", 6, 30),  # 3: void.
        withdrawal(3),
        correction(1, "aadhaar", VISITOR),
        claim(ASHA, "AAY", 2, 15, "otp", part=True),  # Only 20 - 8 is left.
        claim(ASHA, "AAY", 2, 35, "iris"),
        claim(KAMLA, "PHH", 6, 30, "otp"),  # 6 x 3 kg, less 5 drawn earlier.
        correction(5, "aadhaar", BHOLA),
        notice(BHOLA, "death", "2025-03-01"),
        notice(KAMLA, "cancellation", "2025-03-01"),
        withdrawal(11),
        claim(MOHAN, "PHH", 1, 5, "otp"),
        notice(MOHAN, "death", "2025-02-01"),
        {"kind": "receipt", "challan": 1, "weight": "10.13", "unit": "quintal", "bags": 21},
        correction(15, "bags", "20"),  # 1013 - 20 x 0.5 = 1003 kg.
        {"kind": "share", "percent": "1.5", "target": 15},  # 15.045, so 15.05 kg.
        {"kind": "share", "percent": "0.25"},  # 2.5 kg.
        {"kind": "spoilage", "weight": "0.1", "unit": "quintal"},
        {"kind": "spoilage", "weight": 9, "commodity": "rice"},
        {"kind": "receipt", "challan": 2, "weight": 500, "commodity": "rice"},
        drawn_by_kamla=5,
        circular=circular("2025-03-01", aay_kg=20, phh_kg=3, tare_kg="0.5"),
    )
    assert records(case) == [
        (BHOLA, "PHH", 3, 9, "fingerprint", False, False),
        (ASHA, "AAY", 2, 8, "fingerprint", False, False),
        (ASHA, "AAY", 2, 12, "otp", False, False),
        (ASHA, "AAY", 2, 0, "iris", False, True),
        (KAMLA, "PHH", 6, 13, "otp", False, False),
        (MOHAN, "PHH", 0, 0, "otp", True, False),
    ]
    solution = TASK.solve(case)
    assert solution.fraud_ids == (MOHAN,)
    assert list(solution.stock.values()) == [1000, Decimal("1933.45"), 42, Decimal("27.55")]


def test_a_ghost_that_claims_twice_is_no_duplicate_and_is_listed_once():
    case = day(claim(GHOST, "AAY", 3, 35), claim(GHOST, "AAY", 3, 35))
    assert records(case) == [(GHOST, "AAY", 3, 0, "fingerprint", True, False)] * 2
    assert TASK.solve(case).fraud_ids == (GHOST,)


def test_withdrawing_a_void_or_a_correction_restores_the_claim_as_written():
    log = [claim(ASHA, "AAY", 2, 35), withdrawal(1), correction(1, "method", "otp"), claim(ASHA, "AAY", 2, 35, "iris")]
    assert records(day(*log, withdrawal(2), withdrawal(3))) == [
        (ASHA, "AAY", 2, 35, "fingerprint", False, False),
        (ASHA, "AAY", 2, 0, "iris", False, True),
    ]


@pytest.mark.parametrize(("effective", "in_force"), [("2025-03-10", True), ("2025-03-11", False)])
def test_circulars_and_notices_act_from_their_day_on(effective, in_force):
    log = [claim(BHOLA, "PHH", 4, 20), claim(ASHA, "AAY", 2, 35), notice(ASHA, "cancellation", effective)]
    bhola, asha = TASK.solve(day(*log, circular=circular(effective, phh_kg=2))).records
    assert (bhola.wheat_kg, asha.is_ghost) == (8 if in_force else 20, in_force)


@pytest.mark.parametrize("entry", [withdrawal(2), withdrawal(0), correction(1, "bags", "3")])
def test_an_entry_that_refers_to_nothing_is_refused(entry):
    with pytest.raises(ValidationError, match="Entry"):
        day(claim(ASHA, "AAY", 2, 35), entry)


def flagged(is_ghost):
    return [record | {"is_ghost": is_ghost} for record in RECORDS]


WRONG_ANSWERS = {  # What is changed, then the records, stock and fraud parts.
    "everyone flagged": (
        {"reconciled_records": flagged(True), "fraud_ids": [ASHA, BHOLA, GHOST, VISITOR]},
        (1 / 5, 1, 2 / 5),
    ),
    "no one flagged": ({"reconciled_records": flagged(False), "fraud_ids": []}, (4 / 5, 1, 0)),
    "the duplicate listed as fraud": ({"fraud_ids": [GHOST, BHOLA]}, (1, 1, 2 / 3)),
    "a right record repeated": ({"reconciled_records": [*RECORDS, RECORDS[0]]}, (4 / 5, 1, 1)),
    "one right record five times": ({"reconciled_records": RECORDS[:1] * 5}, (0, 1, 1)),
    "a hedge in place of a record": ({"reconciled_records": [*RECORDS[:4], flagged(True)[0]]}, (3 / 5, 1, 1)),
    "a record left out": ({"reconciled_records": RECORDS[1:]}, (4 / 5, 1, 1)),
    "a record invented": ({"reconciled_records": [*RECORDS, RECORDS[0] | {"aadhaar_id": MOHAN}]}, (4 / 5, 1, 1)),
    "a number miscopied": ({"reconciled_records": [*RECORDS[1:], RECORDS[0] | {"aadhaar_id": MOHAN}]}, (4 / 5, 1, 1)),
    "the dealer's totals": ({"total_distributed_kg": 125, "stock_closing_kg": 1067.5}, (1, 0.1, 1)),
    "closing stock off by 10 g": ({"stock_closing_kg": 1122.51}, (1, 0.55, 1)),
    "nulls for lists": ({"reconciled_records": None, "fraud_ids": None}, (0, 1, 0)),
}


@pytest.mark.parametrize(("changes", "parts"), WRONG_ANSWERS.values(), ids=WRONG_ANSWERS)
def test_wrong_answers_lose_what_the_formula_says(changes, parts):
    result = grade(RIGHT | changes)
    assert result.parts == pytest.approx(dict(zip(("records", "stock", "fraud"), parts, strict=True)))
    assert result.score == pytest.approx(0.4 * parts[0] + 0.4 * parts[1] + 0.2 * parts[2])
    assert result.mistakes


def test_a_mistake_names_the_record_and_the_field():
    wrong = [RECORDS[0], RECORDS[1] | {"members": 6}, *RECORDS[2:]]
    assert grade(RIGHT | {"reconciled_records": wrong}).mistakes == (
        (f"reconciled_records[{BHOLA}].members", 4, 6, "wrong_value"),
    )


def test_order_and_fair_spellings_cost_nothing():
    respelt = {"Aadhaar ID": "9999 0000 0001", "Category": "aay", "members": "2", "wheat_kg": "35.000 kg"}
    respelt |= {"auth-method": "Fingerprint", "is_ghost": "false", "is_duplicate": False}
    changes = {"stock_closing_kg": "1,122.50", "fraud_ids": [int(GHOST), GHOST]}
    assert grade(RIGHT | changes | {"reconciled_records": [*reversed(RECORDS[1:]), respelt]}).passed


def test_an_empty_fraud_list_is_right_on_an_honest_day_but_an_omitted_one_is_not():
    solution = TASK.solve(day(claim(ASHA, "AAY", 2, 35)))
    assert TASK.grade(solution, {"fraud_ids": []}).score == 0.2
    assert TASK.grade(solution, {"reconciled_records": []}).score == 0


def test_the_observation_holds_the_claims_as_written():
    seen = fixed_fields(TASK.name, PLAIN_DAY, "the log") | changing_fields(
        TASK.name, PLAIN_DAY, {}, grade(RIGHT | {"fraud_ids": []})
    )
    assert [claim["members"] for claim in seen["raw_beneficiaries"]] == [2, 6, 5, 4, 3]
    assert [seen[f"partial_score_{part}"] for part in ("beneficiaries", "stock", "fraud")] == [1, 1, 0]
    assert (seen["dealer_log"], seen["opening_stock_kg"]) == ("the log", 1000)


@cache
def episodes(difficulty):
    return [clerkbench.generate(TASK.name, difficulty, key) for key in range(30)]


@pytest.mark.parametrize(("difficulty", "fewest", "most"), [("easy", 4, 8), ("medium", 15, 30), ("hard", 50, 90)])
def test_generated_days_have_their_size_valid_numbers_and_stock_left(difficulty, fewest, most):
    for episode in episodes(difficulty):
        answer = json.loads(episode.answer)
        assert fewest <= len(answer["reconciled_records"]) <= most
        assert all(aadhaar.is_valid(record["aadhaar_id"]) for record in answer["reconciled_records"])
        assert answer["stock_closing_kg"] > 0


def test_trusting_the_paper_does_worse_at_each_tier_and_another_days_answer_earns_little():
    naive = []
    for days in map(episodes, DIFFICULTIES):
        naive.append(sum(clerkbench.grade(e, to_json(TASK.naive(case_of(e)))).score for e in days))
        borrowed = [clerkbench.grade(e, other.answer).score for e, other in pairwise(days)]
        assert sum(borrowed) / len(borrowed) < 0.1
    assert naive[0] > naive[1] > naive[2]


@pytest.mark.parametrize("language", ["en", "hi", "hi-Latn"])
def test_every_layout_prints_each_fact_of_a_claim(language):
    def printed(layout, drawn=0, **changes):
        entry = claim(VISITOR, "PHH", 4, 20) | changes
        case = day(entry, layout=layout, language=language, drawn_by_kamla=drawn)
        return shipped_templates().print_case(TASK.name, case)[1]

    changes = [{}, {"aadhaar": GHOST}, {"category": "AAY"}, {"members": 5}, {"kg": 21}, {"part": True}, {"drawn": 3}]
    changes += [{"home_shop": "0954321"}, *({"method": method} for method in ("iris", "otp", "manual"))]
    for layout in LOG_LAYOUTS:
        assert len({printed(layout, **change) for change in changes}) == len(changes), layout


@pytest.mark.parametrize("layout", CIRCULAR_LAYOUTS)
def test_every_circular_prints_its_date_and_figures(layout):
    order = circular("2025-03-01", aay_kg="17.5", phh_kg="2.5", tare_kg="0.58") | {"layout": layout}
    text = shipped_templates().print_case(TASK.name, day(claim(ASHA, "AAY", 2, 35), circular=order))[1]
    assert all(fact in text for fact in ("01/03/2025", "17.5 kg per household", "2.5 kg per member", "0.58 kg per bag"))
