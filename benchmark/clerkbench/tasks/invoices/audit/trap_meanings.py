"""What each of this task's traps is, for the readers of a board."""

from clerkbench.core.papers import MARK_TRAPS
from clerkbench.tasks import circulars

TRAPS = MARK_TRAPS | {
    "circular": circulars.IN_FORCE,
    "circular_not_yet_in_force": circulars.NOT_IN_FORCE,
    "already_billed": "A line charges for goods that were billed before.",
    "clean": "The invoice has no error to find.",
    "credit_note": "The document is a credit note, not an invoice.",
    "not_ordered": "A line charges for goods that were never ordered.",
    "pack_size": "A line uses another unit or pack size than the order.",
    "tolerated_price": "A price differs from the order's, but within the tolerance.",
    "wrong_amount": "A line's amount does not follow from its quantity and price.",
    "wrong_discount": "A line gives another discount than is due.",
    "wrong_price": "A line's price is further from the agreed one than is allowed.",
    "wrong_quantity": "A line bills more than was received and is still unbilled.",
    "wrong_rate": "Tax is charged at another rate than the one in force.",
    "wrong_sum": "A subtotal or total does not add up.",
    "wrong_tax": "A tax amount does not follow from its base and rate.",
    "wrong_tax_type": "IGST is charged where CGST and SGST are due, or the reverse.",
}
