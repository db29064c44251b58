"""The kinds of mistake. Every task names its mistakes from this one list."""

from enum import StrEnum
from typing import Self

from clerkbench.core.episode import Mistake
from clerkbench.grading.keys import MISSING


class MistakeKind(StrEnum):
    meaning: str

    def __new__(cls, name: str, meaning: str = "") -> Self:
        kind = str.__new__(cls, name)
        kind._value_, kind.meaning = name, meaning
        return kind

    def __repr__(self) -> str:
        return repr(self.value)

    UNPARSEABLE = "unparseable", "The reply holds no answer."
    MISSING = "missing", "A required key or item is left out."
    EXTRA = "extra", "A key or item does not belong in the answer."
    REPEATED = "repeated", "An item is listed more than once."
    WRONG_TYPE = "wrong_type", "A list or an object is given as something else."
    WRONG_VALUE = "wrong_value", "A value is not the right one."
    LEFT_BLANK = "left_blank", "A field is empty though the documents give its value."
    INVENTED = "invented", "A field holds a value that the documents do not give."
    MISPLACED = "misplaced", "A value from the documents stands in the wrong field."
    WRONG_FORMAT = "wrong_format", "A right value is not written as the form asks."
    INEXACT_AMOUNT = "inexact_amount", "An amount earns credit but is not exact."
    WRONG_KIND = "wrong_kind", "A finding has the right place but the wrong kind."
    WRONG_ITEMS = "wrong_items", "A group does not hold exactly its own items."
    WRONG_ORDER = "wrong_order", "A scheme stands at the wrong rank."
    NOT_ELIGIBLE = "not_eligible", "The citizen cannot get a scheme that is listed."
    GUESSED = "guessed", "A decision is right, but the answers received do not settle it."
    IDLE_QUESTION = "idle_question", "A question is asked whose answer could change no decision."
    NOT_DUE = "not_due", "An invoice is paid that should be held or rejected."
    WRONG_AMOUNT = "wrong_amount", "An invoice is paid too much or too little."
    WRONG_ACCOUNT = "wrong_account", "An invoice is paid into the wrong account."
    WRONG_ACTION = "wrong_action", "An invoice is held or rejected when the policy says otherwise."
    WRONG_REASON = "wrong_reason", "An invoice is rightly held or rejected, for a reason that does not apply."


def missing(where: str, expected: object) -> Mistake:
    return Mistake(where, expected, MISSING, MistakeKind.MISSING)


def extra(where: str, got: object) -> Mistake:
    return Mistake(where, MISSING, got, MistakeKind.EXTRA)


def misshapen(where: str, expected: object, got: object) -> Mistake:
    """For a list or an object that is left out, or given as something else."""
    return missing(where, expected) if got is MISSING else Mistake(where, expected, got, MistakeKind.WRONG_TYPE)
