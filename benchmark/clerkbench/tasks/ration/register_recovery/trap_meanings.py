"""What each of this task's traps is, for the readers of a board."""

TRAPS = {
    "bag_tare": "A sale was weighed in a bag, whose weight must be taken off.",
    "cancelled_entry": "An entry is cancelled, and belongs to no card.",
    "circular_tare": "A circular changes what a bag weighs.",
    "corrected_weight": "A later note corrects an entry's weight.",
    "partial_card": "Only the last digits of an entry's card number can be read.",
}
