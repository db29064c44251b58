"""Extraction episodes field by field, whether generated or imported."""

from collections.abc import Collection
from dataclasses import replace

from clerkbench.core.episode import Answer, Episode
from clerkbench.core.messages import Message
from clerkbench.episodes.grade import Graded, grade_stored, unparseable
from clerkbench.episodes.stored import solution_of
from clerkbench.grading.find_answer import NoAnswerError, find_answer
from clerkbench.tasks.invoices.extraction.field_results import FieldResult, FieldVerdict, results_of
from clerkbench.tasks.invoices.extraction.grade import grade_results, with_only
from clerkbench.tasks.invoices.extraction.task import TASK

__all__ = ["FieldResult", "FieldVerdict", "field_names", "field_results", "grade_by_field", "has_fields", "only_fields"]


def has_fields(episode: Episode) -> bool:
    return episode.task == TASK.name


def grade_by_field(episode: Episode, reply: str | list[Message]) -> tuple[Graded, list[FieldResult]]:
    """Any episode's grade, and its `field_results`, from one reading of the reply."""
    if not (has_fields(episode) and isinstance(reply, str)):
        graded = grade_stored(episode.task, episode.solution, reply, episode.case)
        return graded, field_results(episode, graded.answer)
    solution = solution_of(episode)
    try:
        answer, bare = find_answer(reply, TASK.answer(solution))
    except NoAnswerError as error:
        return unparseable(error), results_of(solution, None)
    results = results_of(solution, answer)
    return Graded(replace(grade_results(solution, answer, results), bare=bare), answer), results


def field_results(episode: Episode, answer: Answer | None) -> list[FieldResult]:
    """One for each field asked for, and none for another task. `answer` is None where the reply held none."""
    return results_of(solution_of(episode), answer) if has_fields(episode) else []


def field_names(episode: Episode) -> list[str]:
    """What `only_fields` can choose from."""
    if not has_fields(episode):
        return []
    solution = solution_of(episode)
    names = [name for name, _, _ in solution.fields]
    for items in solution.lists:
        names += [items.name, *(f"{items.name}.{column}" for column, _ in items.columns)]
    return names


def only_fields(episode: Episode, names: Collection[str]) -> Episode | None:
    """The same episode and prompt, graded on these fields alone. None if it has a key for none of them."""
    solution = with_only(solution_of(episode), names) if has_fields(episode) else None
    return None if solution is None else replace(episode, solution=solution.model_dump_json())
