"""A shop's papers, read by a clerk who knows only what the templates are given."""

import re
from datetime import datetime
from decimal import Decimal
from functools import cache
from itertools import pairwise

import pytest

import clerkbench
from clerkbench.core.draw import Draw
from clerkbench.core.papers import DITTO
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks.ration.reconciliation.case import Claim, Household
from clerkbench.tasks.ration.reconciliation.task import TASK

METHODS = {
    "angutha": "fingerprint", "अंगूठा": "fingerprint", "आइरिस": "iris", "OTP": "otp", "ओटीपी": "otp", "मैनुअल": "manual",
}  # fmt: skip


@cache
def drawn(difficulty):
    episodes = clerkbench.load(TASK.name, difficulty, limit=30)
    return [(e, TASK.papers(case_of(e), Draw(TASK.name, difficulty, e.id, may_hold_out=True))) for e in episodes]


def rows_of(data):
    return [row for leaf in data["leaves"] for row in leaf]


class Reader:
    """Takes claims, the roll, the opening stock and the circular from the papers; the dealer's notes from the case."""

    def __init__(self, heeds_marks):
        self.heeds_marks = heeds_marks

    def value(self, cell):
        return cell if isinstance(cell, str) else cell["now" if self.heeds_marks else "was"]

    def identity(self, row):
        return {
            "aadhaar": self.value(row["aadhaar"]).replace(" ", ""),
            "name": row["name"],
            "category": "AAY" if row["category"] in ("AAY", "Antyodaya", "अंत्योदय") else "PHH",
            "members": int(self.value(row["members"])),
        }

    def roll(self, data):
        rows = [row for row in rows_of(data) if not (row["cancelled"] and self.heeds_marks)]
        return [Household(**self.identity(row), card=row["card"], drawn_kg=row["drawn"] or 0) for row in rows]

    def log(self, data, case):
        entries, cancelled, method = [], [], None
        for row in rows_of(data):
            if "note" in row:
                entries.append(case.log[int(row["number"]) - 1])
                continue
            method = method if row["method"] == DITTO else METHODS.get(row["method"], row["method"])
            shop = re.search(r"\d{7}", row["remark"])
            claim = Claim(
                **self.identity(row),
                minute=0,
                kg=row["kg"] or None,
                method=row["ticked"] if data["layout"] == "tick_sheet" else method,
                part=bool(re.search("part drawal|आंशिक", row["remark"])),
                home_shop=shop and shop[0],
            )
            (cancelled if row["cancelled"] else entries).append(claim)
        return entries if self.heeds_marks else entries + cancelled

    def circular(self, papers, case):
        for data in (paper.data for paper in papers if not (paper.data["void"] and self.heeds_marks)):
            figures = (re.match(r"(\w+).*: (\S+) kg", change).groups() for change in data["changes"])
            changes = {f"{name.lower()}_kg": Decimal(kg) for name, kg in figures}
            effective = datetime.strptime(data["effective"], "%d/%m/%Y").date()
            return case.circular.model_copy(update={"changes": changes, "effective": effective})
        return None

    def passes(self, episode, papers):
        case, (*circulars, roll, log) = case_of(episode), papers.papers
        read = {
            "opening_kg": Decimal(self.value(log.data["opening"])),
            "roll": self.roll(roll.data),
            "log": self.log(log.data, case),
            "circular": self.circular(circulars, case),
        }
        return TASK.grade(solution_of(episode), TASK.answer(TASK.solve(case.model_copy(update=read)))).passed


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_read_rightly_the_papers_give_the_twins_answer(difficulty):
    assert [e.id for e, papers in drawn(difficulty) if not Reader(heeds_marks=True).passes(e, papers)] == []


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_a_reader_who_ignores_the_marks_passes_a_tenth_at_most(difficulty):
    marked = drawn(difficulty)
    assert {mark for _, papers in marked for mark in papers.marks} == set(TASK.marks)
    assert sum(Reader(heeds_marks=False).passes(*pair) for pair in marked) <= len(marked) / 10
    assert sum(TASK.grade(solution_of(e), papers.misread).passed for e, papers in marked) <= len(marked) / 10


def test_a_ditto_has_one_reading():
    dittos = 0
    for episode, papers in drawn("hard"):
        corrected = {str(getattr(entry, "target", None)) for entry in case_of(episode).log}
        for leaf in papers.papers[-1].data["leaves"]:
            assert leaf[0].get("method") != DITTO
            for above in (above for above, row in pairwise(leaf) if row.get("method") == DITTO):
                assert not (above["cancelled"] or above["remark"] or above["number"] in corrected)
                dittos += 1
    assert dittos
