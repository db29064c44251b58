"""The path that both search tasks take: draw cases until the search proves that one has a single answer."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping
from typing import ClassVar

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer, Grade
from clerkbench.core.schemas import TEXT, Schema, list_of, object_of
from clerkbench.core.task import CaseT, Generated, OneCallTask, Trap, UnsolvableError
from clerkbench.grading.keys import lookup
from clerkbench.tasks.search.case import Allocation, Assignment, FilledGroup, Puzzle
from clerkbench.tasks.search.grade import grade_groups
from clerkbench.tasks.search.greedy import greedy_assignment
from clerkbench.tasks.search.solve import UnprovenError, only_assignment

MAX_ATTEMPTS = 40
MIN_OPEN_GROUPS = 2  # Groups that the papers do not give away. With fewer there is nothing to search.


class SearchTask(OneCallTask[CaseT, Allocation]):
    kind = "search"
    solution_type = Allocation
    answer_key: ClassVar[str]
    item_schema: ClassVar[Schema] = TEXT
    tier_sizes: ClassVar[Mapping[str, range]]

    @abstractmethod
    def draw_case(self, draw: Draw, size: int) -> Generated[CaseT]:
        """A case that at least one assignment fits."""

    @abstractmethod
    def puzzle(self, case: CaseT) -> Puzzle:
        """The constraints that the prompt prints, and no others."""

    @abstractmethod
    def traps(self, case: CaseT, assignment: Assignment) -> list[Trap]: ...

    @abstractmethod
    def at_face_value(self, case: CaseT) -> CaseT:
        """The case without its exceptions, corrections and circular."""

    @abstractmethod
    def read_item(self, given: object) -> Hashable:
        """One form for every fair spelling of an item."""

    def generate(self, draw: Draw) -> Generated[CaseT]:
        size = draw.size or draw.rng.choice(self.tier_sizes[draw.difficulty])
        for _ in range(MAX_ATTEMPTS):
            generated = self.draw_case(draw, size)
            try:
                groups = self.solve(generated.case).groups
            except UnprovenError:  # A case that nothing fits is a fault in the generator, and must surface.
                continue
            if sum(not group.given_away for group in groups) >= MIN_OPEN_GROUPS:
                return generated
        raise UnsolvableError(f"None of {MAX_ATTEMPTS} cases of size {size} had exactly one answer.")

    def solve(self, case: CaseT) -> Allocation:
        names, groups, labels = self.puzzle(case)
        assignment = only_assignment(groups)
        filled = (
            FilledGroup(name=name, items=tuple(labels[item] for item in items), given_away=group.named == set(items))
            for name, group, items in zip(names, groups, assignment, strict=True)
        )
        return Allocation(groups=tuple(filled), traps=tuple(sorted(self.traps(case, assignment))))

    def answer(self, solution: Allocation) -> Answer:
        return {self.answer_key: {group.name: list(group.items) for group in solution.groups}}

    def schema(self, solution: Allocation) -> Schema:
        """A group that the model cannot work out gets an empty list."""
        names = sorted(group.name for group in solution.groups)
        return object_of({self.answer_key: object_of(dict.fromkeys(names, list_of(self.item_schema)))})

    def grade(self, solution: Allocation, given: Answer) -> Grade:
        return grade_groups(self.answer_key, solution, lookup(given, self.answer_key), self.read_item)

    def naive(self, case: CaseT) -> Answer:
        names, groups, labels = self.puzzle(self.at_face_value(case))
        guesses = ([labels[item] for item in items] for items in greedy_assignment(groups))
        return {self.answer_key: dict(zip(names, guesses, strict=True))}
