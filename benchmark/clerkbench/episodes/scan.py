"""From a text episode to its twin on the scan track: the same case and answer, with every document a picture."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from typing import Any

from clerkbench.core.draw import HELD_OUT_TAG, Draw
from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError, require_extra
from clerkbench.core.jsontext import to_json
from clerkbench.core.papers import Papers, ScannedTask, UnfitError
from clerkbench.core.task import TRAP_TAG
from clerkbench.episodes.render import shipped_templates
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.tasks.scanned import scanned_task

ATTEMPTS = 6  # Draws of layouts and marks, before a case is given up as unfit.
CANDIDATES = 20  # Cases, before the task is given up at that size.


def check_can_draw() -> None:
    for module in ("typst", "pypdfium2", "PIL", "fontpkg_kalam"):
        require_extra("scan", module)


def first_that_fits(twins: Iterable[Episode], may_hold_out: bool) -> Episode:
    """The scan of the first of these that can be drawn legibly, with marks that decide its answer."""
    check_can_draw()
    for twin in islice(twins, CANDIDATES):
        for attempt in range(ATTEMPTS):
            try:
                return draw_scan(twin, attempt, may_hold_out)
            except UnfitError as error:
                fault = error
    raise InputError(f"None of {CANDIDATES} cases of {twin.task} could be put on paper. The last: {fault}")


def draw_scan(twin: Episode, attempt: int, may_hold_out: bool) -> Episode:
    from clerkbench.episodes.pages.drawing import draw_pages

    task, case = scanned_task(twin.task), case_of(twin)
    # The case is the namespace, so a private split's pages are as secret as its cases.
    namespace = f"scan:{sha256(twin.case.encode()).hexdigest()}"
    draw = Draw(twin.task, twin.difficulty, str(attempt), namespace, may_hold_out=may_hold_out)
    papers = task.papers(case, draw)
    _check_marks_decide(task, twin, papers)
    pages, wear = draw_pages(papers.papers, twin.difficulty, draw.stream("wear", str(attempt)))
    instructions, documents = shipped_templates().print_scan(twin.task, case)
    of_the_case = (tag for tag in twin.tags if tag != HELD_OUT_TAG and not tag.startswith("layout:"))
    return replace(
        twin,
        id=f"{twin.id}-scan",
        tags=tuple(sorted({*of_the_case, *draw.tags, *wear, *(TRAP_TAG + mark for mark in papers.marks)})),
        instructions=instructions,
        documents=documents,
        pages=pages,
        twin=twin.id,
        misread=None if papers.misread is None else to_json(papers.misread),
    )


def _check_marks_decide(task: ScannedTask[Any, Any], twin: Episode, papers: Papers) -> None:
    if unexplained := set(papers.marks) - set(task.marks):
        raise ValueError(f"The prompt of {task.name} does not explain {', '.join(sorted(unexplained))}.")
    if twin.difficulty != "easy" and (papers.misread is None or task.grade(solution_of(twin), papers.misread).passed):
        raise UnfitError(f"No mark decides the answer of {twin.id}.")
