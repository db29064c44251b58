"""Values that a pen may have put wrongly in a citizen's file, each in a place where it would change the form."""

from datetime import timedelta
from random import Random
from typing import NamedTuple

from clerkbench.tasks import india
from clerkbench.tasks.schemes.case import CitizenFile, StatedFact
from clerkbench.tasks.schemes.evidence import established, value_of
from clerkbench.tasks.schemes.facts import known_facts
from clerkbench.tasks.schemes.form_filling.blank_form import boxes_of, target_scheme


class Misstatement(NamedTuple):
    """A wrong statement of a fact that one of the file's papers states rightly."""

    paper: int  # Its place in the file. The interview note is 0.
    wrong: StatedFact


def draw_slips(file: CitizenFile, rng: Random) -> list[Misstatement]:
    """In a random order, at most one for each box. An identity card is never corrected by hand."""
    asked, facts = {box.fact for box in boxes_of(target_scheme(file), file.difficulty)}, established(file)
    slips = [
        Misstatement(place, entry._replace(value=value))
        for place, paper in enumerate(file.papers)
        for entry in paper.entries
        if paper.kind != "aadhaar_card" and entry.fact in asked and (value := _miswritten(entry, rng))
    ]
    rng.shuffle(slips)
    return [slip for slip in slips if established(with_slips(file, [slip])) != facts]


def _miswritten(entry: StatedFact, rng: Random) -> str | int | None:
    text = str(entry.value)
    match known_facts()[entry.fact].type:
        case "aadhaar":
            return india.similar_aadhaar(rng, text)
        case "date":
            return str(value_of(entry) - timedelta(rng.randint(2, 90)))
        case "account" | "ifsc" | "mobile" | "digits":
            place = len(text) - rng.randint(1, 5)
            return f"{text[:place]}{(int(text[place]) + rng.randint(1, 9)) % 10}{text[place + 1 :]}"
        case "rupees" if entry.value:
            return int(entry.value) + rng.choice((1000, 2000, 5000))
    return None


def with_slips(file: CitizenFile, slips: list[Misstatement]) -> CitizenFile:
    wrong = {(slip.paper, slip.wrong.fact): slip.wrong for slip in slips}
    papers = tuple(
        paper.model_copy(update={"entries": tuple(wrong.get((place, entry.fact), entry) for entry in paper.entries)})
        for place, paper in enumerate(file.papers)
    )
    return file.model_copy(update={"papers": papers})
