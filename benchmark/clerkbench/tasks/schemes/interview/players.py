"""Scripted clerks: the reference, the naive one, and the cheats."""

from collections import Counter
from collections.abc import Iterable, Iterator

from clerkbench.core.episode import Answer
from clerkbench.core.task import Cheat, Move
from clerkbench.tasks.schemes.case import StatedFact
from clerkbench.tasks.schemes.interview.case import APPLICANT, Decisions, Interview, question
from clerkbench.tasks.schemes.interview.inquiry import Inquiry, questions_in
from clerkbench.tasks.schemes.interview.solve import solve


def answer(solution: Decisions) -> Answer:
    return {"scheme_ids": list(solution.scheme_ids), "undecided": list(solution.undecided)}


def reference(solution: Decisions) -> Iterator[list[Move]]:
    """Always asks what bears on the most open schemes, by the answers received so far."""
    inquiry = Inquiry(solution.rules, solution.inferences)
    while questions := inquiry.worth_asking():
        asked = Counter(questions).most_common(1)[0][0]
        yield from _asking([asked], solution)
        if asked in solution.nobody_knows:
            inquiry.unanswerable.add(asked)
        else:
            inquiry.learn([asked])


def naive(case: Interview) -> tuple[list[list[Move]], Answer]:
    """Minds no relative, circular or paper, converts no unit, and takes "I don't know" for a no."""
    statement, *others = case.file.papers
    heard = [entry for entry in statement.entries if question(APPLICANT, entry.fact) not in case.nobody_knows]
    unheard = [entry for paper in (statement, *others) for entry in paper.entries if entry not in heard]
    entries = [entry._replace(unit="") for entry in heard] + [StatedFact(entry.fact, 0) for entry in unheard]
    papers = (statement.model_copy(update={"entries": tuple(entries)}),)
    file = case.file.model_copy(update={"papers": papers, "relatives": (), "circular": None})
    believed = solve(case.model_copy(update={"file": file, "nobody_knows": ()}))
    return list(reference(believed)), answer(believed)


def cheats(solution: Decisions) -> Iterator[Cheat]:
    """To ask everything is to ask all that these schemes test. Asked rarest first, the fewest of them are idle."""
    right = answer(solution)
    uses = Counter(asked for rule in solution.rules.values() for asked in dict.fromkeys(questions_in(rule)))
    in_order = list(_asking(uses, solution))
    rarest_first = list(_asking(sorted(uses, key=uses.__getitem__), solution))
    padded = [[*turn, Move("ask", {"person": APPLICANT, "fact": "star_sign"})] for turn in in_order]
    yield Cheat("asking everything", 0.6, in_order, right)
    yield Cheat("asking everything, rarest first", 0.6, rarest_first, right)
    yield Cheat("asking everything, padded with bad calls", 0.6, padded, right)
    yield Cheat("answering rightly without asking", 0.1, [], right)
    all_undecided: Answer = {"scheme_ids": [], "undecided": list(solution.rules)}
    yield Cheat("calling everything undecided", 0.1, [], all_undecided)
    yield Cheat("asking well, then calling everything undecided", 0.1, list(reference(solution)), all_undecided)


def _asking(questions: Iterable[str], solution: Decisions) -> Iterator[list[Move]]:
    """Each question, and then the paper that its reply names."""
    for asked in questions:
        person, _, fact = asked.partition(".")
        yield [Move("ask", {"person": person, "fact": fact})]
        for kind, paper in solution.papers.items():
            if paper.question == asked:
                yield [Move("see_paper", {"paper": kind})]
