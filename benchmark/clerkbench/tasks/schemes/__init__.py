"""Welfare schemes: one rulebook, three tasks."""
