"""How an answer may spell an entry's number. The cards' lists are compared in tasks/search/grade.py."""

import re
from collections.abc import Hashable

from clerkbench.grading.values import read_amount

_LABEL = re.compile(r"^\s*(?:(?:entry|sale|row|line|item|serial|s[lr]?|number|no|nr|क्र)[\s._-]*){0,2}#?", re.IGNORECASE)


def read_entry_number(given: object) -> Hashable:
    if type(given) is int:
        return given
    return read_amount(_LABEL.sub("", given) if isinstance(given, str) else given, "en_IN")
