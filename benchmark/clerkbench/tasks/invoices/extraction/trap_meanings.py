"""What each of this task's traps is, for the readers of a board."""

from clerkbench.core.papers import MARK_TRAPS
from clerkbench.tasks import circulars

TRAPS = MARK_TRAPS | {
    "circular": circulars.IN_FORCE,
    "circular_not_yet_in_force": circulars.NOT_IN_FORCE,
    "absent_field": "A field is asked for that the document does not give.",
    "arrears": "The statement also shows a balance from earlier bills.",
    "change_note": "A change note replaces what the order prints.",
    "consignee": "The goods go to someone other than the customer.",
    "credit_note": "The document is a credit note, so its total is negative.",
    "deposit": "A deposit was paid, so the balance due is not the total.",
    "derived_field": "A field is not printed, and must be worked out.",
    "late_note": "A change note came too late to count.",
    "other_account": "A second bank account is printed, for another purpose.",
    "tax_in_parts": "The tax is printed in parts, which must be added up.",
    "unagreed_note": "A change note was never agreed, and does not count.",
    "withdrawn_note": "A change note was withdrawn, and does not count.",
}
