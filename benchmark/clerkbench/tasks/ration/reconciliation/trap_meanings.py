"""What each of this task's traps is, for the readers of a board."""

from clerkbench.core.papers import MARK_TRAPS
from clerkbench.tasks import circulars

TRAPS = MARK_TRAPS | {
    "circular": circulars.IN_FORCE,
    "circular_not_in_force": circulars.NOT_IN_FORCE,
    "bag_tare": "Wheat is received in bags, whose weight must be taken off.",
    "cancelled_card": "A claim is made on a card that a notice has cancelled.",
    "corrected_correction": "A correction in the log is itself corrected later.",
    "correction": "A later line of the log corrects an earlier one.",
    "dead_cardholder": "A claim is made for a household whose members have all died.",
    "dealer_totals": "The dealer's own totals are printed, and are wrong.",
    "drawn_earlier": "A household drew part of its ration before this day.",
    "duplicate": "A household claims again when nothing is left to it.",
    "failed_fingerprint": "A fingerprint fails, but the claim is verified in another way.",
    "ghost": "A claim is made under a number that is not on the roll.",
    "ghost_with_listed_name": "A number that is not on the roll comes with a name that is.",
    "manual_issue": "A claim is verified by hand, and is still valid.",
    "member_died": "A notice of a death makes a household smaller.",
    "namesake": "Two households on the roll have the same name.",
    "notice_not_in_force": "A notice takes effect only after this day.",
    "other_commodity": "An entry is about rice, and leaves the wheat unchanged.",
    "overstated_claim": "A claim gives another category or size of household than the roll does.",
    "part_drawal": "A household asks for only part of what it is due.",
    "portability": "A household from another shop draws here, as it may.",
    "quintals": "A weight is given in quintals, not kilograms.",
    "repeated_ghost": "The same ghost claims more than once.",
    "respelt_duplicate": "A second claim spells the name differently.",
    "spoilage": "Some wheat is spoilt, and leaves the stock.",
    "spoilage_share": "Spoilage is given as a percentage, not a weight.",
    "void": "A later line of the log cancels a claim.",
    "withdrawn_correction": "A correction is withdrawn, so the first entry stands.",
    "withdrawn_notice": "A notice is withdrawn, and has no effect.",
    "withdrawn_void": "A claim's cancellation is withdrawn, so the claim stands.",
}
