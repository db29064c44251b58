"""Extraction episodes field by field, whether generated or imported."""

from collections.abc import Collection
from dataclasses import replace

from clerkbench.core.episode import Answer, Episode
from clerkbench.episodes.stored import solution_of
from clerkbench.tasks.invoices.extraction.field_results import FieldResult, Verdict, results_of
from clerkbench.tasks.invoices.extraction.grade import with_only
from clerkbench.tasks.invoices.extraction.task import TASK

__all__ = ["FieldResult", "Verdict", "field_names", "field_results", "only_fields"]


def field_results(episode: Episode, answer: Answer | None) -> list[FieldResult]:
    """One for each field asked for, and none for another task. `answer` is None where the reply held none."""
    return results_of(solution_of(episode), answer) if episode.task == TASK.name else []


def field_names(episode: Episode) -> list[str]:
    """What `only_fields` can choose from."""
    if episode.task != TASK.name:
        return []
    solution = solution_of(episode)
    names = [name for name, _, _ in solution.fields]
    for items in solution.lists:
        names += [items.name, *(f"{items.name}.{column}" for column, _ in items.columns)]
    return names


def only_fields(episode: Episode, names: Collection[str]) -> Episode | None:
    """The same episode and prompt, graded on these fields alone. None if it has a key for none of them."""
    solution = with_only(solution_of(episode), names) if episode.task == TASK.name else None
    return None if solution is None else replace(episode, solution=solution.model_dump_json())
