"""A government department's circular as a paper of the scan track."""

from collections.abc import Sequence
from datetime import date

from clerkbench.core.papers import Paper

CIRCULAR_LAYOUTS = ("order", "memo", "gazette", "notice", "email", "minutes")


def circular_paper(
    layout: str, office: str, number: int, dates: tuple[date, date], changes: Sequence[str], void: bool = False
) -> Paper:
    """`office` is one that the template knows. `dates` are those of issue and of taking effect."""
    issued, effective = dates
    data = {
        "layout": layout,
        "office": office,
        "number": f"{number}/{issued.year}",
        "issued": f"{issued:%d/%m/%Y}",
        "effective": f"{effective:%d/%m/%Y}",
        "changes": list(changes),
        "void": void,
    }
    return Paper("government/circular.typ", data)
