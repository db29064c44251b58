"""The scheme_interview task."""

from collections.abc import Iterator
from typing import Any

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer
from clerkbench.core.messages import Tool
from clerkbench.core.task import AgentTask, Cheat, Generated, Move, Toolbox
from clerkbench.tasks.schemes.interview import players
from clerkbench.tasks.schemes.interview.case import Decisions, Interview
from clerkbench.tasks.schemes.interview.generate import generate
from clerkbench.tasks.schemes.interview.solve import solve
from clerkbench.tasks.schemes.interview.tools import WelfareCounter, tools
from clerkbench.tasks.schemes.interview.view import view
from clerkbench.tasks.schemes.trap_meanings import TRAPS


class SchemeInterview(AgentTask[Interview, Decisions]):
    name = "scheme_interview"
    description = "Find a citizen's welfare schemes by asking questions, and ask nothing idle."
    trap_meanings = TRAPS
    case_type = Interview
    solution_type = Decisions

    def generate(self, draw: Draw) -> Generated[Interview]:
        return generate(draw)

    def view(self, case: Interview) -> dict[str, Any]:
        return view(case)

    def solve(self, case: Interview) -> Decisions:
        return solve(case)

    def answer(self, solution: Decisions) -> Answer:
        return players.answer(solution)

    def tools(self, case: Interview) -> list[Tool]:
        return tools(case)

    def max_calls(self, case: Interview) -> int:
        return case.max_calls

    def toolbox(self, case: Interview, solution: Decisions) -> Toolbox:
        return WelfareCounter(case, solution)

    def reference(self, case: Interview, solution: Decisions) -> Iterator[list[Move]]:
        return players.reference(solution)

    def naive(self, case: Interview) -> tuple[list[list[Move]], Answer]:
        return players.naive(case)

    def cheats(self, case: Interview, solution: Decisions) -> Iterator[Cheat]:
        return players.cheats(solution)


TASK = SchemeInterview()
