"""The case, and the solution: every reply, and every rule as it bears on this citizen."""

from typing import NamedTuple

from clerkbench.core.task import Record, Solution
from clerkbench.tasks.schemes.case import CitizenFile

APPLICANT = "applicant"  # A relative goes by their relation, which no two share.
ON_FILE = "file"  # Stands for a question where the prompt itself gives the fact.


def question(person: str, fact: str) -> str:
    return f"{person}.{fact}"


class Interview(Record):
    file: CitizenFile  # Its statement holds what the applicant can say, and each other paper one fact more.
    schemes: tuple[str, ...]  # Those to be decided.
    nobody_knows: tuple[str, ...] = ()  # Questions.
    max_calls: int


class Check(NamedTuple):
    """One test in a rule: the question that answers it, and whether it then comes out in the applicant's favour."""

    question: str
    passes: bool


class Clause(Record):
    """All of its parts must pass, or else any one."""

    needs_all: bool
    checks: tuple[Check, ...] = ()
    clauses: tuple["Clause", ...] = ()


class Inference(NamedTuple):
    """If it `holds`, the answer to `premise` gives these other answers too."""

    premise: str
    holds: bool
    gives: tuple[str, ...]


class ShownPaper(NamedTuple):
    question: str
    lines: dict[str, str]


class Decisions(Solution):
    scheme_ids: tuple[str, ...]
    undecided: tuple[str, ...]
    rules: dict[str, Clause]
    inferences: tuple[Inference, ...]
    replies: dict[str, bool | int | str]  # By question.
    papers: dict[str, ShownPaper]  # By kind.
    nobody_knows: tuple[str, ...]
