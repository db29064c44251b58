"""The task `payment_matching`."""
