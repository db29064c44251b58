"""The append-only record of every reply, and the one place that says which reply counts."""
