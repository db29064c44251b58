"""What a task supplies for the scan track: a case as paper documents, with the marks that decide its answer."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from clerkbench.core.draw import Draw
from clerkbench.core.episode import Answer
from clerkbench.core.task import CaseT, OneCallTask, SolutionT

SCAN_TRACK = "scan"
MAX_PAGES = 8  # In one episode: some providers take no more images.

PaperValue = str | dict[str, str]  # A value as `printed` and `written` in prompts/scan/kit.typ take it.
DITTO: PaperValue = {"ditto": ""}


def corrected(was: str, now: str) -> PaperValue:
    """A value that is struck out, with the right one written beside it."""
    return {"was": was, "now": now}


class UnfitError(ValueError):
    """These papers cannot be drawn legibly, or this case cannot carry marks that decide its answer."""


@dataclass(frozen=True)
class Paper:
    """One document, of one page or more."""

    template: str  # A Typst file within prompts/scan/.
    data: Mapping[str, Any]  # JSON values. The template gets them as data, so they can never be markup.
    # Decides its wear: only print is faxed, only a hand-filled book has carbon copies, and cards are not folded.
    stock: Literal["print", "hand", "card"] = "print"
    dense: bool = False  # Its writing is near the smallest size, so it is spared the fax and the carbon.
    half_sheet: bool = False  # As wide as A4. Two of them share a picture if there would be too many pages.
    back: "Paper | None" = None  # Shows through the first page, faint and mirrored.


@dataclass(frozen=True)
class Papers:
    papers: Sequence[Paper]
    marks: Collection[str] = ()  # Those on these papers. Each becomes a `trap:` tag.
    misread: Answer | None = None  # With marks: the answer of a reader who ignores them, and errs in nothing else.


# Every scanned task's `trap_meanings` include these.
MARK_TRAPS = {
    "corrected": "A value is struck out, and the right one is written beside it by hand.",
    "cancelled_row": "A row has a line through it, and no longer counts.",
    "void_copy": "One of the papers is stamped VOID, and counts for nothing.",
    "ditto": "A ditto mark stands for the entry above it.",
    "ticked_box": "Several choices are printed, and only the ticked one applies.",
    "show_through": "Print shows through from the back of a sheet, and is no part of it.",
}


class ScannedTask(OneCallTask[CaseT, SolutionT]):
    """A task that is also on the scan track. Its prompt there is prompts/scan/TASK.j2."""

    marks: ClassVar[tuple[str, ...]]  # All that its papers can have. prompts/scan/marks.j2 has a sentence for each.

    @abstractmethod
    def papers(self, case: CaseT, draw: Draw) -> Papers:
        """The case's documents. `draw` is not the one that made the case; it gives the layouts and the marks."""

    @abstractmethod
    def rules_view(self, case: CaseT) -> dict[str, Any]:
        """The scan prompt's variables. They hold nothing that a document says, so no template can print that."""
