"""The counter: `ask` and `see_paper`. Calls are only noted here, and judged when the episode is graded."""

from collections.abc import Iterable, Mapping
from typing import Any

from clerkbench.core.episode import Answer, Grade
from clerkbench.core.messages import Tool, function_tool
from clerkbench.core.schemas import choice_of, described
from clerkbench.core.task import Toolbox, ToolError
from clerkbench.grading.keys import fold_key, fold_keys
from clerkbench.tasks.schemes.interview.case import APPLICANT, Decisions, Interview, question
from clerkbench.tasks.schemes.interview.grade import GoodCall, grade

_DECLINED = "They do not see why the office should ask that."
_OTHER_NAMES = {"date_of_birth": "age", "dob": "age", "sex": "gender", "category": "caste"}


def tools(case: Interview) -> list[Tool]:
    """The same for every episode of a difficulty, so that prompt caches hit."""
    person = described('Whose fact: "applicant", or a relation such as "husband".')
    fact = described("A name from the list of facts.", choice_of(_facts(case)))
    ask = function_tool("ask", "Ask for one fact about one person.", {"person": person, "fact": fact})
    if case.file.difficulty != "hard":
        return [ask]
    paper = described('The paper that a reply named, such as "land_record".')
    return [ask, function_tool("see_paper", "Read a paper that a reply has named.", {"paper": paper})]


def _facts(case: Interview) -> list[str]:
    stated = (entry.fact for paper in case.file.papers for entry in paper.entries)
    return sorted(_OTHER_NAMES.get(name, name) for name in stated)


class WelfareCounter(Toolbox):
    def __init__(self, case: Interview, solution: Decisions) -> None:
        self._solution = solution
        self._people, self._facts = _spellings_of_people(case), _spellings_of_facts(_facts(case))
        self._paper_for = {paper.question: kind for kind, paper in solution.papers.items()}
        self._papers_named: dict[str, str] = {}
        self._calls: list[GoodCall] = []

    def call(self, tool: str, arguments: Answer) -> Any:
        return self._ask(arguments) if tool == "ask" else self._see_paper(arguments)

    def grade(self, final: Answer | None) -> Grade:
        return grade(self._solution, self._calls, final)

    def _ask(self, arguments: Answer) -> Answer:
        given = _only(arguments, "person", "fact")
        person = _chosen("person", given.get("person", APPLICANT), self._people)
        asked = question(person, _chosen("fact", given.get("fact"), self._facts))
        self._calls.append(GoodCall(asked))
        reply: Answer = {"answer": self._solution.replies.get(asked, _DECLINED)}
        if kind := self._paper_for.get(asked):
            self._papers_named[fold_key(kind)] = reply["paper"] = kind
        return reply

    def _see_paper(self, arguments: Answer) -> dict[str, str]:
        given = _only(arguments, "paper")
        if not self._papers_named:
            raise ToolError("No reply has named a paper yet. Ask for the fact first.")
        paper = self._solution.papers[_chosen("paper", given.get("paper"), self._papers_named)]
        self._calls.append(GoodCall(paper.question, on_paper=True))
        return paper.lines


def _only(arguments: Answer, *names: str) -> dict[str, Any]:
    given = fold_keys(arguments)
    if not given.keys() <= set(names):
        raise ToolError(f"This tool takes only {' and '.join(names)}.")
    return given


def _chosen(what: str, given: object, spellings: Mapping[str, str]) -> str:
    if isinstance(given, str) and (found := spellings.get(fold_key(given))):
        return found
    raise ToolError(f"Give {what} as one of: {', '.join(dict.fromkeys(spellings.values()))}.")


def _spellings_of_people(case: Interview) -> dict[str, str]:
    names = {APPLICANT: case.file.name} | {one.relation: one.name for one in case.file.relatives}
    others = {APPLICANT: ["self", "citizen", case.file.citizen_id], "husband": ["spouse"], "wife": ["spouse"]}
    return {
        fold_key(spelling): person
        for person, name in names.items()
        for spelling in (person, f"the {person}", name, f"{name} ({person})", *others.get(person, ()))
    }


def _spellings_of_facts(facts: Iterable[str]) -> dict[str, str]:
    spellings = {
        fold_key(spelling): name
        for name in facts
        for spelling in (name, name.removeprefix("is_").removeprefix("has_").removesuffix("_inr"))
    }
    return spellings | {fold_key(other): name for other, name in _OTHER_NAMES.items()}
