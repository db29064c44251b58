"""What a task supplies. One path: a draw gives a case, `solve` gives its solution, a template prints it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.messages import Tool
from clerkbench.core.schemas import Schema

TRAP_TAG = "trap:"


class Record(BaseModel):
    """Typed data that survives a trip through JSON. Use no sets or floats: they would make hashes drift."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Trap(NamedTuple):
    kind: str
    where: str = ""


class Solution(Record):
    """All that grading needs, so that a stored episode outlives changes to its generator and rules."""

    traps: tuple[Trap, ...] = ()  # As found by `solve`, sorted.


class UnsolvableError(ValueError):
    """The case has no answer, or more than one."""


CaseT = TypeVar("CaseT", bound=Record)
SolutionT = TypeVar("SolutionT", bound=Solution)


@dataclass(frozen=True)
class Generated(Generic[CaseT]):
    case: CaseT
    planted: Collection[Trap]
    size: int | None = None


class Task(ABC, Generic[CaseT, SolutionT]):
    """What every task has. A task is either a `OneCallTask` or an `AgentTask`."""

    name: ClassVar[str]
    description: ClassVar[str]
    kind: ClassVar[Literal["reading", "search", "agent"]] = "reading"
    grader_version: ClassVar[int] = 2  # Raise it with any change that can move one of this task's scores.
    trap_meanings: ClassVar[Mapping[str, str]] = {}  # By name, one plain sentence on what each trap is.
    case_type: type[CaseT]
    solution_type: type[SolutionT]
    sizes: ClassVar[range | None] = None  # What the dial accepts, if there is one.
    reset_options: ClassVar[tuple[str, ...]] = ()  # What `generate` and a reset may set beside the key.

    @abstractmethod
    def generate(self, draw: Draw) -> Generated[CaseT]: ...

    @abstractmethod
    def view(self, case: CaseT) -> dict[str, Any]:
        """The template's variables: what the documents print, never the answer."""

    @abstractmethod
    def solve(self, case: CaseT) -> SolutionT:
        """Work from the case's facts alone. Raises UnsolvableError unless exactly one answer fits."""

    @abstractmethod
    def answer(self, solution: SolutionT) -> Answer:
        """The solution in the format that the prompt asks for."""


class OneCallTask(Task[CaseT, SolutionT]):
    """The prompt holds the whole case, and the reply holds the answer."""

    @abstractmethod
    def grade(self, solution: SolutionT, given: Answer) -> Grade:
        """Grade any JSON object, however misshapen, without raising."""

    @abstractmethod
    def naive(self, case: CaseT) -> Answer:
        """The answer of a clerk who trusts the paper."""

    def schema(self, solution: SolutionT) -> Schema:
        """The JSON Schema of the answer. It may take names and kinds from the solution, but never a value."""
        return {"type": "object"}

    def blind(self, solutions: Sequence[SolutionT]) -> Answer:
        """The one answer that does best on these other cases."""
        answers = [self.answer(solution) for solution in solutions]
        return max(answers, key=lambda answer: sum(self.grade(s, answer).score for s in solutions), default={})


class ToolError(ValueError):
    """A bad call. The model gets the message as the call's result, and the episode goes on."""


class Move(NamedTuple):
    """A scripted player's tool call."""

    tool: str
    arguments: Answer


class Cheat(NamedTuple):
    """A way to play without doing the work."""

    name: str
    ceiling: float  # The most that it may score, as a mean over one difficulty.
    turns: list[list[Move]]
    final: Answer


class Toolbox(ABC):
    """One episode's tools. A result depends only on the case and the calls so far."""

    @abstractmethod
    def call(self, tool: str, arguments: Answer) -> Any:
        """A JSON value. `tool` is one of the task's; bad arguments raise ToolError and change nothing."""

    @abstractmethod
    def grade(self, final: Answer | None) -> Grade:
        """Grade the calls so far, with the JSON object of the model's last message, if it holds one."""


class AgentTask(Task[CaseT, SolutionT]):
    """The model calls tools over many turns, until it writes a message with no call."""

    kind = "agent"

    @abstractmethod
    def tools(self, case: CaseT) -> list[Tool]: ...

    @abstractmethod
    def max_calls(self, case: CaseT) -> int: ...

    @abstractmethod
    def toolbox(self, case: CaseT, solution: SolutionT) -> Toolbox: ...

    @abstractmethod
    def reference(self, case: CaseT, solution: SolutionT) -> Iterator[list[Move]]:
        """Each turn's calls in a conversation that scores 1. Its last message is the task's `answer`."""

    @abstractmethod
    def naive(self, case: CaseT) -> tuple[list[list[Move]], Answer]:
        """The turns and the last message of a clerk who trusts the paper."""

    @abstractmethod
    def cheats(self, case: CaseT, solution: SolutionT) -> Iterator[Cheat]:
        """The same cheats for every case, each as it plays this one."""
