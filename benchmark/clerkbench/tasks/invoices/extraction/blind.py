"""The best that can be done on a user's documents without reading them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from clerkbench.core.episode import Answer
from clerkbench.tasks.invoices.extraction.case import ExtractionSolution
from clerkbench.tasks.invoices.extraction.own import accepted
from clerkbench.tasks.invoices.extraction.solve import as_answer


def commonest_values(solutions: Sequence[ExtractionSolution]) -> Answer:
    """Each field's commonest value, or null. A value that occurs once could only be known by reading."""
    counts: dict[str, Counter[str | None]] = defaultdict(Counter)
    for solution in solutions:
        for name, _, key in solution.fields:
            counts[name].update(accepted(key))

    def commonest(name: str) -> str | None:
        return max([None, *(value for value, n in counts[name].items() if n > 1)], key=counts[name].__getitem__)

    first = solutions[0]
    values = as_answer([(name, kind, commonest(name)) for name, kind, _ in first.fields])
    return values | {items.name: [] for items in first.lists}
