"""What each of this task's traps is, for the readers of a board."""

TRAPS = {
    "bank_charge": "The bank kept a charge, so less arrived than was paid.",
    "circular_charge": "A circular changes the bank's charge.",
    "circular_grace": "A discount counts only because a circular lengthens the days of grace.",
    "credit_note": "A payment is less by the amount of a credit note.",
    "discount_in_grace": "A discount is taken late, but within the days of grace.",
    "discount_lapsed": "An invoice offers a discount, but was paid too late for it.",
    "discount_taken": "An invoice is paid early, less its discount.",
    "disputed_twin": "A disputed invoice would fit a payment, but cannot have been paid.",
    "garbled_reference": "Part of a payment's reference cannot be read.",
    "later_twin": "An unpaid invoice has the same amount as a paid one.",
    "left_open": "An invoice is settled by none of the payments.",
    "order_number": "A payment quotes an order's number, not an invoice's.",
}
