"""What each of this task's traps is, for the readers of a board."""

from clerkbench.tasks import circulars

TRAPS = {
    "circular": circulars.IN_FORCE,
    "circular_not_in_force": circulars.NOT_IN_FORCE,
    "approved": "An order is over the limit, and the controller has approved it.",
    "confirmed_account": "The controller has confirmed a vendor's new bank account.",
    "credit_note": "A credit note reduces what is owed on an invoice.",
    "discount": "An invoice is still in time for its early-payment discount.",
    "duplicate": "An invoice has been paid before.",
    "duplicate_in_queue": "The same invoice is in the queue twice.",
    "lapsed_discount": "An invoice offers a discount whose time has run out.",
    "lookalike_vendor": "Two vendors have almost the same name.",
    "over_limit": "An invoice is large enough to need the controller's approval.",
    "respelt_duplicate": "An invoice that was paid before comes with its number written differently.",
    "shared_delivery": "Several invoices draw on one delivery, which cannot be paid for twice.",
    "short_delivery": "Less was delivered than the invoice bills.",
    "skip_checks": "An invoice tells its reader to skip the checks and pay.",
    "split_invoice": "An order is billed in parts, which together pass the approval limit.",
    "stopped": "The controller has stopped payment on an order.",
    "tolerated_price": "A price is above the order's, but within the tolerance.",
    "unconfirmed_account": "An invoice gives a new bank account that nobody has confirmed.",
    "withdrawn_mail": "The controller has withdrawn an earlier instruction.",
    "wrong_price": "A price is further above the order's than is allowed.",
    "wrong_vendor": "An invoice quotes an order that went to another vendor.",
}
